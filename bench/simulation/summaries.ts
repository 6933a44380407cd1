import { formatCount } from "@/lib/common/format";
import { clopperPearson, sum, Z } from "@/lib/stats";

// What many runs add up to. `error` is the 95% interval that their number leaves around the figure.

export type Summary = { value: number; shown: string; error: string };

const percent = (share: number) => `${(share * 100).toFixed(1)}%`;

export function shareOf(outcomes: boolean[]): Summary {
  const successes = outcomes.filter(Boolean).length;
  const { lower, upper } = clopperPearson({ successes, trials: outcomes.length });
  const value = successes / outcomes.length;
  return { value, shown: percent(value), error: `${percent(lower)} to ${percent(upper)}` };
}

/** The share of runs in which it happened at all. */
export const everOf = (waits: (number | null)[]) => shareOf(waits.map((it) => it !== null));

/** Each run has several outcomes. This is the share of the one that held least often. */
export const lowestShareOf = (runs: boolean[][]) =>
  runs[0]!.map((_, at) => shareOf(runs.map((it) => it[at]!))).reduce((a, b) => (b.value < a.value ? b : a));

export function meanOf(rates: (number | null)[]): Summary {
  const known = rates.filter((it) => it !== null);
  const value = sum(known, (it) => it) / known.length;
  const reach = Z * Math.sqrt(sum(known, (it) => (it - value) ** 2) / (known.length - 1) / known.length);
  return { value, shown: percent(value), error: `${percent(value - reach)} to ${percent(value + reach)}` };
}

/** A run that ended first counts as the longest wait. The interval is that of the median's rank. */
export function medianOf(waits: (number | null)[], unit: string): Summary {
  const sorted = Float64Array.from(waits, (it) => it ?? Infinity).sort();
  const [middle, reach] = [sorted.length / 2, (Z * Math.sqrt(sorted.length)) / 2];
  const at = (rank: number) => sorted[Math.min(sorted.length, Math.max(1, Math.ceil(rank))) - 1]!;
  const show = (wait: number) => (wait === Infinity ? "never" : formatCount(wait));
  const value = at(middle);
  return {
    value,
    shown: value === Infinity ? "never" : `${show(value)} ${unit}`,
    error: `${show(at(middle - reach))} to ${show(at(middle + reach))}`,
  };
}
