/** How numbers and times read on every screen. The locale and the zone are fixed, so that two people see the same. */

export interface RateLike {
  estimate: number | null;
  lower: number | null;
  upper: number | null;
}

export const NO_DATA = "no data";

const MOST_DIGITS = 4;
const percentOf = (fraction: number, digits: number) => Number((fraction * 100).toFixed(digits));

/** A bar, a cap or any other share that someone chose, as they gave it: 0.855 is "85.5%". */
export const formatBar = (bar: number) => `${percentOf(bar, MOST_DIGITS)}%`;

/**
 * Only an exact 0 or 1 reads as 0% or 100%: 0.9996 is ">99%". Beside a `bar`, it takes as many digits as keep it on its
 * own side of that bar: against 0.8, 0.797 is "79.7%".
 */
export function formatPercent(fraction: number | null | undefined, leastDigits = 0, bar?: number): string {
  if (fraction == null || !Number.isFinite(fraction)) return NO_DATA;
  const side = (digits: number) => Math.sign(percentOf(fraction, digits) - percentOf(bar!, MOST_DIGITS));
  let digits = leastDigits;
  while (bar !== undefined && side(digits) !== side(MOST_DIGITS)) digits++;
  const text = (fraction * 100).toFixed(digits);
  const step = 10 ** -digits;
  if (fraction > 0 && Number(text) === 0) return `<${step.toFixed(digits)}%`;
  if (fraction < 1 && Number(text) === 100) return `>${(100 - step).toFixed(digits)}%`;
  return `${Number(text) === 0 ? (0).toFixed(digits) : text}%`;
}

/** "84 to 89" */
export function formatInterval({ estimate, lower, upper }: RateLike, digits = 0, bar?: number): string {
  if (estimate === null || lower === null || upper === null) return NO_DATA;
  return [lower, upper].map((end) => formatPercent(end, digits, bar).replace("%", "")).join(" to ");
}

/** "87% (84 to 89)" */
export function formatRate(rate: RateLike | null | undefined, digits = 0, bar?: number): string {
  if (rate?.estimate == null) return NO_DATA;
  return `${formatPercent(rate.estimate, digits, bar)} (${formatInterval(rate, digits, bar)})`;
}

const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumFractionDigits: 1 });

export const formatCount = (count: number) => whole.format(count);

/** "1.2M", for axes and tight places. */
export const formatCompact = (count: number) => compact.format(count);

/** "1 case", "1,490 cases" */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

const LIST = new Intl.ListFormat("en-GB");

/** "a, b and c" */
export const formatList = (words: readonly string[]) => LIST.format(words);

/** A length of time given in days, rounded down to its largest unit. */
export function formatAge(days: number | null | undefined): string {
  if (days == null) return NO_DATA;
  const minutes = Math.floor(days * 1440 + 1e-6);
  if (minutes < 1) return "under a minute";
  if (minutes < 60) return plural(minutes, "minute");
  if (minutes < 1440) return plural(Math.floor(minutes / 60), "hour");
  return plural(Math.floor(minutes / 1440), "day");
}

type Moment = string | number | Date;

/** "3 hours ago", "in 2 days" */
export function formatRelative(moment: Moment, now: Moment = Date.now()): string {
  const days = (new Date(now).getTime() - new Date(moment).getTime()) / 86_400_000;
  if (Math.abs(days) < 1 / 1440) return "just now";
  return days > 0 ? `${formatAge(days)} ago` : `in ${formatAge(-days)}`;
}

const day = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });
const shortDay = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });

/** "5 Mar 2026", the UTC day. */
export const formatDay = (moment: Moment) => day.format(new Date(moment));

/** "5 Mar", the UTC day. */
export const formatShortDay = (moment: Moment) => shortDay.format(new Date(moment));

/** "5 Mar 2026, 14:03 UTC" */
export const formatTime = (moment: Moment) =>
  `${formatDay(moment)}, ${new Date(moment).toISOString().slice(11, 16)} UTC`;

const cents = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });
const tiny = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD", maximumSignificantDigits: 2 });

/** A verdict often costs a fraction of a cent, which must not read as free. */
export function formatMoney(usd: number | null | undefined): string {
  if (usd == null) return NO_DATA;
  return (usd !== 0 && Math.abs(usd) < 0.01 ? tiny : cents).format(usd);
}

export function formatDuration(ms: number | null | undefined): string {
  if (ms == null) return NO_DATA;
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

/** "cold_start" reads as "Cold start". */
export function humanize(word: string): string {
  const spaced = word.replaceAll(/[_-]/g, " ");
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}
