import { brotliCompressSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { previewPart } from "@/lib/common/preview-part";
import { csv, HEADER, jsonl, records, ROWS, TABLE_MAPPING, zip } from "@/test/import-samples";
import { joined, LAYOUTS, parquet, rTable } from "@/test/import-shapes";
import { readFile, sourceOf } from "@/test/imports";
import { openGzip } from "./gzip";
import { readRows } from "./read-rows";

async function read(content, more = {}) {
  const { entries, problems } = await readFile(content, { ...TABLE_MAPPING, ...more });
  return { problems, entries: entries.map(({ row, file, ...entry }) => entry) };
}

async function cellsOf(content, options = {}) {
  const found = [];
  for await (const { cells } of readRows(sourceOf(content), options)) found.push({ ...cells });
  return found;
}

const faultOf = async (content, more?) => (await read(content, more)).problems[0]?.message;
const json = JSON.stringify;

test.each([
  ...Object.entries(LAYOUTS).map(([name, layout]) => [`JSON: ${name}`, json(layout(records()))]),
  ["Parquet", parquet(records())],
  ["Parquet, a row a group", parquet(records(), { rowGroupSize: 1 })],
  ["Parquet with gzip", parquet(records(), { codec: "GZIP", compressors: { GZIP: gzipSync } })],
  ["Parquet with Brotli", parquet(records(), { codec: "BROTLI", compressors: { BROTLI: brotliCompressSync } })],
  ["gzipped Parquet", gzipSync(parquet(records()))],
  ["gzipped CSV", gzipSync(csv())],
  [
    "a gzip of two members",
    Buffer.concat([records().slice(0, 1), records().slice(1)].map((it) => gzipSync(`${jsonl(it)}\n`))),
  ],
  ["write.table", rTable([HEADER, ...ROWS])],
  ["write.table with tabs", rTable([HEADER, ...ROWS], "\t")],
  ["write.table with empty lines", rTable([HEADER, ...ROWS], "\t").replace('"\n"2"', '"\r\n\t\t\r"2"') + "\n \n"],
  ["a file a row", joined(Object.fromEntries(records().map((it, at) => [`${at}.json`, json(it, null, 1)])))],
  [
    "files of two kinds",
    joined({ "a.parquet": parquet(records().slice(0, 1)), "b.gz": gzipSync(jsonl(records().slice(1))) }),
  ],
  [
    "a zipped folder",
    zip([
      ["run/README.md", "# Notes"],
      ["__MACOSX/run/._a.csv", "\0"],
      ["run/a.csv", csv()],
    ]),
  ],
])("%s gives what JSONL gives, with a mapping and before there is one", async (_, content) => {
  const expected = await read(jsonl());
  expect(expected.entries).toHaveLength(ROWS.length);
  expect(await read(content)).toEqual(expected);
  expect((await cellsOf(content)).map(({ question }) => question)).toEqual(records().map(({ question }) => question));
});

describe("JSON", () => {
  const splits = json({ train: records().slice(0, 1), test: records().slice(1) });

  test("two lists that could be the rows are never chosen between", async () => {
    expect(await faultOf(splits)).toBe(
      "The file has several lists that could be its rows: train, test. Name one as the list of rows (rows).",
    );
    expect((await read(splits, { rows: "train" })).entries).toHaveLength(1);
    expect(await faultOf(splits, { rows: "dev" })).toContain('no list of rows at "dev". It has them at train, test');
  });

  test("rows reaches through a list, and into each line of JSONL", async () => {
    const run = json({ runs: [{ out: [{ a: 1 }] }, { out: [{ a: 2 }, { a: 3 }] }] });
    expect(await cellsOf(run, { rows: "runs[1].out" })).toEqual([{ a: 2 }, { a: 3 }]);
    expect(await cellsOf(`${run}\n${run}\n`, { rows: "runs.0.out" })).toEqual([{ a: 1 }, { a: 1 }]);
  });

  test.each([
    { question: "q", answer: "a", scores: [{ name: "tone" }], notes: [{ id: 1 }] },
    { input: { text: "q" }, output: { text: "a" } },
    { input: [{ role: "user" }], output: [{ role: "assistant" }] },
  ])("one record is one row, whatever it holds: %j", async (record) => {
    expect(await cellsOf(json(record))).toEqual([record]);
  });

  test("columns are matched by key, and lists of unequal length refused", async () => {
    expect(await cellsOf('{"a": {"7": 1, "9": 2}, "b": {"9": 3}}')).toEqual([
      { a: 1, index: "7" },
      { a: 2, b: 3, index: "9" },
    ]);
    await expect(cellsOf('{"a": [1, 2], "b": [3]}')).rejects.toThrow('has 1 value, and "a" has 2');
  });

  test("pandas's split keeps its index", async () => {
    const split = '{"columns": ["a"], "index": ["x", "y"], "data": [[1], [2]]}';
    expect(await cellsOf(split)).toEqual([
      { a: 1, key: "x" },
      { a: 2, key: "y" },
    ]);
  });

  test("rows with no names lose none of themselves to a header", async () => {
    expect(await cellsOf('[["q", "a"], ["r", "b"]]')).toEqual([
      { 0: "q", 1: "a" },
      { 0: "r", 1: "b" },
    ]);
  });
});

describe("Parquet", () => {
  test("values read as they were written", async () => {
    const row = { id: 2n ** 53n + 1n, n: 3n, score: 0.7, gap: NaN, at: new Date(0), extra: { a: [1] } };
    expect(await cellsOf(parquet([row], { types: { score: "FLOAT", gap: "DOUBLE", extra: "JSON" } }))).toEqual([
      { id: 2n ** 53n + 1n, n: 3, score: 0.7, gap: null, at: "1970-01-01T00:00:00.000Z", extra: { a: [1] } },
    ]);
  });

  test("a Hugging Face class is its name, whichever number it has", async () => {
    const value = json({ info: { features: { label: { _type: "ClassLabel", names: ["pass", "fail"] } } } });
    const file = parquet(
      [0, 1, -1].map((label) => ({ label })),
      { kvMetadata: [{ key: "huggingface", value }] },
    );
    expect(await cellsOf(file)).toEqual([{ label: "pass" }, { label: "fail" }, { label: null }]);
  });

  test("a preview's first rows are followed by the rest of their group", async () => {
    const rows = Array.from({ length: 2_100 }, (_, n) => ({ n }));
    expect(await cellsOf(parquet(rows, { rowGroupSize: 5_000 }))).toEqual(rows);
  });

  test("a cut, a missing column and a dictionary that unpacks past the limit are named", async () => {
    expect(await faultOf(parquet(records()).subarray(0, -20))).toContain("cut off");
    expect(await faultOf(parquet(records()), { input: "prompt" })).toContain('no column "prompt". Its columns are id');
    const column = { name: "text", data: Array(70_000).fill("x".repeat(32_000)), encoding: "RLE_DICTIONARY" };
    const bomb = parquet([{}], { columnData: [column], rowGroupSize: 70_000, statistics: false });
    await expect(cellsOf(bomb)).rejects.toThrow("more than 2 GB");
  });
});

test("a gzip that is cut off, damaged or too large is refused before its first row", async () => {
  const packed = gzipSync(jsonl());
  expect((await read(packed.subarray(0, -3))).entries).toEqual([]);
  expect(await faultOf(packed.subarray(0, -3))).toContain("cut off");
  expect(await faultOf(Buffer.from(packed).fill(0, packed.length - 8, packed.length - 4))).toContain("damaged");
  await expect(openGzip(sourceOf(packed), 50)).rejects.toThrow("unpacks to more");
});

test("among several files, a row knows its file, and a problem names it", async () => {
  const files = { "run/a.csv": "input,output,j\nq,a,pass\n", "run/b.csv": "input,output,j\nq,b,pass\nr,b,odd\n" };
  const verdicts = [{ column: "j", technique: "llm_judge", version: "1" }];
  const { entries, problems } = await readFile(joined(files), {
    input: "input",
    output: "output",
    worker: "file",
    verdicts,
  });
  expect(entries.map((it) => it.case.worker)).toEqual(["a.csv", "b.csv"]);
  expect(problems).toMatchObject([{ row: 3, column: "j", message: expect.stringMatching(/^b\.csv: "odd"/) }]);
  expect(await faultOf(joined({ "a.csv": csv(), "b.csv": "" }))).toBe("b.csv: The file is empty.");
});

test("a text that holds the separator on every row is not taken for R's row names", async () => {
  const { problems } = await readFile("id,input,output\n1,Hi, you,a\n2,No, me,b\n", {
    input: "input",
    output: "output",
  });
  expect(problems[0].message).toContain("must be in quotes");
});

test("a preview sends the start of a large text, and the whole of what is read from its end", async () => {
  const large = (name, start) => ({ name, content: new Blob([start, new Uint8Array(9 * 2 ** 20)]) });
  const partial = async (...files) => (await previewPart(files)).partial;
  expect(await partial(large("a.jsonl", "{"))).toBe(true);
  for (const start of ["PAR1", gzipSync(""), "{"]) expect(await partial(large("a", start))).toBe(false);
  expect((await previewPart([1, 2, 3].map((n) => large(`${n}`, "PAR1")))).files).toHaveLength(2);
});
