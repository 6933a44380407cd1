import { groupBy } from "@/lib/collections";
import type { ComparedSide, Comparison, PairedRate } from "@/lib/schemas/comparison";
import { differenceOfShares, sum } from "@/lib/stats";
import { countAlike, groupAlike, type Alike } from "../calibration/alike";
import type { Design } from "../calibration/design";
import type { GoldCase } from "../calibration/evidence";
import { byRate, GOLD_CLASS } from "../calibration/hits";
import { Tally } from "../calibration/tally";
import { shareOf } from "./gold-rates";

/** Two evaluators, case by case, on gold that both judged. */
export function pairUp(design: Design, a: string, b: string): NonNullable<Comparison["paired"]> {
  const paired = (cases: GoldCase[]) => {
    const groups = groupAlike(design, cases, [a, b]);
    return byRate((rate) => pairedRate(design, groups, GOLD_CLASS[rate], a, b));
  };
  const classes = [...groupBy(design.cases, (it) => it.class)]
    .flatMap(([name, cases]) => (name === null ? [] : { class: name, ...paired(cases) }))
    .sort((one, other) => one.class.localeCompare(other.class, "en"));
  return { ...paired(design.cases), classes };
}

function pairedRate(design: Design, all: Alike[], truth: "pass" | "fail", a: string, b: string): PairedRate {
  const cases = all.filter(([{ gold }]) => gold.state === truth);
  const isRight = ({ verdicts }: GoldCase, judge: string) => verdicts[judge]!.outcome === truth;
  const only = (winner: string, loser: string) => {
    const wins = (it: GoldCase) => isRight(it, winner) && !isRight(it, loser);
    // A stratum that either judge defined may rule a win out.
    const tally = new Tally(design, ({ verdicts }) =>
      (verdicts[winner] ?? truth) === truth && verdicts[loser] !== truth ? [0, 1] : [0],
    );
    return { count: countAlike(cases, wins), share: shareOf(tally.addAlike(cases, (it) => Number(wins(it))).samples) };
  };
  const [onlyA, onlyB] = [only(a, b), only(b, a)];
  return {
    cases: countAlike(cases),
    onlyA: onlyA.count,
    onlyB: onlyB.count,
    neither: countAlike(cases, (it) => !isRight(it, a) && !isRight(it, b)),
    difference: differenceOfShares(onlyA.share, onlyB.share),
  };
}

const MOST_THRESHOLDS = 25;

/** TPR and TNR at thresholds spread evenly through the distinct scores. */
export function sweepThreshold(design: Design, judge: string): Pick<ComparedSide, "highPasses" | "thresholds"> {
  const scoreOf = ({ verdicts }: GoldCase) => verdicts[judge]!.score!;
  const scored = design.cases.filter(({ verdicts }) => verdicts[judge]!.score !== null);
  const scores = Float64Array.from(new Set(scored.map(scoreOf))).sort();
  const meanScore = (outcome: string) => {
    const own = scored.filter(({ verdicts }) => verdicts[judge]!.outcome === outcome);
    return sum(own, scoreOf) / own.length;
  };
  const highPasses = !(meanScore("fail") > meanScore("pass"));
  const count = scores.length < 2 ? 0 : Math.min(MOST_THRESHOLDS, scores.length);
  const lines = Array.from({ length: count }, (_, at) => scores[Math.round((at * (scores.length - 1)) / (count - 1))]!);
  const stepOf = (it: GoldCase) => {
    const score = scoreOf(it);
    return lines.findLastIndex((line) => line <= score);
  };
  // Between two neighbouring lines, one score is as good as another.
  const groups = [...groupBy(scored, stepOf).values()].flatMap((cases) => groupAlike(design, cases, []));
  const inClass = byRate((rate) => groups.filter(([{ gold }]) => gold.state === GOLD_CLASS[rate]));
  const thresholds = lines.map((score) => {
    const rates = byRate((rate) => {
      const hit = (it: GoldCase) => Number((scoreOf(it) >= score === highPasses) === (rate === "tnr"));
      return shareOf(new Tally(design, () => [0, 1]).addAlike(inClass[rate], hit).samples);
    });
    return { score, ...rates };
  });
  return { highPasses, thresholds };
}
