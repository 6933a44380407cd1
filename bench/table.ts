import { entry } from "@/lib/collections";
import type { Measurement } from "./scenario";

export type Row = Measurement & { db: string; cases: number };

const figure = (value: number, unit: string) =>
  `${value.toLocaleString("en", value < 1000 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 })} ${unit}`.trim();

function target({ atMost, atLeast, unit }: Row): string {
  if (atMost !== undefined) return `≤ ${figure(atMost, unit)}`;
  return atLeast === undefined ? "" : `≥ ${figure(atLeast, unit)}`;
}

function cell({ value, unit, atMost = Infinity, atLeast = -Infinity }: Row): string {
  if (Number.isNaN(value)) return "not measured";
  return figure(value, unit) + (value <= atMost && value >= atLeast ? "" : " (short)");
}

/** A Markdown table: a line for each measurement, and a column for each database and size. */
export function printTable(rows: Row[]): void {
  const runOf = ({ db, cases }: Row) => `${db}, ${cases.toLocaleString("en")}`;
  const runs = [...new Set(rows.map(runOf))];
  const lines = new Map<string, string[]>();
  for (const row of rows) {
    const line = entry(lines, `${row.what} ${target(row)}`, () => [row.what, target(row), ...runs.map(() => "")]);
    line[2 + runs.indexOf(runOf(row))] = cell(row);
  }
  const header = ["measurement", "target", ...runs];
  const widths = header.map((title, at) =>
    Math.max(title.length, ...[...lines.values()].map((line) => line[at]!.length)),
  );
  for (const line of [header, widths.map((width) => "-".repeat(width)), ...lines.values()]) {
    console.log(`| ${line.map((text, at) => text.padEnd(widths[at]!)).join(" | ")} |`);
  }
}
