import type { ComparedSide } from "@/lib/schemas/comparison";
import { areaUnderCurve, largest, meanDifference, rankCorrelation } from "@/lib/stats";
import type { Design } from "../calibration/design";

/** With more distinct scores than this, a side of the matrix is cut into `BANDS` of equal width. */
const MOST_VALUES = 11;
const BANDS = 5;

/** The design's cases that the judge scored, each with the weight of its stratum. */
const scoredCases = ({ cases, strata }: Design, judge: string) =>
  [...cases].flatMap(({ caseId, group, gold, verdicts, sampleId, stratum }) => {
    const score = verdicts[judge]?.score ?? null;
    const { size, labelled } = strata.get(sampleId)![stratum]!;
    return score === null
      ? []
      : { caseId, group, value: score, weight: size / labelled, passes: gold.state === "pass" };
  });

/** How often the judge scores good work better than a failure, whatever its threshold. The gold must be settled. */
export function aucOf(design: Design, judge: string, highPasses: boolean) {
  const scored = scoredCases(design, judge);
  const side = (high: boolean) => scored.filter(({ passes }) => (passes === highPasses) === high);
  return areaUnderCurve(side(true), side(false));
}

/** The judge's scores against people's, which are given by the case's row. Null unless some case has both. */
export function againstPeople(
  design: Design,
  judge: string,
  people: Map<number, number>,
): ComparedSide["againstPeople"] {
  const pairs = scoredCases(design, judge).flatMap(({ caseId, value, weight }) =>
    people.has(caseId) ? { a: value, b: people.get(caseId)!, weight } : [],
  );
  if (!pairs.length) return null;
  const [judgeBands, peopleBands] = [bandsOf(pairs.map(({ a }) => a)), bandsOf(pairs.map(({ b }) => b))];
  const counts = peopleBands.map(() => judgeBands.map(() => 0));
  const bandAt = (bands: typeof judgeBands, score: number) => bands.findLastIndex(({ from }) => from <= score);
  for (const { a, b } of pairs) counts[bandAt(peopleBands, b)]![bandAt(judgeBands, a)]!++;
  const isShare = (bands: typeof judgeBands) => bands.at(-1)!.to <= 1;
  return {
    cases: pairs.length,
    rankCorrelation: rankCorrelation(pairs),
    meanBias: isShare(judgeBands) === isShare(peopleBands) ? meanDifference(pairs) : null,
    matrix: { judge: judgeBands, people: peopleBands, counts },
  };
}

function bandsOf(scores: number[]) {
  const distinct = [...new Set(scores)];
  if (distinct.length <= MOST_VALUES) return distinct.sort((a, b) => a - b).map((it) => ({ from: it, to: it }));
  const [least, most] = [-largest(distinct, (it) => -it), largest(distinct, (it) => it)];
  const edge = (at: number) => (at === BANDS ? most : least + (at * (most - least)) / BANDS);
  return Array.from({ length: BANDS }, (_, at) => ({ from: edge(at), to: edge(at + 1) }));
}
