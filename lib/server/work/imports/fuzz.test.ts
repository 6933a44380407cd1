import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { testConsole } from "@/test/console";
import * as samples from "@/test/import-samples";
import * as shapes from "@/test/import-shapes";
import { readFile, tryImport, uploadForm } from "@/test/imports";

const app = testConsole();
let owner;
let tasks = 0;
beforeAll(async () => void (owner = await app.person("owner")));

/** FUZZ_RUNS makes it dig deeper. */
const RUNS = Number(process.env.FUZZ_RUNS ?? 150);

const { TABLE_MAPPING } = samples;
const SHEET = `<worksheet><sheetData>${[samples.HEADER, ...samples.ROWS]
  .map(
    (row, at) =>
      `<row r="${at + 1}">${row.map((it) => (it === "0.9" ? `<c r="H2" s="0"><v>0.9</v></c>` : `<c t="inlineStr"><is><t>${it}</t></is></c>`)).join("")}</row>`,
  )
  .join("")}</sheetData></worksheet>`;
const workbookOf = (sheet) =>
  samples.zip([
    ["xl/workbook.xml", '<workbook><sheet name="a" r:id="1"/></workbook>'],
    ["xl/_rels/workbook.xml.rels", '<r><Relationship Id="1" Type="x/worksheet" Target="s.xml"/></r>'],
    ["xl/s.xml", sheet],
  ]);

const FILES = [
  ["CSV", samples.csv(), TABLE_MAPPING],
  ["JSONL", samples.jsonl(), TABLE_MAPPING],
  ["JSON", JSON.stringify({ data: samples.records() }), TABLE_MAPPING],
  ["xlsx", workbookOf(SHEET), TABLE_MAPPING],
  ["an xlsx sheet", SHEET, TABLE_MAPPING, workbookOf],
  ["Parquet", shapes.parquet(samples.records()), TABLE_MAPPING],
  ["Parquet, not compressed", shapes.parquet(samples.records(), { codec: "UNCOMPRESSED" }), TABLE_MAPPING],
  ["gzip", gzipSync(samples.jsonl()), TABLE_MAPPING],
  ["a gzipped CSV", samples.csv(), TABLE_MAPPING, gzipSync],
  ["an object of columns", JSON.stringify(shapes.LAYOUTS.columns(samples.records())), TABLE_MAPPING],
  ["pandas's split", JSON.stringify(shapes.LAYOUTS.split(samples.records())), TABLE_MAPPING],
  ["a nested list", JSON.stringify(shapes.LAYOUTS.nested(samples.records())), TABLE_MAPPING],
  ["R's table", shapes.rTable([samples.HEADER, ...samples.ROWS]), TABLE_MAPPING],
  ["several files", shapes.joined({ "a.csv": samples.csv(), "b.jsonl": samples.jsonl() }), TABLE_MAPPING],
  ["DeepEval", JSON.stringify(shapes.DEEPEVAL), { format: "deepeval" }],
  ["promptfoo", samples.promptfoo(), { format: "promptfoo" }],
  ["Inspect JSON", samples.inspectJson(), { format: "inspect" }],
  ["Inspect zstd", samples.inspectArchive({ zstd: true }), { format: "inspect" }],
  ["Label Studio", samples.labelStudio(), samples.LABEL_STUDIO_MAPPING],
  ["Langfuse", samples.jsonl([...samples.LANGFUSE_TRACES, ...samples.LANGFUSE_SCORES]), samples.LANGFUSE_MAPPING],
];

const VALUES = [
  "null",
  "[]",
  "{}",
  "[null]",
  '""',
  "-1",
  "0.5",
  "1e999",
  "99999999999999999999",
  "true",
  '"\\u0000"',
  '"\\ud800"',
  '"__proto__"',
  '{"toString":1}',
  `"${"x".repeat(600)}"`,
];
const MARKS = ['"', "\\", ",", "\n", "\r", "\0", "{", "]", "<", "\xff", "NaN"];
const place = fc.nat().map((n) => (length) => n % Math.max(1, length));

/** Each changes a file that is held as Latin-1 text, a character for each byte. */
const mutation = fc.oneof(
  place.map((at) => (text) => text.slice(0, at(text.length))),
  fc.tuple(place, fc.nat(255)).map(
    ([at, byte]) =>
      (text) =>
        splice(text, at(text.length), 1, String.fromCharCode(byte)),
  ),
  fc.tuple(place, fc.nat(40), fc.constantFrom("", ...MARKS)).map(
    ([at, cut, mark]) =>
      (text) =>
        splice(text, at(text.length), cut % 3 ? 0 : cut, mark),
  ),
  {
    weight: 5,
    arbitrary: fc.tuple(place, fc.constantFrom(...VALUES)).map(([at, value]) => (text) => {
      const found = [...text.matchAll(/(?<=[:,=>] ?)("[^"\\]*"|[\w.]+|\[[^[\]]*\]|\{[^{}]*\})(?!:)/g)];
      const target = found[at(found.length)];
      return target ? splice(text, target.index, target[0].length, value) : text;
    }),
  },
);
const splice = (text, at, cut, put) => text.slice(0, at) + put + text.slice(at + cut);

test.each(FILES)(
  "%s, damaged, ends as done or as failed with nothing stored",
  async (_, content, mapping, pack = (it) => it) => {
    expect((await readFile(pack(content), mapping)).problems).toEqual([]);
    const damaged = fc.sample(fc.noBias(fc.array(mutation, { minLength: 1, maxLength: 2 })), {
      seed: 7,
      numRuns: RUNS,
    });
    let refused = 0;
    for (const [at, changes] of damaged.entries()) {
      const file = pack(
        Buffer.from(
          changes.reduce((text, change) => change(text), Buffer.from(content).toString("latin1")),
          "latin1",
        ),
      );
      if ((await readFile(file, mapping)).problems.length) refused++;
      // Every file goes through the importers, and the first few through the API and the database too.
      if (at >= RUNS ** 0.4) continue;
      const task = `fuzz_${++tasks}`;
      await owner.post("/imports/preview", uploadForm({}, file));
      const { status, problems } = await tryImport(app, owner, { ...mapping, task }, file);
      const stored = (await owner.try.get(`/tasks/${task}`)).status === 200;
      expect([status, stored]).toEqual(problems.length ? ["failed", false] : ["done", true]);
    }
    expect(refused).toBeGreaterThan(0);
  },
);
