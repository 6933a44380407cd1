import { plural } from "@/lib/common/format";
import type { PassRate, VerdictCounts } from "@/lib/schemas/dashboard";
import type { Policy } from "@/lib/schemas/policy";
import { stratifiedPassRate, sum } from "@/lib/stats";
import { NO_CASES, type Cases } from "../calibration/cases";
import type { CountedStratum, Design } from "../calibration/design";
import type { Side } from "../calibration/frame";
import { designEffectIn, Tally } from "../calibration/tally";
import { verdictCount } from "./verdict-rates";

export type Correction = Pick<PassRate, "corrected" | "method" | "explanation" | "driftedOn">;

export const unvalidated = (explanation: string, driftedOn: string | null = null): Correction => ({
  corrected: null,
  method: null,
  explanation,
  driftedOn,
});

/** How many of a window's cases lie in one stratum of one sample. */
export type WindowPart = { sampleId: number; index: number; stratum: CountedStratum; size: number };

/** Every case that the design's samples cover. */
export const wholeParts = (design: Design): WindowPart[] =>
  [...design.strata].flatMap(([sampleId, strata]) =>
    strata.map((stratum, index) => ({ sampleId, index, stratum, size: stratum.size })),
  );

/** `worth` is the number of labels, drawn evenly from all the cases, that would say as much. */
type OwnCorrection = { correction: Correction; worth: number };

/**
 * Prefers the estimate from the window's own labels, which assumes nothing. While those are worth fewer than
 * `minLabels`, the estimate from the judge's error rates is used if its interval is narrower.
 */
export async function chooseCorrection(
  own: OwnCorrection | null,
  { minLabels }: Policy,
  fallback: () => Promise<Correction>,
) {
  if (own && own.worth >= minLabels) return own.correction;
  const other = await fallback();
  const width = ({ corrected }: Correction) => (corrected ? corrected.upper - corrected.lower : Infinity);
  return own && width(own.correction) <= width(other) ? own.correction : other;
}

const SIDES = ["pass", "fail", "none"] as const;

/**
 * Whether far fewer labelled cases lack a verdict than chance would leave, as with a judge behind a cascade or one that
 * came later. Its verdicts are then no fair picture of the cases.
 */
function isJudgedForBeingDrawn(labels: Cases, judge: string, unjudgedShare: number) {
  const expected = unjudgedShare * labels.length;
  return (
    labels.count(({ verdicts }) => !(judge in verdicts)) < expected - 3 * Math.sqrt(expected * (1 - unjudgedShare))
  );
}

/**
 * The pass rate of the cases in `parts`, from their own labels. `counts` are the verdicts on those cases, where they are
 * known. If each verdict was then sampled at one rate throughout, the verdicts are the strata. Otherwise pooling by
 * verdict would be biased, and the parts are.
 */
export function fromOwnLabels(
  design: Design,
  parts: WindowPart[],
  labels: Cases,
  judge: string,
  counts: VerdictCounts | null,
): OwnCorrection | null {
  const passes = new Tally(design, () => [0, 1]).addAll(labels, ({ gold }) => Number(gold.state === "pass"));
  const designEffect = designEffectIn(passes.samples);
  const stratum = (size: number, own = NO_CASES) => ({
    size: size / designEffect,
    labelled: own.length / designEffect,
    goldPasses: own.count(({ gold }) => gold.state === "pass") / designEffect,
  });
  const isEven = (side: Side) => {
    const holders = parts.filter((part) => (part.stratum.verdicts[judge] ?? side) === side);
    return new Set(holders.map(({ stratum: it }) => it.labelled / it.size)).size <= 1;
  };
  let strata, needLabels;
  const covered = sum(parts, ({ size }) => size);
  if (counts && SIDES.every(isEven) && !isJudgedForBeingDrawn(labels, judge, 1 - verdictCount(counts) / covered)) {
    const sizes = { ...counts, none: covered - counts.pass - counts.fail };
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
    explanation: `Estimated from ${plural(labels.length, "label")} drawn at random from the cases that samples cover.`,
    driftedOn: null,
  };
  const cases = sum(strata, ({ size }) => size);
  return { correction, worth: 1 / sum(strata, ({ size, labelled }) => (size / cases) ** 2 / Math.max(1, labelled)) };
}
