import { groupBy } from "@/lib/common/collections";
import { calibrate } from "@/lib/rules/calibration/calibrate";
import { isSettled, type CalibrationData } from "@/lib/rules/calibration/calibration-data";
import type { Cases } from "@/lib/rules/calibration/cases";
import { LABELLED_AT } from "@/lib/rules/calibration/columns";
import { designOf, type Design } from "@/lib/rules/calibration/design";
import { barOf, hitTally, RATES, worstHitOf } from "@/lib/rules/calibration/hits";
import { Tally } from "@/lib/rules/calibration/tally";
import { advisoryEvaluator, starterDeclaration } from "@/lib/rules/declarations";
import { isShownOver } from "@/lib/rules/governance/checks";
import { goldTally, pairedTallies } from "@/lib/rules/governance/gold-tallies";
import { countPassRate, passRateTest } from "@/lib/rules/governance/pass-rate-test";
import { successionChecks } from "@/lib/rules/governance/succession-checks";
import type { Grounds, JudgeFacts } from "@/lib/schemas/motion-evidence";
import { sum, weighSamples } from "@/lib/stats";
import { asOf, judgeNamed, lastDayOf, POLICY, timeOf, type History, type Setting } from "./history";
import { CANDIDATE, INCUMBENT } from "./traffic";

// An impatient owner, who proposes the same motion every day until its checks pass.

export type Motion = {
  /** False on a day when the motion cannot pass. It is far quicker than `passes`, which decides the other days. */
  hasEvidence(design: Design, cases: Cases): boolean;
  passes(data: CalibrationData, now: Date): boolean;
};

/** The number of labels on the day that the motion first passes, or null if it never does. */
export function labelsToApproval(history: History, setting: Setting, motion: Motion): number | null {
  for (const { time, design, labels } of dailyDesigns(history, setting)) {
    if (motion.hasEvidence(design, design.cases) && motion.passes(asOf(history, time), new Date(time))) return labels;
  }
  return null;
}

/** Each day's counted gold. It equals `designOf(asOf(…))`, without building a table of cases for every day. */
export function* dailyDesigns(history: History, setting: Setting) {
  const { periodDays } = setting.pace;
  const whole = designOf(history);
  const queues = groupBy(history.drawn, (it) => it.sampleId);
  for (let day = periodDays + 1; day <= lastDayOf(setting); day++) {
    const [time, current] = [timeOf(day), Math.ceil(day / periodDays) - 2];
    const done = queues.get(current)!.filter(({ gold }) => gold.labelledAt < time);
    const strata = (whole.strata.get(current) ?? []).map((stratum, at) => {
      const own = done.filter((it) => it.stratum === at);
      const labelled = own.filter(isSettled).length;
      return { ...stratum, labelled, disputed: own.length - labelled, unsettled: own.length - labelled };
    });
    const counts = strata.every(({ labelled }, at) => labelled || !whole.strata.get(current)![at]!.labelled);
    const until = counts ? time : timeOf((current + 1) * periodDays);
    const cases = whole.cases.whereValue(LABELLED_AT, (at) => at < until);
    const design: Design = { ...whole, strata: new Map(whole.strata).set(current, strata), cases };
    yield { time, design, labels: current * setting.pace.labels + done.length };
  }
}

export const DECLARATION = starterDeclaration("simulated", "quality", [
  {
    ...advisoryEvaluator({ property: "quality", technique: "llm_judge", version: "incumbent" }),
    authority: "blocking",
  },
]);

const BASIS: Grounds["basis"] = {
  status: "active",
  declaration: DECLARATION,
  policy: POLICY,
  latestVersion: 1,
  policyVersion: 1,
  adoptedWithoutEvidence: false,
  archived: false,
  positions: [],
  moved: [],
  rubrics: [],
  suspended: [],
  withPeople: [],
  predecessors: [],
  workers: [],
  mergedClasses: [],
  lastSwapAt: null,
  lastHandoffAt: null,
};

function measure(data: CalibrationData, key: string, now: Date) {
  const { overall, drift, fresh, cases } = calibrate(data, judgeNamed(key), POLICY, now);
  const facts: JudgeFacts = {
    key,
    property: "quality",
    alarmStands: drift.standingAlarm !== null,
    overall,
    classes: [],
    uncounted: { proxy: 0, older: 0, missingVerdicts: 0, samples: 0 },
    traffic: { pass: 0, fail: 0, abstained: 0, error: 0, costUsd: null },
  };
  return { facts, design: fresh.overall, cases };
}

function mayBeUnderCap(design: Design, cases: Cases) {
  const abstained = new Tally(design, () => [0, 1]).addAll(cases, ({ gold, verdicts }) =>
    gold.state === "fail" ? Number(verdicts[CANDIDATE]!.outcome === "abstained") : undefined,
  );
  // `rateOf` would give the same share, but spend most of the run on its interval.
  const excess = sum(weighSamples(abstained.samples).flat(), ({ stratum, weight }) =>
    sum(stratum.cells, ({ value, count }) => weight * count * (value - POLICY.maxAbstentionRate)),
  );
  return excess < 1e-6;
}

/** Blocking authority for the candidate: as the first judge or, where the setting has one, from the incumbent. */
export const succession = ({ judge, incumbent }: Setting): Motion => ({
  hasEvidence(design, cases) {
    const isOverBars = RATES.every((rate) => {
      const tally = hitTally(design, CANDIDATE, rate, { disputes: true });
      return isShownOver(tally.addAll(cases, (it) => worstHitOf(it, CANDIDATE, rate)).samples, barOf(POLICY, rate));
    });
    if (!isOverBars || (judge.abstainsOnFailures && !mayBeUnderCap(design, cases))) return false;
    if (!incumbent) return true;
    const paired = pairedTallies(design, cases, CANDIDATE, INCUMBENT);
    return RATES.every((rate) => isShownOver(paired[rate], -POLICY.margin));
  },
  passes(data, now) {
    const { facts: candidate, design, cases } = measure(data, CANDIDATE, now);
    const incumbents = (incumbent ? [INCUMBENT] : []).map((key) => ({
      ...measure(data, key, now).facts,
      paired: pairedTallies(design, cases, CANDIDATE, key),
      agreement: { cases: 0, differ: 0 },
    }));
    const facts = { kind: "succession", candidate, incumbents } as const;
    return successionChecks({ task: "simulated", at: now.toISOString(), basis: BASIS, facts }).every(({ ok }) => ok);
  },
});

/** The pass-rate test of a worker that no judge guards. */
export const promotion = (): Motion => ({
  hasEvidence: (design, cases) => isShownOver(goldTally(design, cases, "pass", true), POLICY.minPassRate),
  passes(data, now) {
    const design = designOf(data);
    const counts = countPassRate(design, design.cases, { guards: [], inWindow: () => true, policy: POLICY, now });
    return Object.values(passRateTest(counts, POLICY)).every(Boolean);
  },
});
