import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { csv, HEADER, jsonl, records, ROWS, TABLE_MAPPING, xlsx, zip } from "@/test/import-samples";
import { readFile } from "@/test/imports";
import { readNumber } from "./numbers";
import { readTime } from "./times";

const gist = ({ case: it, verdicts, labels }) => [
  it.id,
  it.input,
  it.output,
  it.class,
  it.occurredAt.toISOString().slice(0, 10),
  ...verdicts.map(({ given }) => `${given.verdict}: ${given.reason ?? given.score}`),
  ...labels.map(({ verdict }) => verdict),
];

const RIGHT = [
  ["007", "What is 2+2?", "four", "maths", "2026-01-13", "pass: Right, it is", "pass: 0.9", "pass"],
  ["008", "Où est le café ?", 'It is "here"; go on', "travel", "2026-02-03", "fail: Too vague", "fail: 0", "fail"],
  ["009", "Price of tea?", "3 € a cup", "travel", "2026-03-24", "insufficient-evidence: No way to tell", "pass: 0.5"],
];

const ALL = [HEADER, ...ROWS];
const edited = (name, edit) => [
  HEADER,
  ...ROWS.map((row) => row.with(HEADER.indexOf(name), edit(row[HEADER.indexOf(name)]))),
];
const dated = (pattern) => csv(edited("asked_on", (day) => day.replace(/(\d+)-(\d+)-(\d+)/, pattern)));
const windows1252 = () => Buffer.from(csv().replace("€", "\x80"), "latin1");
const typed = () =>
  ROWS.map((row) =>
    row
      .with(0, Number(row[0]))
      .with(4, new Date(row[4]))
      .with(7, Number(row[7]))
      .with(8, { yes: true, no: false }[row[8]]),
  );
const padIds = (sheet) => (sheet.getColumn(1).numFmt = "000");

describe("a file as people save it gives the same cases", () => {
  test.each([
    ["as it is", csv()],
    ["a byte-order mark", `\uFEFF${csv()}`],
    ["Windows line ends", csv(ALL, { end: "\r\n" })],
    ["old Mac line ends", csv(ALL, { end: "\r" })],
    ["mixed line ends, and none at the end", csv().replace("\n", "\r\n").trimEnd()],
    ["tabs", csv(ALL, { separator: "\t" })],
    ["bars", csv(ALL, { separator: "|" })],
    ["a space after each comma", csv(ALL, { separator: ", " })],
    [
      "semicolons and decimal commas",
      csv(
        edited("score", (it) => it.replace(".", ",")),
        { separator: ";" },
      ),
    ],
    ["a sep= line", `sep=;\n${csv(ALL, { separator: ";" })}`],
    [
      "titles above the header",
      csv([["Results, March"], [], ["Exported by", "owner"], ["Case", "", "", "", "", "Judges"], ...ALL]),
    ],
    ["empty rows", csv([HEADER, ROWS[0], [], ["  "], ROWS[1], HEADER.map(() => ""), ROWS[2], []])],
    ["an empty last column, and an unnamed first", csv(ALL.map((row, at) => [at ? String(at) : "", ...row, ""]))],
    ["columns in another order", csv(ALL.map((row) => row.toReversed()))],
    ["headers as words", csv([HEADER.map((name) => ` ${name.toUpperCase().replace("_", " ")} `), ...ROWS])],
    ["verdicts with capitals, spaces and a full stop", csv(edited("judge", (it) => it && ` ${it.toUpperCase()}. `))],
    ["full-width letters", csv(edited("human", (it) => it.replace("no", "ｎｏ")))],
    ["labels as pandas writes them", csv(edited("human", (it) => ({ yes: "1.0", no: "0.0" })[it] ?? ""))],
    ["spaces around a class", csv(edited("topic", (it) => ` ${it} `))],
    ["exponents", csv(edited("score", (it) => Number(it).toExponential()))],
    ["dates with dots", dated("$3.$2.$1")],
    ["dates with the year first", dated("$1/$2/$3 09:30")],
    ["the day first", dated("$3/$2/$1"), { dateOrder: "day-first" }],
    ["the month first", dated("$2/$3/$1 9:30 AM"), { dateOrder: "month-first" }],
    ["Windows-1252", windows1252(), { encoding: "windows-1252" }],
    ["Unicode text", Buffer.from(`\uFEFF${csv(ALL, { separator: "\t" })}`, "utf16le"), { encoding: "utf-16le" }],
    ["JSONL", jsonl()],
    ["JSONL with a mark, blank lines and Windows line ends", `\uFEFF${jsonl(records(), "\r\n \r\n")}`],
    ["JSONL with old Mac line ends", jsonl(records(), "\r")],
    ["JSONL with Python's NaN", jsonl().replace('"human":""', '"human":NaN')],
    ["a JSON list", JSON.stringify(records(), null, 2)],
    ["a JSON list inside an object", JSON.stringify({ meta: { page: 1 }, data: records(), next: null })],
    [
      "indented objects, one after another",
      records()
        .map((it) => JSON.stringify(it, null, 2))
        .join("\n"),
    ],
    [
      "nested fields",
      jsonl(
        records().map(({ question, answer, ...rest }) => ({
          ...rest,
          "a.b": { turns: [{ text: question }, { text: answer }] },
        })),
      ),
      { input: "a.b.turns.0.text", output: "a.b.turns[-1].text" },
    ],
    ["xlsx", xlsx()],
    ["xlsx with real numbers, dates and booleans", xlsx([HEADER, ...typed()], padIds)],
    [
      "xlsx with dates from 1904",
      xlsx([HEADER, ...typed()], (sheet, book) => padIds(sheet) && (book.properties.date1904 = true)),
    ],
    ["xlsx behind a cover sheet", xlsx([["Read me"]], (_, book) => book.addWorksheet("Run").addRows(ALL))],
    ["xlsx with titles and empty rows", xlsx([["Results"], [], HEADER, [], ...ROWS])],
    [
      "xlsx with formulas and rich text",
      xlsx(ALL, (sheet) => {
        sheet.getCell("H2").value = { formula: "9/10", result: 0.9 };
        sheet.getCell("C2").value = { richText: [{ text: "fo", font: { bold: true } }, { text: "ur" }] };
      }),
    ],
    [
      "xlsx with the rows on another sheet",
      xlsx(ALL.slice(0, 2), (_, book) => book.addWorksheet("Run 2").addRows(ALL)),
      { sheet: "run 2" },
    ],
  ])("%s", async (_, content, settings = {}) => {
    const { entries, problems } = await readFile(await content, { ...TABLE_MAPPING, ...settings });
    expect(problems).toEqual([]);
    expect(entries.map(gist)).toEqual(RIGHT);
  });
});

