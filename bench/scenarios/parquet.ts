import { createWriteStream, openAsBlob } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { fileWriter, ParquetWriter, schemaFromColumnData } from "hyparquet-writer";
import { unique } from "@/test/http";
import { finishImport, startImport } from "@/test/simulated";
import { type Bench, type Scenario, timed } from "../scenario";
import { scrambledText } from "./large-import";

const GROUP_ROWS = 5_000;
const JUDGES = ["a", "b", "c"];

const MAPPING = {
  id: "id",
  input: "input",
  output: "output",
  class: "class",
  verdicts: JUDGES.map((version) => ({
    column: version,
    reason: `${version}_reason`,
    technique: "llm_judge",
    version,
  })),
};

/** The same rows as JSONL and as Parquet. Memory must not grow with the file, since its row groups do not. */
export const parquet: Scenario = {
  name: "parquet",
  async run(bench) {
    const folder = await mkdtemp(join(tmpdir(), "touchstone-bench-"));
    try {
      const [jsonlPath, parquetPath] = [join(folder, "cases.jsonl"), join(folder, "cases.parquet")];
      await pipeline(lines(bench.cases), createWriteStream(jsonlPath));
      await writeParquet(parquetPath, bench.cases);
      // Each import finds a fuller database, so the order favours neither format.
      const first = await measure(bench, jsonlPath);
      const asParquet = together(await measure(bench, parquetPath), await measure(bench, parquetPath));
      const asJsonl = together(first, await measure(bench, jsonlPath));
      const what = "Import of Parquet, at 2 KB a row and 5,000 rows a group";
      return [
        { what: `${what}: rate`, value: asParquet.rate, unit: "rows/s" },
        { what: `${what}: rate of the same rows as JSONL`, value: asJsonl.rate, unit: "rows/s" },
        { what: `${what}: speed against JSONL`, value: asParquet.rate / asJsonl.rate, unit: "×", atLeast: 1 },
        { what: `${what}: added memory`, value: asParquet.memory, unit: "MB", atMost: 300, growthAtMost: 2 },
        { what: `${what}: added memory as JSONL`, value: asJsonl.memory, unit: "MB" },
      ];
    } finally {
      await rm(folder, { recursive: true });
    }
  },
};

type Measured = Awaited<ReturnType<typeof measure>>;
const together = (a: Measured, b: Measured): Measured => ({
  rate: 2 / (1 / a.rate + 1 / b.rate),
  memory: Math.max(a.memory, b.memory),
});

async function measure({ admin, cases, memory }: Bench, path: string) {
  const upload = { mapping: { ...MAPPING, task: unique("parquet") }, file: await openAsBlob(path) };
  const before = memory();
  let peak = before;
  const watch = setInterval(() => (peak = Math.max(peak, memory())), 100);
  const ms = await timed(async () => {
    const stored = (await finishImport(admin, await startImport(admin, upload))).cases;
    if (stored !== cases) throw new Error(`${path} gave ${stored} cases, not ${cases}.`);
  }).finally(() => clearInterval(watch));
  return { rate: cases / (ms / 1000), memory: peak - before };
}

function* groups(count: number): Generator<Record<string, string>[]> {
  const text = scrambledText();
  const row = (n: number) => ({
    id: `row-${n}`,
    input: text(n + 4, 600),
    output: text(n, 1_000),
    class: `c${n % 5}`,
    ...Object.fromEntries(
      JUDGES.flatMap((name, k) => [
        [name, (n + k) % 4 ? "pass" : "fail"],
        [`${name}_reason`, text(n + k + 1, 100)],
      ]),
    ),
  });
  for (let start = 0; start < count; start += GROUP_ROWS) {
    yield Array.from({ length: Math.min(GROUP_ROWS, count - start) }, (_, at) => row(start + at));
  }
}

function* lines(count: number) {
  for (const rows of groups(count)) yield rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}

async function writeParquet(path: string, count: number) {
  let file: ParquetWriter | undefined;
  for (const rows of groups(count)) {
    const columnData = Object.keys(rows[0]!).map((name) => ({ name, data: rows.map((row) => row[name]) }));
    file ??= new ParquetWriter({ writer: fileWriter(path), schema: schemaFromColumnData({ columnData }) });
    await file.write({ columnData, rowGroupSize: GROUP_ROWS });
  }
  await file!.finish();
}
