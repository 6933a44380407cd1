import { firstWhere } from "@/lib/common/binary-search";
import { DAY_MS } from "@/lib/common/time";
import { cusumPath } from "@/lib/stats";
import { CONFIRMATION_WAIT_DAYS } from "../gold";
import type { Column } from "./case-table";
import type { Cases } from "./cases";
import { OCCURRED_AT } from "./columns";

/** The CUSUM looks for a rate this far under its bar. */
const DROP = 0.15;
const LEAST_THRESHOLD = 4;

/** A fixed threshold would raise more false alarms the more a team labels. `labels` are those of the last 365 days. */
const driftThreshold = (labels: number) => Math.max(LEAST_THRESHOLD, Math.log(labels));

/** Until when an alarm or a demotion waits for the second read of this case; NaN if it awaits none. */
export const CONFIRM_BY: Column = {
  name: "confirmBy",
  of: ({ gold }) => (gold?.awaitsConfirmation ? gold.labelledAt + CONFIRMATION_WAIT_DAYS * DAY_MS : NaN),
};

export type DriftScore = {
  /** The score after each pair, up to the one that raises the alarm. */
  scores: Float64Array;
  /** The threshold at the last of those. */
  threshold: number;
  alarms: boolean;
  /** Set while the score is over the threshold only by fails that await a second read: when the first wait ends. */
  waitsUntil: number | null;
};

type Steps = { outcomes: Float64Array; weights: Float64Array };

/** The score after each step, however high it climbs. */
export const scoresOf = (steps: Steps, bar: number) =>
  cusumPath({ ...steps, p0: bar, p1: bar - DROP, threshold: Infinity });

/** The CUSUM of one gold class. `outcomes` and `weights` have one number for each of the pairs. */
export function driftScore(pairs: Cases, { outcomes, weights }: Steps, bar: number, now: number): DriftScore {
  const times = pairs.values(OCCURRED_AT);
  const dayAt = (at: number) => Math.floor(times[at]! / DAY_MS);
  const thresholdAt = (at: number) =>
    driftThreshold(at + 1 - firstWhere(at, (earlier) => dayAt(earlier) > dayAt(at) - 365));
  const pathOf = (own: Float64Array) => scoresOf({ outcomes, weights: own }, bar);
  const crossing = (path: Float64Array, factor = 1) => {
    for (let at = 0; at < path.length; at++) {
      if (path[at]! >= LEAST_THRESHOLD && path[at]! >= factor * thresholdAt(at)) return at;
    }
    return Infinity;
  };

  const scores = pathOf(weights);
  let alarmAt = crossing(scores);
  let waitsUntil: number | null = null;
  if (alarmAt < Infinity) {
    // One reader's slip looks like a miss, so a miss that awaits its second read counts only toward twice the threshold.
    const confirmBy = pairs.values(CONFIRM_BY);
    const isAwaited = (_: number, at: number) => confirmBy[at]! > now && outcomes[at] === 0;
    const waits = confirmBy.filter(isAwaited);
    if (waits.length) {
      const confirmed = pathOf(weights.map((weight, at) => (isAwaited(weight, at) ? 0 : weight)));
      alarmAt = Math.min(crossing(confirmed), crossing(scores, 2));
      if (alarmAt === Infinity) waitsUntil = waits.sort()[0]!;
    }
  }
  const shown = scores.subarray(0, Math.min(alarmAt + 1, scores.length));
  return { scores: shown, threshold: thresholdAt(shown.length - 1), alarms: alarmAt < Infinity, waitsUntil };
}
