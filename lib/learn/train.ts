import { standardise, type EmbeddingWeights } from "./embedding";
import { BIAS, DIMENSIONS } from "./features";
import { hashText, mix } from "./hash";
import { fitRegression, sigmoid } from "./regression";
import { areaUnderCurve, balancedLoss, chooseCut, countPasses, type Bars, type Scored } from "./scores";
import { dotRow, dropRareBuckets, type Row, type TrainingSet } from "./training-set";

export type Figures = { tpr: number; tnr: number; auc: number };

export type Trained = {
  /** A case passes when its dot product with these, and its embedding's push, come to 0 or more. */
  weights: Float64Array;
  /** Null if the examples had no embeddings. `without` is how it did on the gold with none. */
  embedding: (EmbeddingWeights & { without: Figures }) | null;
  c: number;
  crossValidated: Figures;
  /** For each example with gold, in order, its score from 0 to 1 by a model that never saw its group. */
  scores: number[];
  /** The cross-validated figures on growing parts of the gold. The last is all of it. */
  curve: (Figures & { labels: number })[];
  /** Null if no example was taught. */
  teacher: { used: boolean; with: Figures; without: Figures } | null;
  /** False if the scores order passes and fails little better than chance would. */
  informative: boolean;
};

export const FOLDS = 5;
export const PENALTIES = [0.25, 1, 4, 16];
/** Settings are chosen on about this many examples at most. More would choose the same, and slowly. */
const SEARCH_SIZE = 4_000;
export const CURVE_SHARES = [1 / 8, 1 / 4, 1 / 2];
/** The curve is measured on as few folds as hold this many of the rarer class. More would draw the same curve. */
const CURVE_TESTED = 4_000;
/** A teacher must cut the cross-validated loss by this share, so that luck does not let its faults in. */
const TEACHER_GAIN = 0.02;
const MIN_AUC = 0.65;

/** Deals the groups into folds, so that each fold has its share of those with a fail and of those with a pass. */
function place(examples: Row[]) {
  const kinds = new Map<string, number>();
  for (const { group, pass, taught } of examples)
    kinds.set(group, (kinds.get(group) ?? 0) | (taught ? 0 : pass ? 1 : 2));
  const dealt = [...kinds]
    .map(([group, kind]) => ({ group, kind, rank: (mix(0, hashText(group)) >>> 0) / 2 ** 32 }))
    // Groups with both classes go between those with only passes and those with only fails.
    .sort((a, b) => (a.kind ^ (a.kind >> 1)) - (b.kind ^ (b.kind >> 1)) || a.rank - b.rank);
  const places = new Map(dealt.map(({ group }, at) => [group, at]));
  for (const example of examples) {
    const at = places.get(example.group)!;
    [example.fold, example.rank] = [at % FOLDS, dealt[at]!.rank];
  }
}

/** Scores each of `tested` by a model that was fitted to the other folds of `learned`. It overwrites `weights`. */
function crossValidate(weights: Float64Array, learned: Row[], tested: Row[], c: number, onFit: () => void): Scored[] {
  const scored: Scored[] = Array(tested.length);
  for (let fold = 0; fold < FOLDS; fold++) {
    if (tested.some((it) => it.fold === fold)) {
      const others = learned.filter((it) => it.fold !== fold);
      fitRegression(weights, others, c);
      tested.forEach((it, at) => {
        if (it.fold === fold) scored[at] = { score: dotRow(weights, it), pass: it.pass, weight: it.weight };
      });
    }
    onFit();
  }
  return scored;
}

function countRarer(examples: Row[]) {
  const passes = countPasses(examples);
  return Math.min(passes, examples.length - passes);
}

/** A part of the examples, by whole groups, in which the rarer class is thinned out last. */
function searchPart(examples: Row[]) {
  const passes = countPasses(examples);
  return examples.filter(({ rank, pass }) => rank * (pass ? passes : examples.length - passes) < SEARCH_SIZE / 2);
}

/** Whether the area is both of use and three standard errors over chance, counting each group once in each class. */
function isInformative(auc: number, gold: Row[]) {
  const groups = (pass: boolean) => new Set(gold.filter((it) => it.pass === pass).map((it) => it.group)).size;
  const [passes, fails] = [groups(true), groups(false)];
  return auc >= Math.max(MIN_AUC, 0.5 + 3 * Math.sqrt((passes + fails + 1) / (12 * passes * fails)));
}

/**
 * Trains a classifier. The same examples in the same order give the same weights. The gold must have passes and fails
 * in at least `FOLDS` groups each. The set is changed.
 */
export function train({ rows }: TrainingSet, bars: Bars, onProgress: (share: number) => void = () => {}): Trained {
  dropRareBuckets(rows);
  place(rows);
  const embeddings = rows.flatMap(({ embedding }) => (embedding ? [embedding] : []));
  const restore = embeddings.length ? standardise(embeddings) : null;
  const all = new Float64Array(DIMENSIONS + (embeddings[0]?.length ?? 0));
  const weights = all.subarray(0, DIMENSIONS);
  const gold = rows.filter((it) => !it.taught);
  const fits = FOLDS * ((PENALTIES.length + 1) * (restore ? 2 : 1) + CURVE_SHARES.length + 1) + 1;
  let fitted = 0;
  const validate = (learned: Row[], tested: Row[], c: number, read = all) =>
    crossValidate(read, learned, tested, c, () => onProgress(++fitted / fits));
  const figuresOf = (scored: Scored[]): Figures => {
    const { tpr, tnr } = chooseCut(scored, bars);
    return { tpr, tnr, auc: areaUnderCurve(scored) };
  };

  const part = searchPart(gold);
  /** The best penalty for these weights, and the gold's cross-validated scores with it. */
  function search(read: typeof all) {
    const { c, scored } = PENALTIES.map((c) => ({ c, scored: validate(part, part, c, read) })).reduce((a, b) =>
      balancedLoss(b.scored) < balancedLoss(a.scored) ? b : a,
    );
    return { c, scored: part.length === gold.length ? scored : validate(gold, gold, c, read) };
  }
  const without = restore && figuresOf(search(weights).scored);
  const { c, scored: alone } = search(all);
  const helped = rows.length > gold.length ? validate(rows, gold, c) : null;
  const used =
    !!helped &&
    balancedLoss(helped) < (1 - TEACHER_GAIN) * balancedLoss(alone) &&
    areaUnderCurve(helped) >= areaUnderCurve(alone);
  const scored = used ? helped : alone;

  const curveFolds = (FOLDS * CURVE_TESTED) / countRarer(gold);
  const tested = gold.filter(({ fold }) => fold < curveFolds);
  const curve = CURVE_SHARES.flatMap((share) => {
    const some = gold.filter(({ rank }) => rank < share);
    return countRarer(some) < FOLDS ? [] : { labels: some.length, ...figuresOf(validate(some, tested, c)) };
  });
  curve.push({ labels: gold.length, ...figuresOf(alone.filter((_, at) => gold[at]!.fold < curveFolds)) });

  fitRegression(all, used ? rows : gold, c);
  const { line } = chooseCut(scored, bars);
  weights[BIAS]! -= line;
  const crossValidated = figuresOf(scored);
  return {
    weights,
    embedding: restore && without && { ...restore(all.subarray(DIMENSIONS)), without },
    c,
    crossValidated,
    scores: scored.map(({ score }) => sigmoid(score - line)),
    curve,
    teacher: helped && { used, with: figuresOf(helped), without: figuresOf(alone) },
    informative: isInformative(crossValidated.auc, gold),
  };
}
