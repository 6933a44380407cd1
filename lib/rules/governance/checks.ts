import { formatAge, formatDay } from "@/lib/common/format";
import { addDays } from "@/lib/common/time";
import type { Check, JudgeFacts, Grounds } from "@/lib/schemas/motion-evidence";
import { approves, sum } from "@/lib/stats";
import type { Measure } from "../calibration/measure";
import { statusOf } from "../calibration/status";
import { evidenceOver, type Tallied } from "../calibration/tally";

// What the checks of several kinds of motion share.

/** A requirement, with what to say when it is met and when it is not. */
export const check = (name: string, ok: boolean, met: string, unmet: string, step?: Check["step"]): Check =>
  ok ? { name, ok, message: met } : { name, ok, message: unmet, ...(step && { step }) };

/** Only the unmet form is shown, since a governor learns nothing from seeing it met. */
export const precondition = (name: string, fault: string | false): Check[] =>
  fault ? [{ name, ok: false, message: fault }] : [];

export const inForce = ({ basis }: Grounds) =>
  precondition("task_active", basis.status === "pending" && "The task's first declaration has not been adopted yet.");

export const standsAt = ({ positions }: Grounds["basis"], scope: string | null, position: string) =>
  positions.some((it) => it.scope === scope && it.position === position);

export const standingOf = ({ basis, at }: Grounds, judge: JudgeFacts) =>
  statusOf(judge.overall, basis.policy, new Date(at), judge.alarmStands, { forecast: true, canDraw: judge.canDraw });

export const classStanding = ({ basis, at }: Grounds, measure: Measure) =>
  statusOf(measure, basis.policy, new Date(at));

/** The size of sample to offer, for a forecast of the labels that a check needs. */
export const drawSize = (labels: number | null) => Math.min(5_000, Math.max(50, labels || 200));

const cellsOf = (tally: Tallied) => tally.flatMap(({ strata }) => strata.flatMap(({ cells }) => cells));

export const countOf = (tally: Tallied, value?: number) =>
  sum(cellsOf(tally), (cell) => ((value ?? cell.value) === cell.value ? cell.count : 0));

/** The anytime-valid test. It has nothing to bet on where no case could fall short of the bar, and then needs no bet. */
export const isShownOver = (tally: Tallied, bar: number, bestOf = 1) =>
  approves({ logE: evidenceOver(tally, bar), bestOf }) ||
  (countOf(tally) > 0 && cellsOf(tally).every(({ value }) => value >= bar));

/** A new judge and a new worker must not arrive together, or no one could tell which caused what. */
export function attribution({ basis, at }: Grounds, last: string | null, what: string): Check {
  const { attributionDays } = basis.policy;
  const clearAt = last === null ? null : addDays(new Date(last), attributionDays);
  return check(
    "attribution",
    clearAt === null || clearAt <= new Date(at),
    `No ${what} is recent enough to be confused with this change.`,
    `A ${what} landed less than ${formatAge(attributionDays)} ago, so no one could tell which change caused what. ` +
      `This can land on ${formatDay(clearAt ?? at)}.`,
  );
}
