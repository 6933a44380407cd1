import { entry } from "@/lib/common/collections";
import type { Measurement } from "./scenario";

export type Row = Measurement & { db: string; cases: number; isBaseline?: boolean; baseline?: number };

const figure = (value: number, unit: string) =>
  `${value.toLocaleString("en", value < 1000 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 })} ${unit}`.trim();

function target({ atMost, atLeast, unit }: Row): string {
  if (atMost !== undefined) return `≤ ${figure(atMost, unit)}`;
  return atLeast === undefined ? "" : `≥ ${figure(atLeast, unit)}`;
}

function cell({ value, unit, atMost = Infinity, atLeast = -Infinity, baseline }: Row): string {
  if (Number.isNaN(value)) return "not measured";
  const against = baseline ? `, ${figure(value / baseline, "×")} of ${figure(baseline, "")}` : "";
  return figure(value, unit) + against + (value <= atMost && value >= atLeast ? "" : " (short)");
}

/** Gives each row the baseline's value, and after it a row for their ratio, where that has a target. */
function withBaselines(rows: Row[]): Row[] {
  return rows.flatMap((row): Row[] => {
    if (row.isBaseline) return [];
    const { what, db, cases, value, gainAtLeast: atLeast } = row;
    const baseline = rows.find((it) => it.isBaseline && it.what === what && it.db === db && it.cases === cases)?.value;
    if (!baseline || atLeast === undefined) return [{ ...row, baseline }];
    return [
      { ...row, baseline },
      { what: `${what}, against the baseline`, db, cases, value: value / baseline, unit: "×", atLeast },
    ];
  });
}

/** The row, and after it its ratio to the same measurement at a tenth of the cases, where that has a target. */
function withGrowth(row: Row, _: number, rows: Row[]): Row[] {
  const { what, db, cases, value, growthAtMost: atMost } = row;
  const tenth = rows.find((it) => it.what === what && it.db === db && it.cases * 10 === cases);
  if (!tenth || atMost === undefined) return [row];
  return [
    row,
    { what: `${what}, against a tenth of the cases`, db, cases, value: value / tenth.value, unit: "×", atMost },
  ];
}

/** A Markdown table: a line for each measurement, and a column for each database and size. */
export function printTable(rows: Row[]): void {
  const runOf = ({ db, cases }: Row) => `${db}, ${cases.toLocaleString("en")}`;
  const runs = [...new Set(rows.map(runOf))];
  const lines = new Map<string, string[]>();
  // The largest size has the most lines, so it sets their order.
  for (const row of withBaselines(rows)
    .flatMap(withGrowth)
    .sort((a, b) => b.cases - a.cases)) {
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
