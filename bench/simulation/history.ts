import { DAY_MS } from "@/lib/common/time";
import { replayOrder, type CalibrationData, type GoldCase } from "@/lib/rules/calibration/calibration-data";
import { frameOf, splitByJudge } from "@/lib/rules/calibration/frame";
import type { JudgeHistory } from "@/lib/rules/calibration/freshness";
import { draw } from "@/lib/rules/sampling/draw";
import { DEFAULT_POLICY, type Policy } from "@/lib/schemas/policy";
import { reviewWith, type Reviewers } from "./reviewers";
import { CANDIDATE, INCUMBENT, simulateCases, type Random, type SimulatedCase, type Traffic } from "./traffic";

// A team's months of work: traffic comes in, the console's sampler draws from it, and reviewers label the queue.

/** The defaults, but a calibration never goes stale: that would refuse some wrong approvals by luck. */
export const POLICY: Policy = { ...DEFAULT_POLICY, maxCalibrationAgeDays: 1_000 };

const START = Date.UTC(2026, 0, 1);
export const timeOf = (day: number) => START + day * DAY_MS;

export const judgeNamed = (key: string, trustedAt: Date | null = null): JudgeHistory => ({
  key,
  registeredAt: new Date(0),
  importId: null,
  olderLabelsFresh: false,
  trustedAt,
});

const STRATIFIED_BY = { random: [], stratified: [CANDIDATE], paired: [CANDIDATE, INCUMBENT] };

export type Setting = Traffic & {
  design: keyof typeof STRATIFIED_BY;
  reviewers?: Reviewers;
  /** Each sample is drawn from the cases of one period, and labelled evenly over the next. */
  pace: { samples: number; periodDays: number; labels: number; cases: number };
  /** What changes in the traffic after this many samples. */
  change?: { after: number; to: Partial<Traffic> };
};

export type History = Omit<CalibrationData, "drawn"> & { drawn: GoldCase[] };

/** The day after the last label. */
export const lastDayOf = ({ pace }: Setting) => (pace.samples + 1) * pace.periodDays;

const sideOf = ({ candidate, incumbent }: SimulatedCase, judge: string) => {
  const outcome = judge === CANDIDATE ? candidate : incumbent;
  return outcome === "pass" || outcome === "fail" ? outcome : "none";
};

export function simulateHistory(setting: Setting, random: Random): History {
  const { pace, change, design, reviewers = {} } = setting;
  const by = STRATIFIED_BY[design];
  const rankKey = Uint8Array.from({ length: 16 }, () => random() * 256);
  const history: History = { samples: [], drawn: [], alarms: {} };
  for (let sampleId = 0; sampleId < pace.samples; sampleId++) {
    const traffic = change && sampleId >= change.after ? { ...setting, ...change.to } : setting;
    const cases = simulateCases(traffic, pace.cases, random);
    const firstId = sampleId * pace.cases;
    let frame = frameOf(new Int32Array(cases.map((_, at) => firstId + at)));
    for (const judge of by) {
      const sides = cases.map((it) => sideOf(it, judge));
      frame = splitByJudge(frame, judge, sides);
    }
    const queue = draw(frame, { size: pace.labels, by, rankKey, round: 1, isFree: () => true, served: new Set() });
    const lastCaseId = firstId + pace.cases - 1;
    history.samples.push({ id: sampleId, class: null, from: null, to: null, lastCaseId, strata: frame.strata });

    const review = reviewWith(reviewers, traffic, random);
    const timeAt = (share: number) => timeOf((sampleId + share) * pace.periodDays);
    for (const [place, caseId] of queue.entries()) {
      const at = caseId - firstId;
      const { candidate, incumbent } = cases[at]!;
      const [occurredAt, labelledAt] = [timeAt(at / pace.cases), timeAt(1 + place / queue.length)];
      const verdicts: GoldCase["verdicts"] = { [CANDIDATE]: { outcome: candidate, at: occurredAt, score: null } };
      if (incumbent) verdicts[INCUMBENT] = { outcome: incumbent, at: occurredAt, score: null };
      history.drawn.push({
        sampleId,
        stratum: frame.stratumOf[at]!,
        position: place + 1,
        fromQueue: true,
        caseId,
        externalId: String(caseId),
        group: String(caseId - (at % (traffic.groups?.size ?? 1))),
        class: null,
        scope: null,
        worker: null,
        occurredAt,
        order: replayOrder(occurredAt, String(caseId)),
        example: false,
        gold: { state: review(cases[at]!), groundTruth: true, labelledAt, importId: null },
        verdicts,
      });
    }
  }
  return history;
}

/** What the console held at a time: the samples drawn so far, with the rest of their queue still to label. */
export function asOf({ samples, drawn }: History, time: number): CalibrationData {
  const newest = drawn.findLast(({ gold }) => gold.labelledAt < time)?.sampleId ?? -1;
  return {
    samples: samples.filter(({ id }) => id <= newest),
    drawn: drawn
      .filter(({ sampleId }) => sampleId <= newest)
      .map((it) => (it.gold.labelledAt < time ? it : { ...it, gold: null })),
    alarms: {},
  };
}
