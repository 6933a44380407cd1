/** How numbers and times read on every screen. The locale and the zone are fixed, so that two people see the same. */

export interface RateLike {
  estimate: number | null;
  lower: number | null;
  upper: number | null;
}

export const NO_DATA = "no data";

const MOST_DIGITS = 4;
/** Two shares that differ only past this many decimals differ by the error of floating point. */
const EXACT_DIGITS = 12;
const percentOf = (fraction: number, digits: number) => Number((fraction * 100).toFixed(digits));

/** A bar, a cap or any other share that someone chose, as they gave it: 0.855 is "85.5%". */
export const formatBar = (bar: number) => `${percentOf(bar, MOST_DIGITS)}%`;

/** Only an exact 0 or 1 reads as 0% or 100%: 0.9996 is ">99". */
function rounded(fraction: number, digits: number) {
  const [percent, step] = [percentOf(fraction, digits), 10 ** -digits];
  if (fraction > 0 && percent === 0) return { mark: "<", percent: step, digits };
  if (fraction < 1 && percent === 100) return { mark: ">", percent: 100 - step, digits };
  return { mark: "", percent, digits };
}

const written = ({ mark, percent, digits }: ReturnType<typeof rounded>) => `${mark}${percent.toFixed(digits)}%`;

/**
 * Rounding never moves a share onto its `bar`, or across it. Against 0.8, 0.797 takes a decimal and is "79.7%", and
 * 0.7997, for which that is not enough, is "just under 80%".
 */
export function formatPercent(fraction: number | null | undefined, digits = 0, bar?: number): string {
  if (fraction == null || !Number.isFinite(fraction)) return NO_DATA;
  if (bar === undefined) return written(rounded(fraction, digits));
  const sideOf = (share: number) => Math.sign(Number((share - bar).toFixed(EXACT_DIGITS)));
  const side = sideOf(fraction);
  const faithful = [digits, Math.max(digits, 1)]
    .map((it) => rounded(fraction, it))
    .find(({ percent }) => sideOf(percent / 100) === side);
  if (faithful) return written(faithful);
  return side === 0 ? formatBar(bar) : `just ${side < 0 ? "under" : "over"} ${formatBar(bar)}`;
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
