import type { z } from "zod";
import { formatCount, humanize, plural } from "@/lib/common/format";

type Issue = z.core.$ZodRawIssue;

const KINDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  tuple: "a list",
  object: "an object",
  record: "an object",
};

const FORMATS: Record<string, string> = {
  email: "an email address, such as ada@example.com",
  url: "a web address, such as https://example.com/path",
  datetime: "an ISO 8601 time, such as 2026-01-31T09:30:00Z",
  date: "a date, such as 2026-01-31",
};

const listed = (values: readonly unknown[]) => values.map((value) => JSON.stringify(String(value))).join(", ");

function beyond(side: "least" | "most", origin: string, limit: number, inclusive = true) {
  if (origin === "string" || origin === "array") {
    if (side === "least" && limit === 1) return "Must not be empty";
    return `Must have at ${side} ${plural(limit, origin === "string" ? "character" : "item")}`;
  }
  const bound = Number.isInteger(limit) ? formatCount(limit) : limit;
  return inclusive ? `Must be at ${side} ${bound}` : `Must be ${side === "least" ? "above" : "below"} ${bound}`;
}

/** What is wrong with a value, in words that can stand under its field. A schema's own message comes before this. */
export function plainMessage(issue: Issue): string | undefined {
  if (issue.input === undefined) return "Required";
  switch (issue.code) {
    case "invalid_type":
      return `Must be ${KINDS[issue.expected] ?? issue.expected}`;
    case "too_small":
      return beyond("least", issue.origin, Number(issue.minimum), issue.inclusive);
    case "too_big":
      return beyond("most", issue.origin, Number(issue.maximum), issue.inclusive);
    case "invalid_format":
      return `Must be ${FORMATS[issue.format] ?? `in the form ${issue.pattern ?? issue.format}`}`;
    case "invalid_value":
      return `Must be ${issue.values.length > 1 ? "one of " : ""}${issue.values.map(String).join(", ")}`;
    case "not_multiple_of":
      return `Must be a multiple of ${issue.divisor}`;
    case "unrecognized_keys":
      return `There is no field named ${listed(issue.keys)}`;
    case "invalid_key":
      return `This name cannot be used: ${issue.issues[0]?.message}`;
    case "invalid_union":
      return "options" in issue && Array.isArray(issue.options)
        ? `Must be one of ${issue.options.join(", ")}`
        : "Is not in any of the forms that it may take";
    default:
      return undefined;
  }
}

export const segmentsOf = (pointer: string) =>
  pointer
    .split("/")
    .slice(1)
    .map((part) => part.replaceAll("~1", "/").replaceAll("~0", "~"));

/** `/criteria/1/passAt` as "Criteria 2, pass at". */
export function placeInWords(pointer: string): string {
  const words = segmentsOf(pointer).map((part, at) =>
    /^\d+$/.test(part) ? ` ${Number(part) + 1}` : `${at ? ", " : ""}${part.replaceAll(/(?<=[a-z])[A-Z]/g, " $&")}`,
  );
  return humanize(words.join("").trim().toLowerCase());
}
