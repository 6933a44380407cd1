import { entry } from "@/lib/common/collections";
import type { Policy } from "@/lib/schemas/policy";
import { approves, largest } from "@/lib/stats";
import type { Alarm, GoldKind } from "./calibration-data";
import { Cases, endOfDay, NO_CASES } from "./cases";
import { LABELLED_AT } from "./columns";
import type { Design } from "./design";
import { driftScore, type DriftScore } from "./drift-score";
import type { JudgeHistory } from "./freshness";
import { barOf, byRate, hitOf, hitTally, RATES, worstHitOf, type RateName } from "./hits";
import { evidenceOver } from "./tally";

export type Period = {
  /** The day on which its pairs so far first passed the test. The CUSUM runs from the day after. */
  provenOn: string | null;
  /** The watched pairs of each gold class, as `forJudge` gives them, with the CUSUM after each. */
  paths: Record<RateName, DriftScore & { pairs: Cases }>;
  /** The alarm that ended it; null for the current one. */
  alarm: Alarm | null;
};

export type Drift = {
  /** Oldest first. The last is the calibration period. */
  periods: Period[];
  /** Alarms that the replay found beyond those already recorded. */
  newAlarms: Alarm[];
  /** The calibration period holds the pairs whose `order` is greater. Empty if there was never an alarm. */
  periodAfter: string;
  /** The last alarm, until the period since passes the test. */
  standingAlarm: Alarm | null;
  /** Set while an alarm waits for fails to be confirmed. The replay holds only until then. */
  waitsUntil: number | null;
};

type Watch = { design: Design; judge: Pick<JudgeHistory, "key" | "trustedAt">; policy: Policy; now: Date };

/** Replays a judge's pairs in the order of their cases. A recorded alarm stays where it is, whatever came later. */
export function replayDrift(watch: Watch, recorded: Alarm[]): Drift {
  const cases = watch.design.cases.forJudge(watch.judge.key).where(({ verdicts }) => watch.judge.key in verdicts);
  const periods: Period[] = [];
  let last: Alarm | null = null;
  for (;;) {
    const after: string = last?.order ?? "";
    const end: Alarm | undefined = recorded[periods.length];
    const period = replayPeriod(watch, cases.between(after, end?.order), last);
    const alarm: Alarm | null = end ?? period.alarm;
    periods.push({ ...period, alarm });
    if (!alarm) {
      return {
        periods,
        newAlarms: periods.slice(recorded.length).flatMap((it) => it.alarm ?? []),
        periodAfter: after,
        standingAlarm: period.provenOn ? null : last,
        waitsUntil: period.paths.tpr.waitsUntil,
      };
    }
    last = alarm;
  }
}

/** `start` is the alarm that began the period. */
function replayPeriod(
  { design, judge: { key, trustedAt }, policy, now }: Watch,
  cases: Cases,
  start: Alarm | null,
): Period {
  // Labels given after a handoff are watched whatever the day of their case. Once they have raised an alarm, those
  // that won the handoff cannot clear it.
  const handoff = trustedAt?.getTime();
  const hasFallenSince = handoff !== undefined && start !== null && (start.raisedAt ?? Infinity) > handoff;
  const proof = hasFallenSince ? cases.whereValue(LABELLED_AT, (at) => at >= handoff) : cases;
  const provenOn = firstDayProven(design, proof, key, policy);
  const watched = Cases.union([
    provenOn ? cases.between(endOfDay(provenOn)) : NO_CASES,
    handoff === undefined || hasFallenSince ? NO_CASES : cases.whereValue(LABELLED_AT, (at) => at > handoff),
  ]);
  const paths = byRate((rate) => {
    const pairs = watched.where((it) => hitOf(it, key, rate) !== undefined);
    const steps = { outcomes: pairs.mapKinds((it) => hitOf(it, key, rate)!), weights: cusumWeights(design, pairs) };
    return { pairs, ...driftScore(pairs, steps, barOf(policy, rate), now.getTime()) };
  });
  const [alarm = null] = RATES.flatMap((rate) => {
    const { pairs, scores, alarms } = paths[rate];
    return alarms ? { order: pairs.at(scores.length - 1)!.order, rate } : [];
  }).sort((a, b) => (a.order < b.order ? -1 : 1));
  return {
    provenOn,
    alarm,
    paths: byRate((rate) => ({ ...paths[rate], pairs: paths[rate].pairs.between("", alarm?.order) })),
  };
}

/** The size of each case's step in a CUSUM: its stratum's weight, shared with the other cases of its group. */
export function cusumWeights(design: Design, cases: Cases) {
  const weights = cases.mapKinds(drawWeights(design));
  if (!cases.mayShareGroups) return weights;
  const shares = cases.groupShares();
  for (let at = 0; at < weights.length; at++) weights[at]! *= shares[at]!;
  return weights;
}

/** Drift is a fall from a good state, so there is nothing to watch until the judge has been shown good. */
function firstDayProven(design: Design, cases: Cases, judge: string, policy: Policy): string | null {
  const tallies = byRate((rate) => hitTally(design, judge, rate, { disputes: true }));
  for (const [day, own] of cases.forJudge(judge).days()) {
    for (const rate of RATES) tallies[rate].addAll(own, (it) => worstHitOf(it, judge, rate));
    if (RATES.every((rate) => approves({ logE: evidenceOver(tallies[rate].samples, barOf(policy, rate)) }))) return day;
  }
  return null;
}

/** size/drawn, over the largest such weight in the sample. Unweighted, a stratified sample raises false alarms. */
function drawWeights(design: Design) {
  const weights = new Map<number, number[]>();
  const ofSample = (id: number) => {
    const raw = design.strata.get(id)!.map(({ size, drawn }) => size / drawn);
    const top = largest(raw, (weight) => weight);
    return raw.map((weight) => weight / top);
  };
  return ({ sampleId, stratum }: GoldKind) => entry(weights, sampleId, () => ofSample(sampleId))[stratum]!;
}
