import { largest, sum } from "./interval";
import { weighSamples, type Sized } from "./strata";

/** List every value that could occur, even with a count of 0: the worst of them sets the size of the bets. */
export type Cell = { value: number; count: number };
export type CellStratum = Sized & { cells: Cell[] };
type WeightedCell = Cell & { weight: number };

const BET_FRACTIONS = [0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9];

/** An e-value of 20 is wrong at most one time in 20, however often one looks. */
export const APPROVE_AT_E = 20;
export const approves = ({ logE }: { logE: number }) => logE >= Math.log(APPROVE_AT_E);

/** Evidence that the mean exceeds `nullMean`, as the natural log of an e-value. Low means "not shown yet". */
export const bettingEValue = ({ cells, nullMean }: { cells: WeightedCell[]; nullMean: number }) =>
  bet([cells], nullMean);

/** The same over several stratified samples, each with its own size of bet. */
export function pooledBettingEValue({ samples, nullMean }: { samples: { strata: CellStratum[] }[]; nullMean: number }) {
  const weighted = weighSamples(samples).map((strata) =>
    strata.flatMap(({ stratum, weight }) => stratum.cells.map(({ value, count }) => ({ value, count, weight }))),
  );
  return bet(weighted, nullMean);
}

function bet(samples: WeightedCell[][], nullMean: number): { logE: number } {
  const gain = ({ weight, value }: WeightedCell) => weight * (value - nullMean);
  const outcomes = samples.flatMap((cells) => {
    const worstLoss = largest(cells, (cell) => -gain(cell));
    return worstLoss > 0 ? cells.map((cell) => ({ count: cell.count, payoff: gain(cell) / worstLoss })) : [];
  });
  const logs = BET_FRACTIONS.map((fraction) =>
    sum(outcomes, ({ count, payoff }) => count * Math.log1p(fraction * payoff)),
  );
  const top = Math.max(...logs);
  return { logE: top + Math.log(sum(logs, (log) => Math.exp(log - top)) / logs.length) };
}