describe("a file that is faulty, or could be read in two ways, is refused with the place and the cause", () => {
  test.each([
    ["an open order of day and month", dated("$3/$2/$1"), 3, "asked_on", /dateOrder/],
    ["an open decimal mark", csv(edited("score", () => "1,234")), 2, "score", /decimalMark/],
    [
      "a thousands point after a decimal comma",
      csv().replace("0.9", '"0,9"').replace("0.5", "13.500"),
      4,
      "score",
      /13500 or 13.5/,
    ],
    [
      "a thousands point before a decimal comma",
      csv().replace("0.9", "13.500").replace("0.5", '"0,5"'),
      4,
      "score",
      /decimalMark/,
    ],
    ["another encoding", windows1252(), 3, null, /encoding/],
    ["an unknown word", csv().replace("fail", "Tie"), 3, "judge", /"Tie" is not a verdict/],
    ["a spreadsheet's error", csv().replace("0.9", "#DIV/0!"), 2, "score", /#DIV\/0!/],
    ["an infinite score", jsonl().replace('"0.9"', "Infinity"), 1, "score", /Infinity/],
    ["a date as a count of days", csv().replace("2026-02-03", "46056"), 3, "asked_on", /Format the column as a date/],
    ["a code fence", `\`\`\`csv\n${csv()}\`\`\``, null, null, /code fence/],
    ["a day that does not exist", csv().replace("02-03", "02-30"), 3, "asked_on", /not a date/],
    ["a row of totals", csv([...ALL, ["Total", "", "", "", "", "", "", "1.4", ""]]), 5, "question", /total/],
    ["a missing column", csv().replace("judge_reason", "why"), 1, "judge_reason", /no column "judge_reason".* why,/],
    ["a missing field", jsonl().replaceAll("human", "person"), null, "human", /No row has "human"/],
    ["a column twice", csv(ALL.map((row) => [...row, row[5]])), 1, "judge", /2 columns/],
    ["a comma outside quotes", csv().replace("Too vague", "Too, too, vague"), 3, null, /11 cells/],
    ["CSV cut off in a row", csv().slice(0, -20), 4, null, /cut off/],
    ["CSV cut off in quotes", csv().split('""here')[0], 3, null, /never closes/],
    ["JSONL cut off", jsonl().slice(0, -20), 3, null, /not valid JSON/],
    ["JSON cut off in a row", JSON.stringify(records()).slice(0, -20), 3, null, /cut off/],
    ["JSON cut off between rows", JSON.stringify(records()).slice(0, -1), 3, null, /cut off/],
    ["JSON nested too deep", jsonl().replace('"four"', "[".repeat(65) + "]".repeat(65)), 1, null, /64 deep/],
    ["a NUL in an id", csv().replace("008", "0\0"), 3, "id", /NUL/],
    ["an id twice", csv().replace("009", "007"), 4, "id", /Row 2 has the id "007"/],
    ["a workbook cut off", xlsx().then((it) => it.subarray(0, -200)), null, null, /cut off/],
    ["an archive that unpacks past the limit", zip([["xl/workbook.xml", "a"]], { declared: 3e9 }), null, null, /2 GB/],
    [
      "an archive that understates its size",
      zip(
        [
          ["xl/workbook.xml", ""],
          ["xl/_rels/workbook.xml.rels", " ".repeat(1e5)],
        ],
        { declared: 9 },
      ),
      null,
      null,
      /damaged/,
    ],
    ["another kind of zip", zip([["notes.md", "Notes"]]), null, null, /holds no table/],
    ["a gzip of a gzip", gzipSync(gzipSync(csv())), null, null, /compressed/],
    ["a PDF", "%PDF-1.7 …", null, null, /PDF/],
    ["a web page", "<!DOCTYPE html><title>Sign in</title>", null, null, /web page/],
    ["no rows", csv([HEADER]), null, null, /no rows/],
    ["nothing", "", null, null, /empty/],
  ])("%s", async (_, content, row, column, message) => {
    const { problems } = await readFile(await content, TABLE_MAPPING);
    expect(problems[0]).toMatchObject({ row, column, message: expect.stringMatching(message) });
  });
});

test.each([
  "2026-01-31T21:05:00Z",
  "2026-01-31 21:05",
  "2026-01-31 21:05:00.000 UTC",
  "2026-01-31T21:05:00.000Z",
  "2026-02-01T02:35:00+05:30",
  "2026-01-31 22:05:00 +0100",
  "31/01/2026 21:05",
  "1/31/26 9:05 PM",
  "31-Jan-2026 21:05",
  "January 31st, 2026, 9:05 pm",
  "Sat, 31 Jan 2026 21:05:00 GMT",
  "1769893500",
  1769893500000,
  1769893500000000000n,
])("the time %s", (given) => {
  expect(readTime(given).toISOString()).toBe("2026-01-31T21:05:00.000Z");
});

test.each(["2026-02-30T09:30:00Z", "2026-13-01T09:30:00Z", "2026-01-31T25:00:00.000Z"])("%s is no time", (given) => {
  expect(() => readTime(given)).toThrow("is not a date");
});

test.each([
  ["0,988", undefined, 0.988],
  ["1,234.5", undefined, 1234.5],
  ["1.234,5", undefined, 1234.5],
  ["1\u00A0234,5", undefined, 1234.5],
  ["−０.５", undefined, -0.5],
  ["1,234", ",", 1.234],
  ["1.234", ",", 1234],
  ["0.5", ",", undefined],
  ["85%", undefined, undefined],
  ["0x10", undefined, undefined],
])("the number %s, with the mark %s", (given, mark, number) => {
  expect(readNumber(given, mark)).toBe(number);
});

test("text that straddles the pieces in which a file is read stays whole", async () => {
  const items = Array.from({ length: 40 }, (_, id) => ({
    id,
    input: `${"x".repeat(id)}${'日本語 \\"\r\n'.repeat(900)}`,
    output: "]}",
  }));
  const lines = [["id", "input", "output"], ...items.map((it) => Object.values(it).map(String))];
  for (const content of [JSON.stringify(items), jsonl(items, "\r\n"), csv(lines)]) {
    const { entries } = await readFile(content, { id: "id", input: "input", output: "output" });
    expect(entries.map((it) => it.case.input)).toEqual(items.map((it) => it.input));
  }
});

test("a column's own words go ahead of the usual ones", async () => {
  const values = { Tie: "insufficient-evidence", YES: "fail", "n/a": null, "2": "pass" };
  const content = "id,toxic\na, tie\nb,yes\nc,N/A\nd,2.0\ne,false\n";
  const { entries } = await readFile(content, {
    id: "id",
    verdicts: [{ column: "toxic", technique: "classifier", version: "1", values }],
  });
  expect(entries.map(({ verdicts }) => verdicts[0]?.given.verdict)).toEqual([
    "insufficient-evidence",
    "fail",
    undefined,
    "pass",
    "fail",
  ]);
});

test("with no id column, a repeated row is one case, and the same text judged otherwise is another", async () => {
  const mapping = { input: "q", output: "a", verdicts: [{ column: "v", technique: "llm_judge", version: "1" }] };
  const { entries } = await readFile("q,a,v\nx,y,pass\nx,y,pass\nx,y,fail\nx,z,pass\n", mapping);
  expect(entries.map(({ row }) => row)).toEqual([2, 4, 5]);
  expect(new Set(entries.map(({ id }) => id)).size).toBe(3);
  expect((await readFile('{"a":"z","q":"x","v":true}', mapping)).entries[0].id).toBe(entries[2].id);
});

test("a class spelt in two ways, and an empty output, are stored as given and noted", async () => {
  const { entries, notes } = await readFile(csv().replace("travel", "Travel.").replace("four", ""), TABLE_MAPPING);
  expect(entries.map((it) => it.case.class)).toEqual(["maths", "Travel.", "travel"]);
  expect(notes.map(({ message }) => message)).toEqual([
    "Rows with no output were stored with an empty one.",
    'The class is spelt both "Travel." and "travel". They count apart.',
  ]);
});
