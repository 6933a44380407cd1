import { entry } from "@/lib/collections";
import type { Policy } from "@/lib/schemas/policy";
import { approves, cusumPath, largest } from "@/lib/stats";
import type { Design } from "./design";
import { dayOf, type Alarm, type GoldCase } from "./evidence";
import { barOf, byRate, hitOf, hitTally, RATES, worstHitOf, type RateName } from "./hits";
import { evidenceOver } from "./tally";

export const CUSUM = { drop: 0.15, threshold: 5 } as const;

export type Period = {
  /** The day on which its pairs so far first passed the test. The CUSUM runs from the day after. */
  provenOn: string | null;
  /** The CUSUM after each pair of each gold class. */
  paths: Record<RateName, { order: string; score: number }[]>;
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

const sorted = new WeakMap<Design, GoldCase[]>();

/** Sorted once for all the graders of a property. */
const inOrder = (design: Design) =>
  entry(sorted, design, () => design.cases.toSorted((a, b) => (a.order < b.order ? -1 : 1)));

/** Replays a grader's pairs in the order of their cases. A recorded alarm stays where it is, whatever came later. */
export function replayDrift(design: Design, judge: string, policy: Policy, recorded: Alarm[]): Drift {
  const cases = inOrder(design).filter(({ verdicts }) => judge in verdicts);
  const periods: Period[] = [];
  let last: Alarm | null = null;
  for (;;) {
    const after: string = last?.order ?? "";
    const end: Alarm | undefined = recorded[periods.length];
    const period = watch(
      design,
      cases.filter(({ order }) => order > after && (!end || order <= end.order)),
      judge,
      policy,
    );
    const alarm: Alarm | null = end ?? period.alarm;
    periods.push({ ...period, alarm });
    if (!alarm) {
      const newAlarms = periods.slice(recorded.length).flatMap((it) => it.alarm ?? []);
      return { periods, newAlarms, periodAfter: after, standingAlarm: period.provenOn ? null : last };
    }
    last = alarm;
  }
}

function watch(design: Design, cases: GoldCase[], judge: string, policy: Policy): Period {
  const provenOn = firstDayProven(design, cases, judge, policy);
  const watched = provenOn ? cases.slice(cases.findLastIndex(({ order }) => order.startsWith(provenOn)) + 1) : [];
  const weightOf = drawWeights(design);
  const paths = byRate((rate) => {
    const pairs: GoldCase[] = [];
    const outcomes: boolean[] = [];
    for (const it of watched) {
      const hit = hitOf(it, judge, rate);
      if (hit === undefined) continue;
      pairs.push(it);
      outcomes.push(hit === 1);
    }
    const p0 = barOf(policy, rate);
    const scores = cusumPath({
      outcomes,
      p0,
      p1: p0 - CUSUM.drop,
      threshold: CUSUM.threshold,
      weights: pairs.map(weightOf),
    });
    return scores.map((score, at) => ({ order: pairs[at]!.order, score }));
  });
  const [alarm = null] = RATES.flatMap((rate) => {
    const end = paths[rate].at(-1);
    return end && end.score >= CUSUM.threshold ? { order: end.order, rate } : [];
  }).sort((a, b) => (a.order < b.order ? -1 : 1));
  return {
    provenOn,
    alarm,
    paths: byRate((rate) => paths[rate].filter(({ order }) => !alarm || order <= alarm.order)),
  };
}

/** Drift is a fall from a good state, so there is nothing to watch until the grader has been shown good. */
function firstDayProven(design: Design, cases: GoldCase[], judge: string, policy: Policy): string | null {
  const tallies = byRate((rate) => hitTally(design, judge, rate, { disputes: true }));
  for (const [at, it] of cases.entries()) {
    for (const rate of RATES) tallies[rate].add(it, worstHitOf(it, judge, rate));
    const day = dayOf(it.order);
    if (cases[at + 1]?.order.startsWith(day)) continue;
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
  return ({ sampleId, stratum }: GoldCase) => entry(weights, sampleId, () => ofSample(sampleId))[stratum]!;
}
