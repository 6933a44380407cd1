import { groupBy } from "@/lib/collections";
import type { ComparedSide, Comparison, PairedRate } from "@/lib/schemas/comparison";
import { differenceOfShares, sum } from "@/lib/stats";
import type { Design } from "../calibration/design";
import type { GoldCase } from "../calibration/evidence";
import { byRate, GOLD_CLASS } from "../calibration/hits";
import { Tally } from "../calibration/tally";
import { shareOf } from "./gold-rates";

/** Two evaluators, case by case, on gold that both judged. */
export function pairUp(design: Design, a: string, b: string): NonNullable<Comparison["paired"]> {
  const paired = (cases: GoldCase[]) => byRate((rate) => pairedRate(design, cases, GOLD_CLASS[rate], a, b));
  const classes = [...groupBy(design.cases, (it) => it.class)]
    .flatMap(([name, cases]) => (name === null ? [] : { class: name, ...paired(cases) }))
    .sort((one, other) => one.class.localeCompare(other.class, "en"));
  return { ...paired(design.cases), classes };
}

function pairedRate(design: Design, all: GoldCase[], truth: "pass" | "fail", a: string, b: string): PairedRate {
  const cases = all.filter(({ gold }) => gold.state === truth);
  const isRight = ({ verdicts }: GoldCase, judge: string) => verdicts[judge]!.outcome === truth;
  const only = (winner: string, loser: string) => {
    const wins = (it: GoldCase) => isRight(it, winner) && !isRight(it, loser);
    // A stratum that either judge defined may rule a win out.
    const tally = new Tally(design, ({ verdicts }) =>
      (verdicts[winner] ?? truth) === truth && verdicts[loser] !== truth ? [0, 1] : [0],
    );
    return { count: cases.filter(wins).length, share: shareOf(tally.addAll(cases, (it) => Number(wins(it))).samples) };
  };
  const [onlyA, onlyB] = [only(a, b), only(b, a)];
  return {
    cases: cases.length,
    onlyA: onlyA.count,
    onlyB: onlyB.count,
    neither: cases.filter((it) => !isRight(it, a) && !isRight(it, b)).length,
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
  const inClass = byRate((rate) => scored.filter(({ gold }) => gold.state === GOLD_CLASS[rate]));
  const thresholds = Array.from({ length: count }, (_, at) => {
    const score = scores[Math.round((at * (scores.length - 1)) / (count - 1))]!;
    const rates = byRate((rate) => {
      const hit = (it: GoldCase) => Number((scoreOf(it) >= score === highPasses) === (rate === "tnr"));
      return shareOf(new Tally(design, () => [0, 1]).addAll(inClass[rate], hit).samples);
    });
    return { score, ...rates };
  });
  return { highPasses, thresholds };
}
