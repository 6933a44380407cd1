import { largest, sum } from "./interval";
import { weighSamples, type Sized } from "./strata";

/** List every value that could occur, even with a count of 0: the worst of them sets the size of the bets. */
export type Cell = { value: number; count: number };
export type CellStratum = Sized & { cells: Cell[] };
type PooledBet = { samples: { strata: CellStratum[] }[]; nullMean: number };
type WeightedCell = Cell & { weight: number };

export const BET_FRACTIONS = [0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9];

/** An e-value of 20 is wrong at most one time in 20, however often one looks. */
export const APPROVE_AT_E = 20;
/** Picking the best of several on the same labels gives each a try, and so takes that many times the evidence. */
export const approves = ({ logE, bestOf = 1 }: { logE: number; bestOf?: number }) =>
  logE >= Math.log(APPROVE_AT_E * bestOf);

/** Evidence that the mean exceeds `nullMean`, as the natural log of an e-value. Low means "not shown yet". */
export const bettingEValue = ({ cells, nullMean }: { cells: WeightedCell[]; nullMean: number }) =>
  averageBets(bet([cells], nullMean));

/** The same over several stratified samples, each with its own size of bet. */
export const pooledBettingEValue = (input: PooledBet) => averageBets(pooledBets(input));

/** The log of the wealth that each of `BET_FRACTIONS` ends with. */
export function pooledBets({ samples, nullMean }: PooledBet) {
  const weighted = weighSamples(samples).map((strata) =>
    strata.flatMap(({ stratum, weight }) => stratum.cells.map(({ value, count }) => ({ value, count, weight }))),
  );
  return bet(weighted, nullMean);
}

function bet(samples: WeightedCell[][], nullMean: number): number[] {
  const gain = ({ weight, value }: WeightedCell) => weight * (value - nullMean);
  const outcomes = samples.flatMap((cells) => {
    const worstLoss = largest(cells, (cell) => -gain(cell));
    return worstLoss > 0 ? cells.map((cell) => ({ count: cell.count, payoff: gain(cell) / worstLoss })) : [];
  });
  return BET_FRACTIONS.map((fraction) => sum(outcomes, ({ count, payoff }) => count * Math.log1p(fraction * payoff)));
}

/** The e-value is the mean of the bets' wealths. */
export function averageBets(logs: number[]): { logE: number } {
  const top = Math.max(...logs);
  return { logE: top + Math.log(sum(logs, (log) => Math.exp(log - top)) / logs.length) };
}
