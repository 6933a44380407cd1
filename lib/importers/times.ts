import { DateTime } from "luxon";
import { quote } from "@/lib/common/problem";
import type { Mapping } from "@/lib/schemas/import";
import { FileFault } from "./row";

const UTC = { zone: "utc", locale: "en-US" };
const CLOCK = /[ T,]+(\d{1,2})(:\d\d)(:\d\d(?:[.,]\d+)?)? ?([ap]m)? ?(?:z|utc|gmt)? ?([+-]\d\d(?::?\d\d)?)?$/i;
const NAMED_MONTHS = ["d MMM yyyy", "d MMMM yyyy", "MMM d yyyy", "MMMM d yyyy", "d MMM yy"];

/** The time that a cell holds. One with no zone is UTC. */
export function readTime(value: unknown, order?: Mapping["dateOrder"]): Date {
  const given = typeof value === "object" ? "" : String(value);
  // What programs write, and the library is twenty times slower to read.
  const plain = /^[1-8]\d{3}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{3})?Z$/.test(given) && new Date(given);
  // Date would take 30 February for a day in March.
  if (plain && plain.getUTCDate() === Number(given.slice(8, 10))) return plain;
  // Langfuse writes a time to CSV as JSON, quotes and all.
  const text = given
    .slice(0, 100)
    .normalize("NFKC")
    .trim()
    .replace(/^"(.*)"$/, "$1");
  const time = fromNumber(text) ?? fromWords(text, order);
  if (time?.isValid && time.year >= 1000 && time.year < 9999) return time.toJSDate();
  if (/^\d{5}([.,]\d+)?$/.test(text)) {
    throw new FileFault(`${quote(text)} looks like a spreadsheet's count of days. Format the column as a date there.`);
  }
  const as = order ? ` with the ${order.replace("-", " ")}` : "";
  throw new FileFault(`${quote(given)} is not a date${as}. Write one as 2026-01-31 or 2026-01-31T09:30:00Z.`);
}

/** Unix time, in whichever unit puts it between 2001 and 2286, or a day written as 20260131. */
function fromNumber(text: string) {
  const digits = /^(\d+)(\.\d+)?$/.exec(text)?.[1]?.length;
  if (digits === 8) return DateTime.fromISO(text, UTC);
  if (!digits || ![10, 13, 16, 19].includes(digits)) return undefined;
  return DateTime.fromMillis(Math.round(Number(text) * 10 ** (13 - digits)), UTC);
}

function fromWords(text: string, order: Mapping["dateOrder"]) {
  if (/^\d{4}-\d\d-\d\dT\S+$/.test(text)) return DateTime.fromISO(text, UTC);
  const clock = CLOCK.exec(text);
  const day = readDay(text.slice(0, clock?.index), order);
  if (!day?.isValid || !clock) return day;
  const [, hours, minutes, seconds = "", half, offset = ""] = clock;
  if (half && Number(hours) > 12) return undefined;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : Number(hours);
  return DateTime.fromISO(`${day.toISODate()}T${String(hour).padStart(2, "0")}${minutes}${seconds}${offset}`, UTC);
}

function readDay(text: string, order: Mapping["dateOrder"]) {
  const numeric = /^(\d{1,2}|\d{4})([-/.]) ?(\d{1,2})\2 ?(\d{1,2}|\d{4})\.?$/.exec(text);
  if (!numeric) {
    const words = text
      .replace(/^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /i, "")
      .replace(/(?<=\d)(st|nd|rd|th)\b/i, "")
      .replace(/[-,. ]+/g, " ");
    for (const format of NAMED_MONTHS) {
      const day = DateTime.fromFormat(words, format, UTC);
      if (day.isValid) return day;
    }
    return undefined;
  }
  const [first, second, third] = [1, 3, 4].map((at) => Number(numeric[at])) as [number, number, number];
  if (numeric[1]!.length === 4) return DateTime.utc(first, second, third);
  const known =
    order ?? (first > 12 || first === second || numeric[2] === "." ? "day-first" : second > 12 && "month-first");
  if (!known) {
    throw new FileFault(
      `In ${quote(text)} the day or the month may come first. Set the date order (dateOrder) to day-first or month-first.`,
    );
  }
  const year = numeric[4]!.length === 4 ? third : 2000 + third;
  return known === "day-first" ? DateTime.utc(year, second, first) : DateTime.utc(year, first, second);
}
