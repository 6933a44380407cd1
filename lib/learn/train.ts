import { BIAS, dot, dropRareBuckets, type Features } from "./features";
import { hashText, mix } from "./hash";
import { fitRegression, sigmoid } from "./regression";
import { areaUnderCurve, balancedLoss, chooseCut, countPasses, type Bars, type Scored } from "./scores";

/** A case with gold or, if `taught`, with only a teacher's verdict. */
export type Example = { features: Features; group: string; pass: boolean; taught?: boolean };

export type Figures = { tpr: number; tnr: number; auc: number };

export type Trained = {
  /** A case passes when its dot product with these is 0 or more. */
  weights: Float64Array;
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
/** What a teacher's verdict counts for, beside a label. */
const TAUGHT_WEIGHT = 0.5;
/** A teacher must cut the cross-validated loss by this share, so that luck does not let its faults in. */
const TEACHER_GAIN = 0.02;
const MIN_AUC = 0.65;

/** `rank` is the group's place from 0 to 1, by which parts of the data are taken. */
type Placed = Example & { fold: number; rank: number; weight: number };

/** Deals the groups into folds, so that each fold has its share of those with a fail and of those with a pass. */
function place(examples: Example[]): Placed[] {
  const kinds = new Map<string, number>();
  for (const { group, pass, taught } of examples)
    kinds.set(group, (kinds.get(group) ?? 0) | (taught ? 0 : pass ? 1 : 2));
  const dealt = [...kinds]
    .map(([group, kind]) => ({ group, kind, rank: (mix(0, hashText(group)) >>> 0) / 2 ** 32 }))
    // Groups with both classes go between those with only passes and those with only fails.
    .sort((a, b) => (a.kind ^ (a.kind >> 1)) - (b.kind ^ (b.kind >> 1)) || a.rank - b.rank);
  const places = new Map(dealt.map(({ group, rank }, at) => [group, { rank, fold: at % FOLDS }]));
  return examples.map((it) => ({ ...it, ...places.get(it.group)!, weight: it.taught ? TAUGHT_WEIGHT : 1 }));
}

/** Scores each of `tested` by a model that was fitted to the other folds of `learned`. */
function crossValidate(learned: Placed[], tested: Placed[], c: number, onFit: () => void): Scored[] {
  const scored: Scored[] = Array(tested.length);
  for (let fold = 0; fold < FOLDS; fold++) {
    const others = learned.filter((it) => it.fold !== fold);
    const weights = fitRegression(others, c);
    tested.forEach((it, at) => it.fold === fold && (scored[at] = { score: dot(weights, it.features), pass: it.pass }));
    onFit();
  }
  return scored;
}

/** A part of the examples, by whole groups, in which the rarer class is thinned out last. */
function searchPart(examples: Placed[]) {
  const passes = countPasses(examples);
  return examples.filter(({ rank, pass }) => rank * (pass ? passes : examples.length - passes) < SEARCH_SIZE / 2);
}

/** Whether the area is both of use and three standard errors over chance, counting each group once in each class. */
function isInformative(auc: number, gold: Example[]) {
  const groups = (pass: boolean) => new Set(gold.filter((it) => it.pass === pass).map((it) => it.group)).size;
  const [passes, fails] = [groups(true), groups(false)];
  return auc >= Math.max(MIN_AUC, 0.5 + 3 * Math.sqrt((passes + fails + 1) / (12 * passes * fails)));
}

/**
 * Trains a classifier. The same examples in the same order give the same weights. The gold must have passes and fails
 * in at least `FOLDS` groups each. The examples' features are changed.
 */
export function train(examples: Example[], bars: Bars, onProgress: (share: number) => void = () => {}): Trained {
  dropRareBuckets(examples);
  const placed = place(examples);
  const [gold, taught] = [placed.filter((it) => !it.taught), placed.filter((it) => it.taught)];
  const fits = FOLDS * (PENALTIES.length + CURVE_SHARES.length + 2) + 1;
  let fitted = 0;
  const validate = (learned: Placed[], tested: Placed[], c: number) =>
    crossValidate(learned, tested, c, () => onProgress(++fitted / fits));
  const figuresOf = (scored: Scored[]): Figures => {
    const { tpr, tnr } = chooseCut(scored, bars);
    return { tpr, tnr, auc: areaUnderCurve(scored) };
  };

  const part = searchPart(gold);
  const best = PENALTIES.map((c) => ({ c, scored: validate(part, part, c) })).reduce((a, b) =>
    balancedLoss(b.scored) < balancedLoss(a.scored) ? b : a,
  );
  const { c } = best;
  const alone = part.length === gold.length ? best.scored : validate(gold, gold, c);
  const helped = taught.length ? validate(placed, gold, c) : null;
  const used =
    !!helped &&
    balancedLoss(helped) < (1 - TEACHER_GAIN) * balancedLoss(alone) &&
    areaUnderCurve(helped) >= areaUnderCurve(alone);
  const scored = used ? helped : alone;

  const curve = CURVE_SHARES.flatMap((share) => {
    const some = gold.filter(({ rank }) => rank < share);
    const passes = countPasses(some);
    if (Math.min(passes, some.length - passes) < FOLDS) return [];
    return { labels: some.length, ...figuresOf(validate(some, gold, c)) };
  });

  const weights = fitRegression(used ? placed : gold, c);
  const { line } = chooseCut(scored, bars);
  weights[BIAS]! -= line;
  const crossValidated = figuresOf(scored);
  return {
    weights,
    c,
    crossValidated,
    scores: scored.map(({ score }) => sigmoid(score - line)),
    curve: [...curve, { labels: gold.length, ...figuresOf(alone) }],
    teacher: helped && { used, with: figuresOf(helped), without: figuresOf(alone) },
    informative: isInformative(crossValidated.auc, gold),
  };
}
