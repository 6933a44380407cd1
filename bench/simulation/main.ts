import { Command, InvalidArgumentError } from "commander";
import { formatCount, formatPercent, plural } from "@/lib/common/format";
import { misses, ROWS, type Row } from "./rows";

function parseRuns(text: string) {
  if (!/^\d+$/.test(text) || Number(text) < 2) throw new InvalidArgumentError("Give a whole number, 2 or more.");
  return Number(text);
}

const program = new Command("npm run simulate --")
  .description("Measures how often the console's statistics and rules are wrong, on seeded simulated data.")
  .option("--runs <number>", "runs of each row, in place of the row's own number", parseRuns)
  .option("--only <words...>", "only the rows whose figure and setting hold all of these words")
  .parse();
const { runs, only = [] } = program.opts<{ runs?: number; only?: string[] }>();

const chosen = ROWS.filter(({ figure, name }) =>
  only.every((word) => `${figure} ${name}`.toLowerCase().includes(word.toLowerCase())),
);
if (!chosen.length) {
  const figures = [...new Set(ROWS.map(({ figure }) => figure))].join("; ");
  program.error(`No row holds "${only.join(" ")}". The figures are: ${figures}.`, { exitCode: 2 });
}

const COLUMNS = { Figure: 19, Setting: 39, Runs: 5, Result: 14, "95% interval": 16, Target: 12 };
const WIDTHS = Object.values(COLUMNS);
const printLine = (cells: string[]) => console.log(`| ${cells.map((it, at) => it.padEnd(WIDTHS[at]!)).join(" | ")} |`);

const describeTarget = ({ target }: Row) =>
  !target ? "" : "atLeast" in target ? `≥ ${formatPercent(target.atLeast)}` : `≤ ${formatPercent(target.atMost)}`;

printLine(Object.keys(COLUMNS));
printLine(WIDTHS.map((width) => "-".repeat(width)));
let missed = 0;
for (const row of chosen) {
  const summary = row.measure(runs ?? row.runs);
  const isMiss = misses(row, summary);
  if (isMiss) missed++;
  const target = describeTarget(row) + (isMiss ? " missed" : "");
  printLine([row.figure, row.name, formatCount(runs ?? row.runs), summary.shown, summary.error, target]);
}
if (missed) program.error(`\n${plural(missed, "row")} missed the target.`);
