import type { ComparedSide, Comparison, PairedRate } from "@/lib/schemas/comparison";
import { differenceOfShares, sum } from "@/lib/stats";
import type { GoldKind } from "../calibration/calibration-data";
import { Cases } from "../calibration/cases";
import { scoreOf } from "../calibration/columns";
import type { Design } from "../calibration/design";
import { byRate, GOLD_CLASS, type RateName } from "../calibration/hits";
import { Tally } from "../calibration/tally";
import { largestClasses } from "../largest-classes";
import { shareOf } from "./gold-rates";

/** Two evaluators, case by case, on gold that both judged. `below` are the classes in which either is below its bar. */
export function pairUp(design: Design, a: string, b: string, below: string[] = []): NonNullable<Comparison["paired"]> {
  const paired = (cases: Cases) => byRate((rate) => pairedRate(design, cases, GOLD_CLASS[rate], a, b));
  const inTrouble = new Set(below);
  const { listed, rest } = largestClasses(
    [...design.cases.groupByKind((it) => it.class)].flatMap(([name, cases]) => (name === null ? [] : { name, cases })),
    { sizeOf: ({ cases }) => cases.length, isInTrouble: ({ name }) => inTrouble.has(name) },
  );
  return {
    ...paired(design.cases),
    classes: listed
      .map(({ name, cases }) => ({ class: name, ...paired(cases) }))
      .sort((one, other) => one.class.localeCompare(other.class, "en")),
    otherClasses: rest.length ? { classes: rest.length, ...paired(Cases.union(rest.map(({ cases }) => cases))) } : null,
  };
}

function pairedRate(design: Design, all: Cases, truth: "pass" | "fail", a: string, b: string): PairedRate {
  const cases = all.where(({ gold }) => gold.state === truth);
  const isRight = ({ verdicts }: GoldKind, judge: string) => verdicts[judge]!.outcome === truth;
  const only = (winner: string, loser: string) => {
    const wins = (it: GoldKind) => isRight(it, winner) && !isRight(it, loser);
    // A stratum that either judge defined may rule a win out.
    const tally = new Tally(design, ({ verdicts }) =>
      (verdicts[winner] ?? truth) === truth && verdicts[loser] !== truth ? [0, 1] : [0],
    );
    return { count: cases.count(wins), share: shareOf(tally.addAll(cases, (it) => Number(wins(it))).samples) };
  };
  const [onlyA, onlyB] = [only(a, b), only(b, a)];
  return {
    cases: cases.length,
    onlyA: onlyA.count,
    onlyB: onlyB.count,
    neither: cases.count((it) => !isRight(it, a) && !isRight(it, b)),
    difference: differenceOfShares(onlyA.share, onlyB.share),
  };
}

const MAX_THRESHOLDS = 25;

/** TPR and TNR at thresholds spread evenly through the distinct scores. */
export function sweepThreshold(design: Design, judge: string): Pick<ComparedSide, "highPasses" | "thresholds"> {
  const column = scoreOf(judge);
  const scored = design.cases.whereValue(column, (score) => !Number.isNaN(score));
  const scores = scored
    .values(column)
    .sort()
    .filter((score, at, all) => score !== all[at - 1]);
  const meanScore = (outcome: string) => {
    const own = scored.where(({ verdicts }) => verdicts[judge]!.outcome === outcome).values(column);
    return own.reduce((total, score) => total + score, 0) / own.length;
  };
  const highPasses = !(meanScore("fail") > meanScore("pass"));
  const count = scores.length < 2 ? 0 : Math.min(MAX_THRESHOLDS, scores.length);
  const lines = Array.from({ length: count }, (_, at) => scores[Math.round((at * (scores.length - 1)) / (count - 1))]!);
  // Scores between two neighbouring thresholds get the same verdict at every threshold, so they are grouped.
  const steps = byRate((rate) =>
    scored
      .where(({ gold }) => gold.state === GOLD_CLASS[rate])
      .groupByValue(column, (score) => lines.findLastIndex((line) => line <= score)),
  );
  const thresholds = lines.map((score, line) => {
    const isRight = (rate: RateName, step: number) => (step >= line === highPasses) === (rate === "tnr");
    const rates = byRate((rate) => {
      const tally = new Tally(design, () => [0, 1]);
      for (const [step, cases] of steps[rate]) {
        tally.addAll(cases, () => Number(isRight(rate, step)));
      }
      return shareOf(tally.samples);
    });
    const wrong = byRate((rate) => sum([...steps[rate]], ([step, { length }]) => (isRight(rate, step) ? 0 : length)));
    return { score, ...rates, misses: wrong.tpr, falseAlarms: wrong.tnr };
  });
  return { highPasses, thresholds };
}
