import betaQuantile from "@stdlib/stats-base-dists-beta-quantile";
import type { Measure, Rate, Tally } from "./shapes";

export const PASSING_LOG_E = Math.log(20);
const BETS = [0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9];

const sum = <T>(items: T[], term: (item: T) => number) => items.reduce((total, it) => total + term(it), 0);
const largest = <T>(items: T[], term: (item: T) => number) =>
  items.reduce((most, it) => Math.max(most, term(it)), -Infinity);
const lowerTail = (a: number, b: number) => (a ? betaQuantile(0.025, a, b) : 0);

/** The cells of each sample that counts, with their stratum's weight. */
const weigh = (tally: Tally) =>
  tally
    .map(({ strata }) => strata.filter(({ size }) => size > 0))
    .filter((strata) => strata.every(({ labelled }) => labelled > 0))
    .map((strata) => {
      const scale = sum(strata, (it) => it.labelled) / sum(strata, (it) => it.size);
      return strata.map(({ size, labelled, cells }) => ({ cells, weight: (size / labelled) * scale }));
    });
const cellsOf = (strata: ReturnType<typeof weigh>[number]) =>
  strata.flatMap(({ cells, weight }) => cells.map((cell) => ({ ...cell, weight })));

/** The anytime-valid test that the mean is over a bar. */
export function isShownOver(tally: Tally, bar: number) {
  const outcomes = weigh(tally)
    .map(cellsOf)
    .flatMap((cells) => {
      const worst = largest(cells, (it) => it.weight * (bar - it.value));
      return worst > 0 ? cells.map((it) => ({ ...it, payoff: (it.weight * (it.value - bar)) / worst })) : [];
    });
  const logs = BETS.map((bet) => sum(outcomes, (it) => it.count * Math.log1p(bet * it.payoff)));
  const top = Math.max(...logs);
  if (top + Math.log(sum(logs, (log) => Math.exp(log - top)) / logs.length) >= PASSING_LOG_E) return true;
  const cells = tally.flatMap(({ strata }) => strata.flatMap((it) => it.cells));
  return cells.some((it) => it.count > 0) && cells.every((it) => it.value >= bar);
}

/** The upper end of the 95% interval for the weighted share of ones. */
export function upperBound(tally: Tally) {
  const strata = weigh(tally).flat();
  const [zeros, ones] = [0, 1].map((value) => cellsOf(strata).filter((it) => it.value === value));
  const moment = (cells: typeof ones, power: number) => sum(cells!, (it) => it.weight ** power * it.count);
  if (!moment(zeros, 1)) return 1;
  const unseen = largest<{ weight: number }>(ones!.length ? ones! : strata, (it) => it.weight);
  const [toward, against] = [moment(zeros, 1), moment(ones, 1) + unseen];
  const [towardScale, againstScale] = [moment(zeros, 2) / toward, (moment(ones, 2) + unseen ** 2) / against];
  const quantile = lowerTail(toward / towardScale, against / againstScale);
  return 1 - (quantile * towardScale) / (quantile * towardScale + (1 - quantile) * againstScale);
}

/** A judge's strata were not frozen, so this asks whether any weights could give these rates from these counts. */
export function ratesFitCounts({ pairs, counts: { goldFail, goldPass }, ...rates }: Measure) {
  const [abstained, errors] = [goldFail.abstained + goldPass.abstained, goldFail.error + goldPass.error];
  return (
    pairs === sum([goldFail, goldPass], (it) => it.fail + it.pass) + abstained + errors &&
    fits(rates.tpr, goldFail.fail, goldFail.pass) &&
    fits(rates.tnr, goldPass.pass, goldPass.fail) &&
    fits(rates.abstentionRate, abstained, pairs - abstained) &&
    fits(rates.errorRate, errors, pairs - errors) &&
    fits(rates.undecidedRate, abstained + errors, pairs - abstained - errors)
  );
}

const isClose = (one: number, other: number) => Math.abs(one - other) <= 1e-12 * Math.max(1, other);

/** Past this, a weighted interval can come within rounding error of an unweighted one. */
const MOST_TOLD_APART = 5_000;

function fits({ estimate, lower, upper, effectiveCount }: Rate, hits: number, misses: number) {
  if (estimate === null) return hits + misses === 0;
  // Each case adds its weight over the heaviest weight: more than 0, and at most 1.
  const [weighedHits, weighedMisses] = [estimate * effectiveCount, (1 - estimate) * effectiveCount];
  const isWithin = (weighed: number, count: number) => (count ? weighed > 0 && weighed <= count + 1e-6 : !weighed);
  if (!isWithin(weighedHits, hits) || !isWithin(weighedMisses, misses)) return false;
  // Only equal weights give whole numbers together with their Clopper-Pearson interval. Those are then the counts.
  const [wholeHits, wholeMisses] = [Math.round(weighedHits), Math.round(weighedMisses)];
  const isUnweighted =
    effectiveCount <= MOST_TOLD_APART &&
    isClose(weighedHits, wholeHits) &&
    isClose(weighedMisses, wholeMisses) &&
    isClose(lower, lowerTail(wholeHits, wholeMisses + 1)) &&
    isClose(upper, 1 - lowerTail(wholeMisses, wholeHits + 1));
  return !isUnweighted || (wholeHits === hits && wholeMisses === misses);
}
