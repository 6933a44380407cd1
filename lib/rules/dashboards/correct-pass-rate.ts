import { formatDay, plural } from "@/lib/common/format";
import type { PassRate, VerdictCounts } from "@/lib/schemas/dashboard";
import type { Policy } from "@/lib/schemas/policy";
import type { Span } from "@/lib/schemas/trend";
import { roganGladen, stratifiedPassRate, sum } from "@/lib/stats";
import { dayOf } from "../calibration/calibration-data";
import { NO_CASES, type Cases } from "../calibration/cases";
import type { CountedStratum, Design } from "../calibration/design";
import type { Drift } from "../calibration/drift";
import type { Side } from "../calibration/frame";
import { measureJudge } from "../calibration/measure";

export type Correction = Pick<PassRate, "corrected" | "method" | "explanation" | "driftedOn">;

export const unvalidated = (explanation: string, driftedOn: string | null = null): Correction => ({
  corrected: null,
  method: null,
  explanation,
  driftedOn,
});

/** How many of a window's cases lie in one stratum of one sample. */
export type WindowPart = { sampleId: number; index: number; stratum: CountedStratum; size: number };

/** `worth` is the number of labels, drawn evenly from all the cases, that would say as much. */
type OwnCorrection = { correction: Correction; worth: number };

/**
 * Prefers the estimate from the window's own labels, which assumes nothing. While those are worth fewer than
 * `minLabels`, the estimate from the judge's error rates is used if its interval is narrower.
 */
export function chooseCorrection(own: OwnCorrection | null, { minLabels }: Policy, fallback: () => Correction) {
  if (own && own.worth >= minLabels) return own.correction;
  const other = fallback();
  const width = ({ corrected }: Correction) => (corrected ? corrected.upper - corrected.lower : Infinity);
  return own && width(own.correction) <= width(other) ? own.correction : other;
}

const SIDES = ["pass", "fail", "none"] as const;

/**
 * From the window's own labels, given parts that hold every one of its cases. If each verdict was sampled at one rate
 * throughout, the verdicts are the strata. Otherwise pooling by verdict would be biased, and the parts are.
 */
export function fromOwnLabels(
  parts: WindowPart[],
  labels: Cases,
  judge: string,
  counts: VerdictCounts,
): OwnCorrection | null {
  const stratum = (size: number, own = NO_CASES) => ({
    size,
    labelled: own.length,
    goldPasses: own.count(({ gold }) => gold.state === "pass"),
  });
  const isEven = (side: Side) => {
    const holders = parts.filter((part) => (part.stratum.verdicts[judge] ?? side) === side);
    return new Set(holders.map(({ stratum: it }) => it.labelled / it.size)).size <= 1;
  };
  let strata, needLabels;
  if (SIDES.every(isEven)) {
    const sizes = { ...counts, none: sum(parts, ({ size }) => size) - counts.pass - counts.fail };
    const bySide = labels.groupByKind(
      ({ verdicts }) => SIDES.find((side) => side === verdicts[judge]?.outcome) ?? "none",
    );
    strata = SIDES.map((side) => stratum(sizes[side], bySide.get(side)));
    needLabels = strata.slice(0, 2);
  } else {
    const byPart = labels.groupByKind((it) => `${it.sampleId} ${it.stratum}`);
    needLabels = strata = parts.map(({ sampleId, index, size }) => stratum(size, byPart.get(`${sampleId} ${index}`)));
  }
  if (!labels.length || needLabels.some(({ size, labelled }) => size > 0 && labelled === 0)) return null;
  const correction: Correction = {
    corrected: stratifiedPassRate({ strata }),
    method: "stratified",
    explanation: `Estimated from ${plural(labels.length, "label")} drawn at random from these same cases, each weighted by its stratum.`,
    driftedOn: null,
  };
  const cases = sum(strata, ({ size }) => size);
  return { correction, worth: 1 / sum(strata, ({ size, labelled }) => (size / cases) ** 2 / Math.max(1, labelled)) };
}

type Calibrated = { design: Design; drift: Drift; judge: string; policy: Policy };

/** From the judge's error rates, in the calibration period that holds all of `days`. */
export function fromErrorRates(
  { design, drift, judge, policy }: Calibrated,
  days: Span,
  counts: VerdictCounts,
): Correction {
  const alarms = drift.periods.flatMap(({ alarm }) => alarm?.order ?? []);
  const within = alarms.map(dayOf).findLast((day) => day > days.from && day < days.to);
  if (within) {
    const why = `It drifted on ${formatDay(within)}, inside this range, so no one pair of error rates describes it.`;
    return unvalidated(`${why} Choose dates on one side of that day.`, within);
  }
  const after = alarms.findLast((order) => dayOf(order) <= days.from) ?? "";
  const until = alarms.find((order) => order > after);
  const { tpr, tnr, pairs } = measureJudge(design, design.cases.between(after, until), judge, policy);
  if (!pairs) return unvalidated("It has no counted labels to correct it with. Draw a sample and label it.");
  if (tpr.estimate === null || tnr.estimate === null) {
    const missing = tpr.estimate === null ? "failure" : "pass";
    return unvalidated(
      `None of the labelled cases that it decided is a ${missing}, so one of its error rates is unknown.`,
    );
  }
  const { passRate } = roganGladen({
    judgeFails: counts.fail,
    judged: counts.pass + counts.fail,
    tpr: tpr.estimate,
    tnr: tnr.estimate,
    goldFailCount: tpr.effectiveCount,
    goldPassCount: tnr.effectiveCount,
  });
  if (!passRate)
    return unvalidated("On the labels so far it does no better than chance, so its verdicts cannot be corrected.");
  return {
    corrected: passRate,
    method: "rogan-gladen",
    explanation:
      `Corrected by its error rates on ${plural(pairs, "labelled case")}, assuming that they hold here too. ` +
      "A sample of all these cases would need no such assumption.",
    driftedOn: null,
  };
}
