import type { Policy } from "@/lib/schemas/policy";
import type { GoldTrend, Span } from "@/lib/schemas/trend";
import { largest, sum } from "@/lib/stats";
import { allGold } from "../calibration/calibrate";
import { isWorking, type CalibrationData } from "../calibration/calibration-data";
import type { Cases } from "../calibration/cases";
import { cusumWeights } from "../calibration/drift";
import { scoresOf } from "../calibration/drift-score";
import { freshFor } from "../calibration/freshness";
import { barOf, byRate, hitOf, RATES, type RateName } from "../calibration/hits";
import type { Contender } from "./rank-judges";
import { TimeAxis } from "./time-axis";

function replayScores(data: CalibrationData, pairs: Cases, judge: string, rate: RateName, policy: Policy) {
  const outcomes = pairs.mapKinds((it) => hitOf(it, judge, rate)!);
  return scoresOf({ outcomes, weights: cusumWeights(allGold(data).overall, pairs) }, barOf(policy, rate));
}

/**
 * Where the fall behind a standing alarm most likely began: the `order` of the pair from which the score never came back
 * to zero. Null if the working labels show no such fall.
 */
export function startOfFall(data: CalibrationData, { judge, calibration: { drift } }: Contender, policy: Policy) {
  if (!drift.standingAlarm) return null;
  const { rate } = drift.standingAlarm;
  const pairs = drift.periods.at(-2)!.paths[rate].pairs.where(isWorking);
  return pairs.at(replayScores(data, pairs, judge.key, rate, policy).lastIndexOf(0) + 1)?.order ?? null;
}

/**
 * The drift score over time. The alarm reads held-out labels too, but each step of a score gives its label away, so
 * this replays the working labels alone.
 */
export function scoreTrend(
  data: CalibrationData,
  { judge, calibration }: Contender,
  policy: Policy,
  range: Span | null,
): Pick<GoldTrend, "cusum" | "scored"> {
  const paths = RATES.flatMap((rate) =>
    calibration.drift.periods.map(({ paths: { [rate]: path } }) => {
      const pairs = path.pairs.where(isWorking);
      return { rate, pairs, sealed: path.pairs.length - pairs.length };
    }),
  );
  const isOlder = (fresh: number) => policy.freshGold && !fresh;
  const scored = {
    sealed: sum(paths, ({ sealed }) => sealed),
    older: sum(paths, ({ pairs }) => pairs.values(freshFor(data, judge)).filter(isOlder).length),
  };
  if (!range) return { cusum: [], scored };

  const peaks = paths.flatMap(({ rate, pairs }) => {
    const scores = replayScores(data, pairs, judge.key, rate, policy);
    let start = 0;
    return Array.from(pairs.days(), ([day, { length }]) => {
      return { rate, day, score: largest(scores.subarray(start, (start += length)), (score) => score) };
    });
  });
  const cusum = new TimeAxis(range).plot(
    peaks.filter(({ day }) => day >= range.from && day <= range.to),
    ({ day }) => Date.parse(day),
    (own, span) => ({
      ...span,
      ...byRate((rate) => {
        const ofRate = own.filter((it) => it.rate === rate);
        return ofRate.length ? largest(ofRate, ({ score }) => score) : null;
      }),
    }),
  );
  return { cusum, scored };
}
