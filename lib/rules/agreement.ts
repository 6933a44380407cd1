import { chunks, entry, groupBy, Lowest } from "@/lib/common/collections";
import type { AgreementSummary } from "@/lib/schemas/agreement";
import { altTest, cohenKappa, krippendorffNominal, sum } from "@/lib/stats";

/** So many overlapped cases on which the same people and judges gave the same answers. */
export type Pattern = {
  class: string | null;
  /** In the order of the raters' ids. */
  labels: [rater: string, verdict: string][];
  /** Passes and fails only, by the judge's id. */
  verdicts: Record<number, string> | null;
  cases: number;
};

/** "Cannot judge" is an answer of its own, since it too puts a case in dispute. */
const ANSWERS = ["pass", "fail", "cannot-judge"];

/** `matrix` counts the answers of one side, in rows, against those of the other. */
function matchOf(cases: number, matrix: number[][]) {
  const total = sum(matrix.flat(), (count) => count);
  const same = sum([...ANSWERS.keys()], (at) => matrix[at]![at]!);
  return { cases, agreement: total ? same / total : null, ...cohenKappa({ matrix }) };
}

const CELLS = ANSWERS.length ** 2;

/**
 * The `most` pairs of raters who share the most cases, and the number of other pairs who share any. Pairs grow with the
 * square of the raters, so they are counted in one array, a rater at a time, and only the best are kept.
 */
export function agreementOfPairs(patterns: Pattern[], most: number) {
  const numbers = new Map<string, number>();
  const coded = patterns.map(({ labels, cases }) => ({
    raters: labels.map(([rater]) => entry(numbers, rater, () => numbers.size)),
    answers: labels.map(([, verdict]) => ANSWERS.indexOf(verdict)),
    cases,
  }));
  const names = [...numbers.keys()];
  const labelsBy = groupBy(
    coded.flatMap((pattern) => pattern.raters.map((rater, at) => ({ rater, at, pattern }))),
    ({ rater }) => rater,
  );

  const best = new Lowest(most, (pair: { a: number; b: number; cases: number; cells: number[] }) => -pair.cases);
  const [shared, cells] = [new Int32Array(names.length), new Int32Array(names.length * CELLS)];
  let count = 0;
  for (const [a, own] of labelsBy) {
    const met: number[] = [];
    for (const { at, pattern } of own) {
      const { raters, answers, cases } = pattern;
      for (let other = at + 1; other < raters.length; other++) {
        const b = raters[other]!;
        if (!shared[b]) met.push(b);
        shared[b]! += cases;
        cells[b * CELLS + answers[at]! * ANSWERS.length + answers[other]!]! += cases;
      }
    }
    for (const b of met) {
      const table = cells.subarray(b * CELLS, (b + 1) * CELLS);
      best.offer({ a, b, cases: shared[b]!, cells: [...table] });
      shared[b] = 0;
      table.fill(0);
    }
    count += met.length;
  }
  const pairs = best.items.map(({ a, b, cases, cells }) => ({
    a: names[a]!,
    b: names[b]!,
    ...matchOf(cases, [...chunks(cells, ANSWERS.length)]),
  }));
  return { pairs, otherPairs: count - pairs.length };
}

const pairsAmong = ({ length }: unknown[]) => (length * (length - 1)) / 2;

/** The share of pairs of labels on one case that are the same. */
function shareAlike(patterns: Pattern[]) {
  const alike = ({ labels }: Pattern) => sum([...groupBy(labels, ([, verdict]) => verdict).values()], pairsAmong);
  const all = sum(patterns, (it) => it.cases * pairsAmong(it.labels));
  return all ? sum(patterns, (it) => it.cases * alike(it)) / all : null;
}

export function summariseAgreement(
  patterns: Pattern[],
  judges: { id: number; key: string }[],
): Omit<AgreementSummary, "disputed"> {
  const count = (test: (it: Pattern) => boolean) => sum(patterns.filter(test), ({ cases }) => cases);
  const ratingsByCase = patterns.flatMap(({ labels, cases }) =>
    Array<string[]>(cases).fill(labels.map(([, verdict]) => verdict)),
  );
  return {
    overlapped: count(() => true),
    differed: count(({ labels }) => labels.some(([, verdict]) => verdict !== labels[0]![1])),
    ...krippendorffNominal({ ratingsByCase }),
    agreement: shareAlike(patterns),
    judges: judges.map(({ id, key }) => ({ key, ...againstEachLabel(patterns, id) })),
  };
}

/**
 * Compares a judge with each person's label, as people are compared with each other. Settled gold would flatter it,
 * since that leaves out the hard cases.
 */
function againstEachLabel(patterns: Pattern[], judge: number) {
  const matrix = ANSWERS.map(() => ANSWERS.map(() => 0));
  let judged = 0;
  for (const { labels, verdicts, cases } of patterns) {
    const verdict = verdicts?.[judge];
    if (!verdict) continue;
    for (const [, label] of labels) matrix[ANSWERS.indexOf(verdict)]![ANSWERS.indexOf(label)]! += cases;
    judged += cases;
  }
  return matchOf(judged, matrix);
}

/** Whether each judge could stand in for one of the people, on their passes and fails. */
export function altTestsOf(patterns: Pattern[], judges: { id: number; key: string }[], epsilon: number) {
  return judges.flatMap(({ id, key }) => {
    const cells = patterns.flatMap(({ labels, verdicts, cases }) => {
      const people = labels.filter(([, verdict]) => verdict !== "cannot-judge");
      return verdicts?.[id] ? { judge: verdicts[id], people, count: cases } : [];
    });
    const result = altTest({ cells, epsilon });
    return result ? { key, ...result } : [];
  });
}
