import { entry } from "@/lib/common/collections";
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

class Crosstab {
  cases = 0;
  private readonly matrix = ANSWERS.map(() => ANSWERS.map(() => 0));

  add(a: string, b: string, count: number) {
    this.matrix[ANSWERS.indexOf(a)]![ANSWERS.indexOf(b)]! += count;
  }

  get match() {
    const { cases, matrix } = this;
    const total = sum(matrix.flat(), (count) => count);
    const same = sum([...ANSWERS.keys()], (at) => matrix[at]![at]!);
    return { cases, agreement: total ? same / total : null, ...cohenKappa({ matrix }) };
  }
}

const pairsOf = ({ labels }: Pattern) => labels.flatMap((a, at) => labels.slice(at + 1).map((b) => [a, b] as const));

/** Each two raters who share a case, those who share the most first. */
export function agreementOfPairs(patterns: Pattern[]) {
  const tables = new Map<string, { a: string; b: string; table: Crosstab }>();
  for (const pattern of patterns) {
    for (const [[a, first], [b, second]] of pairsOf(pattern)) {
      const { table } = entry(tables, JSON.stringify([a, b]), () => ({ a, b, table: new Crosstab() }));
      table.add(first, second, pattern.cases);
      table.cases += pattern.cases;
    }
  }
  return [...tables.values()].map(({ a, b, table }) => ({ a, b, ...table.match })).sort((x, y) => y.cases - x.cases);
}

export function summariseAgreement(
  patterns: Pattern[],
  judges: { id: number; key: string }[],
): Omit<AgreementSummary, "disputed"> {
  const count = (test: (it: Pattern) => boolean) => sum(patterns.filter(test), ({ cases }) => cases);
  const people = new Crosstab();
  for (const it of patterns) for (const [[, a], [, b]] of pairsOf(it)) people.add(a, b, it.cases);
  const ratingsByCase = patterns.flatMap(({ labels, cases }) =>
    Array<string[]>(cases).fill(labels.map(([, verdict]) => verdict)),
  );
  return {
    overlapped: count(() => true),
    differed: count(({ labels }) => labels.some(([, verdict]) => verdict !== labels[0]![1])),
    ...krippendorffNominal({ ratingsByCase }),
    agreement: people.match.agreement,
    judges: judges.map(({ id, key }) => ({ key, ...againstEachLabel(patterns, id) })),
  };
}

/**
 * Compares a judge with each person's label, as people are compared with each other. Settled gold would flatter it,
 * since that leaves out the hard cases.
 */
function againstEachLabel(patterns: Pattern[], judge: number) {
  const table = new Crosstab();
  for (const { labels, verdicts, cases } of patterns) {
    const verdict = verdicts?.[judge];
    if (!verdict) continue;
    for (const [, label] of labels) table.add(verdict, label, cases);
    table.cases += cases;
  }
  return table.match;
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
