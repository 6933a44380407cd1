/**
 * A case with gold, and a score that is higher the more it looks like a pass. `weight` is what it counts for in a rate:
 * 1 if absent, and 0 for a case that was not drawn at random.
 */
export type Scored = { score: number; pass: boolean; weight?: number };

export type Bars = { minTpr: number; minTnr: number };

/** What follows from passing the scores at `line` and above. A failure is the positive class. */
export type Cut = { line: number; tpr: number; tnr: number; mistakes: number };

/** A rate clears its bar when it is this many standard errors over it, which luck does one time in ten. */
const CLEAR_BY = 1.28;

export const countPasses = (cases: { pass: boolean }[]) => cases.reduce((sum, { pass }) => sum + Number(pass), 0);

const alike = (cases: Scored[]) => cases.map(({ score, pass }) => ({ score, pass, weight: 1 }));

/** The weight of one class, and the number of cases of equal weight that would say as much. */
function weighClass(cases: Scored[], ofPasses: boolean) {
  let [total, squares] = [0, 0];
  for (const { pass, weight = 1 } of cases) {
    if (pass !== ofPasses) continue;
    total += weight;
    squares += weight ** 2;
  }
  return { total, worth: total ** 2 / squares };
}

/** Every distinct way to cut the scores, from passing all to failing all. It needs both passes and fails. */
function cutsOf(cases: Scored[]): Cut[] {
  const sorted = cases.toSorted((a, b) => a.score - b.score);
  const [passes, fails] = [weighClass(sorted, true).total, weighClass(sorted, false).total];
  const cuts = [{ line: sorted[0]!.score, tpr: 0, tnr: 1, mistakes: fails }];
  let [caught, wronged] = [0, 0];
  sorted.forEach(({ score, pass, weight = 1 }, at) => {
    if (pass) wronged += weight;
    else caught += weight;
    const next = sorted[at + 1]?.score ?? score + 1;
    if (next === score) return;
    const mistakes = fails - caught + wronged;
    cuts.push({ line: (score + next) / 2, tpr: caught / fails, tnr: 1 - wronged / passes, mistakes });
  });
  return cuts;
}

/** The chance that one of these passes scores higher than one of these fails: 0.5 for a guess, and 1 for a perfect order. */
export function areaUnderCurve(cases: Scored[]): number {
  const cuts = cutsOf(alike(cases));
  return cuts.slice(1).reduce((sum, it, at) => sum + ((cuts[at]!.tnr - it.tnr) * (cuts[at]!.tpr + it.tpr)) / 2, 0);
}

/**
 * Of the cuts that clear both bars safely, the one with the fewest mistakes. If none does, the one that comes closest.
 * Where a whole class has no weight, all cases count alike.
 */
export function chooseCut(cases: Scored[], bars: Bars): Cut {
  const [passes, fails] = [weighClass(cases, true), weighClass(cases, false)];
  if (!(passes.total && fails.total) && cases.some(({ weight }) => weight === 0)) return chooseCut(alike(cases), bars);
  const errorsOver = (rate: number, bar: number, count: number) => (rate - bar) / Math.sqrt((bar * (1 - bar)) / count);
  const safety = ({ tpr, tnr }: Cut) =>
    Math.min(CLEAR_BY, errorsOver(tpr, bars.minTpr, fails.worth), errorsOver(tnr, bars.minTnr, passes.worth));
  return cutsOf(cases.filter(({ weight }) => weight !== 0)).reduce((best, it) =>
    (safety(it) - safety(best) || best.mistakes - it.mistakes) > 0 ? it : best,
  );
}

/** The mean log loss of the two classes, where each score is log odds. */
export function balancedLoss(cases: Scored[]): number {
  const passes = countPasses(cases);
  const lossOf = ({ score, pass }: Scored) =>
    Math.log1p(Math.exp(pass ? -score : score)) / (pass ? passes : cases.length - passes);
  return cases.reduce((sum, it) => sum + lossOf(it), 0) / 2;
}
