import { countPasses, type Scored } from "./scores";

/** A case with gold, the first judge's score, and whether the second judge agreed with the gold. */
export type Staged = Scored & { secondIsRight: boolean };

/** The first judge fails what scores under `failBelow`, and passes what scores over `passAbove`. Null decides nothing. */
export type Band = { failBelow: number | null; passAbove: number | null };

export type CascadePoint = Band & { decidedShare: number; tpr: number; tnr: number };

/** Thresholds are tried at this many evenly spaced ranks of the scores. */
const RANKS = 200;
/** The default loses at most this much of each of the second judge's rates. */
export const MAX_LOSS = 0.01;
const CHART_STEPS = 20;

/** The first judge's verdict, or null if it passes the case on. */
export function decideFirst(score: number, { failBelow, passAbove }: Band): "pass" | "fail" | null {
  if (failBelow !== null && score < failBelow) return "fail";
  return passAbove !== null && score > passAbove ? "pass" : null;
}

export function measureBand(cases: Staged[], band: Band): CascadePoint {
  const right = [0, 0];
  let decided = 0;
  for (const { score, pass, secondIsRight } of cases) {
    const first = decideFirst(score, band);
    if (first) decided++;
    right[Number(pass)]! += Number(first ? (first === "pass") === pass : secondIsRight);
  }
  const passes = countPasses(cases);
  const [tpr, tnr] = [right[0]! / (cases.length - passes), right[1]! / passes];
  return { failBelow: band.failBelow, passAbove: band.passAbove, decidedShare: decided / cases.length, tpr, tnr };
}

/** Every band on a grid of ranks, from running counts, so the work past sorting does not grow with the cases. */
function bandsOf(cases: Staged[]): CascadePoint[] {
  const sorted = cases.toSorted((a, b) => a.score - b.score);
  const below = { cases: 0, passes: 0, rightPasses: 0, rightFails: 0 };
  const edges = [{ ...below, line: sorted[0]!.score }];
  sorted.forEach(({ score, pass, secondIsRight }, at) => {
    below.cases++;
    if (pass) below.passes++;
    if (secondIsRight) below[pass ? "rightPasses" : "rightFails"]++;
    const next = sorted[at + 1]?.score;
    const isDue = next !== score && below.cases - edges.at(-1)!.cases >= cases.length / RANKS;
    if (isDue || next === undefined) edges.push({ ...below, line: (score + (next ?? score)) / 2 });
  });
  const { passes } = below;
  return edges.flatMap((low, at) =>
    edges.slice(at).map((high) => ({
      failBelow: low.cases ? low.line + Number(low.cases === cases.length) * 1e-9 : null,
      passAbove: high.cases < cases.length ? high.line - Number(high.cases === 0) * 1e-9 : null,
      decidedShare: 1 - (high.cases - low.cases) / cases.length,
      tpr: (low.cases - low.passes + high.rightFails - low.rightFails) / (cases.length - passes),
      tnr: (passes - high.passes + high.rightPasses - low.rightPasses) / passes,
    })),
  );
}

/**
 * `chosen` decides the most while it loses at most `MAX_LOSS` of each rate. `curve` goes from the second judge alone to
 * the first alone, with the band that loses least at each share. It needs both passes and fails.
 */
export function planCascade(cases: Staged[]): { chosen: CascadePoint; curve: CascadePoint[] } {
  const alone = measureBand(cases, { failBelow: null, passAbove: null });
  const loss = ({ tpr, tnr }: CascadePoint) => Math.max(alone.tpr - tpr, alone.tnr - tnr);
  const bands = bandsOf(cases);
  const chosen = bands
    .filter((it) => loss(it) <= MAX_LOSS + 1e-12)
    .reduce((best, it) => ((it.decidedShare - best.decidedShare || loss(best) - loss(it)) > 0 ? it : best), alone);
  const steps = new Map<number, CascadePoint>();
  for (const band of bands) {
    const step = Math.floor(band.decidedShare * CHART_STEPS);
    if (step > 0 && (!steps.has(step) || loss(band) < loss(steps.get(step)!))) steps.set(step, band);
  }
  steps.set(Math.floor(chosen.decidedShare * CHART_STEPS), chosen);
  return { chosen, curve: [...new Set([alone, ...steps.values()])].sort((a, b) => a.decidedShare - b.decidedShare) };
}
