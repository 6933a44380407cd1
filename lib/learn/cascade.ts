import type { Scored } from "./scores";

/** A case with gold, and what each judge made of it. */
export type Staged = Omit<Scored, "score"> & {
  /** Null if the first judge abstained, erred or gave no score, so that any band passes the case on. */
  score: number | null;
  /** Null if the second judge abstained. That is in neither rate, as in calibration. */
  secondIsRight: boolean | null;
};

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

/** The weight of some cases of one gold class: of all, of those that the second judge answered, and of those it got right. */
type ClassSums = { all: number; answered: number; right: number };
type Sums = { fails: ClassSums; passes: ClassSums };

function plus(sums: Sums, { pass, weight = 1, secondIsRight }: Staged): Sums {
  const name = pass ? "passes" : "fails";
  const { all, answered, right } = sums[name];
  const own = {
    all: all + weight,
    answered: answered + (secondIsRight === null ? 0 : weight),
    right: right + (secondIsRight ? weight : 0),
  };
  return { ...sums, [name]: own };
}

const NOTHING: ClassSums = { all: 0, answered: 0, right: 0 };
const sumsOf = (cases: Staged[]) => cases.reduce(plus, { fails: NOTHING, passes: NOTHING });

/** What a band does, from the sums of the cases that the first judge fails, of those that it does not pass, and of all. */
function pointOf({ failBelow, passAbove }: Band, failed: Sums, notPassed: Sums, total: Sums): CascadePoint {
  const passedOn = (name: keyof Sums, part: keyof ClassSums) => notPassed[name][part] - failed[name][part];
  const rateOf = (name: keyof Sums, rightAtOnce: number) =>
    (rightAtOnce + passedOn(name, "right")) / (total[name].all - passedOn(name, "all") + passedOn(name, "answered"));
  return {
    failBelow,
    passAbove,
    decidedShare: 1 - (passedOn("fails", "all") + passedOn("passes", "all")) / (total.fails.all + total.passes.all),
    tpr: rateOf("fails", failed.fails.all),
    tnr: rateOf("passes", total.passes.all - notPassed.passes.all),
  };
}

export function measureBand(cases: Staged[], band: Band): CascadePoint {
  const first = ({ score }: Staged) => (score === null ? null : decideFirst(score, band));
  const [failed, notPassed] = [cases.filter((it) => first(it) === "fail"), cases.filter((it) => first(it) !== "pass")];
  return pointOf(band, sumsOf(failed), sumsOf(notPassed), sumsOf(cases));
}

/** Every band on a grid of ranks, from running sums, so the work past sorting does not grow with the cases. */
function bandsOf(cases: Staged[]): CascadePoint[] {
  const sorted = cases.filter((it): it is Staged & Scored => it.score !== null).sort((a, b) => a.score - b.score);
  // Of the cases under a line, and of those together with the ones that have no score.
  let [under, notOver] = [sumsOf([]), sumsOf(cases.filter(({ score }) => score === null))];
  const nudge = (score: number) => 1e-9 * Math.max(1, Math.abs(score));
  const edges = [{ rank: 0, line: sorted[0]!.score - nudge(sorted[0]!.score), under, notOver }];
  sorted.forEach((it, at) => {
    [under, notOver] = [plus(under, it), plus(notOver, it)];
    const [rank, next] = [at + 1, sorted[at + 1]?.score];
    const isDue = next !== it.score && rank - edges.at(-1)!.rank >= sorted.length / RANKS;
    if (next === undefined) edges.push({ rank, line: it.score + nudge(it.score), under, notOver });
    else if (isDue) edges.push({ rank, line: (it.score + next) / 2, under, notOver });
  });
  return edges.flatMap((low, at) =>
    edges.slice(at).map((high) => {
      const band = { failBelow: low.rank ? low.line : null, passAbove: high.rank < sorted.length ? high.line : null };
      return pointOf(band, low.under, high.notOver, notOver);
    }),
  );
}

/**
 * `chosen` decides the most while it loses at most `MAX_LOSS` of each rate. `curve` goes from the second judge alone to
 * the first alone, with the band that loses least at each share. It needs passes and fails that both judges answered.
 */
export function planCascade(cases: Staged[]): { chosen: CascadePoint; curve: CascadePoint[] } {
  const alone = measureBand(cases, { failBelow: null, passAbove: null });
  const loss = ({ tpr, tnr }: CascadePoint) => Math.max(alone.tpr - tpr, alone.tnr - tnr);
  const merit = ({ tpr, tnr }: CascadePoint) => tpr + tnr;
  const bands = bandsOf(cases);
  const chosen = bands
    .filter((it) => loss(it) <= MAX_LOSS + 1e-12)
    .reduce((best, it) => ((it.decidedShare - best.decidedShare || merit(it) - merit(best)) > 0 ? it : best), alone);
  const steps = new Map<number, CascadePoint>();
  for (const band of bands) {
    const step = Math.floor(band.decidedShare * CHART_STEPS);
    if (step > 0 && (!steps.has(step) || loss(band) < loss(steps.get(step)!))) steps.set(step, band);
  }
  steps.set(Math.floor(chosen.decidedShare * CHART_STEPS), chosen);
  return { chosen, curve: [...new Set([alone, ...steps.values()])].sort((a, b) => a.decidedShare - b.decidedShare) };
}
