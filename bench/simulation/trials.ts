import { designOf } from "@/lib/rules/calibration/design";
import { isSettled } from "@/lib/rules/calibration/calibration-data";
import { replayDrift } from "@/lib/rules/calibration/drift";
import { measureJudge } from "@/lib/rules/calibration/measure";
import { rateOf } from "@/lib/rules/calibration/tally";
import {
  demotes,
  demotionAlarm,
  demotionSteps,
  judgedFailRate,
  LATEST_VERDICTS,
} from "@/lib/rules/governance/demotion";
import { goldTally } from "@/lib/rules/governance/gold-tallies";
import type { Interval } from "@/lib/stats";
import { DECLARATION, labelsToApproval, type Motion } from "./approvals";
import { judgeNamed, lastDayOf, POLICY, simulateHistory, timeOf, type Setting } from "./history";
import { CANDIDATE, INCUMBENT, simulateCases, type Random } from "./traffic";

// One run of each kind of question. Every answer comes from the console's own rules.

function measured(setting: Setting, random: Random) {
  const design = designOf(simulateHistory(setting, random));
  const { tpr, tnr } = measureJudge(design, design.cases, CANDIDATE, POLICY);
  return { tpr, tnr, passRate: rateOf(goldTally(design, design.cases, "pass")) };
}

/** Whether the intervals of TPR, TNR and the pass rate each hold the truth. */
export function intervalsHold(setting: Setting, random: Random) {
  const { tpr, tnr, passRate } = measured(setting, random);
  const holds = ({ lower, upper }: Interval, truth: number) => lower <= truth && truth <= upper;
  return [holds(tpr, setting.judge.tpr), holds(tnr, setting.judge.tnr), holds(passRate, 1 - setting.failureRate)];
}

export const shownTpr = (setting: Setting, random: Random) => measured(setting, random).tpr.estimate;

export const labelsToPass = (motion: (setting: Setting) => Motion) => (setting: Setting, random: Random) =>
  labelsToApproval(simulateHistory(setting, random), setting, motion(setting));

const changeTime = ({ change, pace }: Setting) => timeOf((change?.after ?? 0) * pace.periodDays);

/**
 * The labelled failures from the change, or from the start, to the first drift alarm of a judge that is watched
 * throughout. It is 0 for an alarm before the change, and null for none.
 */
export function failuresToAlarm(setting: Setting, random: Random): number | null {
  const design = designOf(simulateHistory(setting, random));
  const [judge, now] = [judgeNamed(CANDIDATE, new Date(timeOf(0))), new Date(timeOf(lastDayOf(setting)))];
  const [alarm] = replayDrift({ design, judge, policy: POLICY, now }, []).newAlarms;
  if (!alarm) return null;
  const since = changeTime(setting);
  const read = design.cases.between("", alarm.order).filter(({ occurredAt }) => occurredAt >= since);
  return read.count(({ gold }) => gold.state === "fail");
}

/** The same in labels, to a demotion by people's labels. The gate allows every case. */
export function labelsToDemotion(setting: Setting, random: Random): number | null {
  const design = designOf(simulateHistory(setting, random));
  const cases = design.cases.where(isSettled);
  const { steps } = demotionSteps(design, cases, new Date(timeOf(lastDayOf(setting))));
  const alarm = demotionAlarm(steps, POLICY.maxEscapeRate);
  const since = changeTime(setting);
  return alarm && Math.max(0, alarm.to - cases.filter(({ occurredAt }) => occurredAt < since).length);
}

const CASES_A_DAY = 100;

/**
 * The cases to a demotion by a blocking judge that does not gate, with a look each day for a year. The judge was
 * calibrated once, on the setting's samples.
 */
export function casesToJudgedDemotion(setting: Setting, random: Random): number | null {
  const { tpr, tnr } = measured(setting, random);
  if (tpr.estimate === null || tnr.estimate === null) return null;
  const counts = { goldFailCount: tpr.effectiveCount, goldPassCount: tnr.effectiveCount };
  const correction = { tpr: tpr.estimate, tnr: tnr.estimate, ...counts };
  const year = simulateCases({ ...setting, ...setting.change?.to }, 365 * CASES_A_DAY, random);
  const failedAt = (at: number) => Number(year[at]?.candidate === "fail");
  for (let [seen, fails] = [1, 0]; seen <= year.length; seen++) {
    fails += failedAt(seen - 1) - (seen > LATEST_VERDICTS ? failedAt(seen - 1 - LATEST_VERDICTS) : 0);
    if (seen % CASES_A_DAY) continue;
    const judged = Math.min(seen, LATEST_VERDICTS);
    const observed = { kind: "latest_verdicts", fails, judged, designEffect: 1, correction } as const;
    const escape = { property: "quality", evaluator: INCUMBENT, failRate: judgedFailRate(observed), observed };
    if (demotes(escape, { declaration: DECLARATION, policy: POLICY })) return seen;
  }
  return null;
}
