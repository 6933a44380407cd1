import { DAY_MS } from "@/lib/common/time";
import { type DrawnCase, replayOrder, type SampleFacts } from "@/lib/rules/calibration/calibration-data";
import type { GoldState, Outcome } from "@/lib/schemas/ingest";

export const JUDGE = "quality:llm_judge:a";
export const NOW = new Date("2026-06-01T12:00:00Z");

/** A judge that was registered before any label, and has never held authority. */
export const NEW_JUDGE = {
  key: JUDGE,
  registeredAt: new Date(0),
  importId: null,
  olderLabelsFresh: false,
  trustedAt: null,
};

type Fields = Partial<DrawnCase> & { daysAgo?: number };

/** A drawn case as calibration reads it. */
export function drawnCase(
  caseId: number,
  state: GoldState | null,
  verdicts: Record<string, Outcome>,
  { daysAgo = 0, ...fields }: Fields = {},
): DrawnCase {
  const at = NOW.getTime() - daysAgo * DAY_MS;
  return {
    sampleId: 1,
    stratum: 0,
    position: 0,
    fromQueue: true,
    caseId,
    externalId: String(caseId),
    group: String(caseId),
    class: null,
    scope: null,
    worker: null,
    occurredAt: at,
    order: replayOrder(at, String(caseId)),
    example: false,
    gold: state && { state, groundTruth: true, labelledAt: at, importId: null },
    verdicts: Object.fromEntries(Object.entries(verdicts).map(([key, outcome]) => [key, { outcome, at, score: null }])),
    ...fields,
  };
}

export const sampleFacts = (strata: SampleFacts["strata"]) => ({
  id: 1,
  class: null,
  from: null,
  to: null,
  lastCaseId: Infinity,
  strata,
});

/** One random sample, from runs of `[count, gold, the judge's verdict, fields?]`. */
export function randomCalibrationData(...runs: [number, GoldState | null, Outcome, Fields?][]) {
  let id = 0;
  const drawn = runs.flatMap(([count, gold, verdict, fields]) =>
    Array.from({ length: count }, () => drawnCase(++id, gold, { [JUDGE]: verdict }, fields)),
  );
  return { samples: [sampleFacts([{ size: 100_000, verdicts: {} }])], drawn, alarms: {} };
}
