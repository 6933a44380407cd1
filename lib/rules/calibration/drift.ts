import { entry } from "@/lib/common/collections";
import type { Policy } from "@/lib/schemas/policy";
import { approves, cusumPath, largest } from "@/lib/stats";
import type { Alarm, GoldKind } from "./calibration-data";
import { endOfDay, NO_CASES, type Cases } from "./cases";
import type { Design } from "./design";
import { barOf, byRate, hitOf, hitTally, RATES, worstHitOf, type RateName } from "./hits";
import { evidenceOver } from "./tally";

export const CUSUM = { drop: 0.15, threshold: 5 } as const;

export type Period = {
  /** The day on which its pairs so far first passed the test. The CUSUM runs from the day after. */
  provenOn: string | null;
  /** The watched pairs of each gold class, with the CUSUM after each. */
  paths: Record<RateName, { pairs: Cases; scores: Float64Array }>;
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
};

/** Replays a judge's pairs in the order of their cases. A recorded alarm stays where it is, whatever came later. */
export function replayDrift(design: Design, judge: string, policy: Policy, recorded: Alarm[]): Drift {
  const cases = design.cases.where(({ verdicts }) => judge in verdicts);
  const periods: Period[] = [];
  let last: Alarm | null = null;
  for (;;) {
    const after: string = last?.order ?? "";
    const end: Alarm | undefined = recorded[periods.length];
    const period = watch(design, cases.between(after, end?.order), judge, policy);
    const alarm: Alarm | null = end ?? period.alarm;
    periods.push({ ...period, alarm });
    if (!alarm) {
      const newAlarms = periods.slice(recorded.length).flatMap((it) => it.alarm ?? []);
      return { periods, newAlarms, periodAfter: after, standingAlarm: period.provenOn ? null : last };
    }
    last = alarm;
  }
}

function watch(design: Design, cases: Cases, judge: string, policy: Policy): Period {
  const provenOn = firstDayProven(design, cases, judge, policy);
  const watched = provenOn ? cases.between(endOfDay(provenOn)) : NO_CASES;
  const weightOf = drawWeights(design);
  const paths = byRate((rate) => {
    const pairs = watched.where((it) => hitOf(it, judge, rate) !== undefined);
    const [outcomes, weights] = [pairs.mapKinds((it) => hitOf(it, judge, rate)!), pairs.mapKinds(weightOf)];
    const p0 = barOf(policy, rate);
    return { pairs, scores: cusumPath({ outcomes, weights, p0, p1: p0 - CUSUM.drop, threshold: CUSUM.threshold }) };
  });
  const [alarm = null] = RATES.flatMap((rate) => {
    const { pairs, scores } = paths[rate];
    return scores.at(-1)! >= CUSUM.threshold ? { order: pairs.at(scores.length - 1)!.order, rate } : [];
  }).sort((a, b) => (a.order < b.order ? -1 : 1));
  return {
    provenOn,
    alarm,
    paths: byRate((rate) => ({ ...paths[rate], pairs: paths[rate].pairs.between("", alarm?.order) })),
  };
}

/** Drift is a fall from a good state, so there is nothing to watch until the judge has been shown good. */
function firstDayProven(design: Design, cases: Cases, judge: string, policy: Policy): string | null {
  const tallies = byRate((rate) => hitTally(design, judge, rate, { disputes: true }));
  for (const [day, own] of cases.days()) {
    for (const rate of RATES) tallies[rate].addAll(own, (it) => worstHitOf(it, judge, rate));
    if (RATES.every((rate) => approves({ logE: evidenceOver(tallies[rate].samples, barOf(policy, rate)) }))) return day;
  }
  return null;
}

/** size/drawn, over the largest such weight in the sample. Unweighted, a stratified sample raises false alarms. */
export function drawWeights(design: Design) {
  const weights = new Map<number, number[]>();
  const ofSample = (id: number) => {
    const raw = design.strata.get(id)!.map(({ size, drawn }) => size / drawn);
    const top = largest(raw, (weight) => weight);
    return raw.map((weight) => weight / top);
  };
  return ({ sampleId, stratum }: GoldKind) => entry(weights, sampleId, () => ofSample(sampleId))[stratum]!;
}
