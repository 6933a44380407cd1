import { parse } from "csv-parse/sync";
import excel from "exceljs";
import { beforeAll, expect, test } from "vitest";
import { parseJson } from "@/lib/common/json";
import { aCase, judgeKey, newTask, putLabels } from "@/test/builders";
import { testConsole } from "@/test/console";
import { importFile } from "@/test/imports";

const app = testConsole();
let owner, path;
const key = judgeKey();

const TEXTS = {
  "007": "=SUM(A1:A9)",
  "9007199254740993": "'=already guarded",
  "-1": "+1 555",
  "@home": '日本語, "quoted"; tab\there',
  lines: " one\r\ntwo\rthree\n",
  control: "NUL \0, bell \x07, _x0041_ and <b>&amp;",
};
const ids = Object.keys(TEXTS);

beforeAll(async () => {
  owner = await app.person("owner");
  const task = await newTask(owner);
  path = task.path;
  const verdicts = ["pass", "fail", "fail", "insufficient-evidence", "error", "pass"];
  const cases = Object.entries(TEXTS).map(([id, text], at) => ({
    ...aCase(id),
    input: text,
    output: { n: 9007199254740993n, city: "日本語" },
    verdicts: [{ evaluator: key, verdict: verdicts[at], reason: text, score: -at || 0 }],
  }));
  await owner.post(`${path}/cases`, { cases });
  await owner.post(`${path}/samples`, { properties: ["quality"], size: cases.length });
  const labels = Object.fromEntries(ids.map((id, at) => [id, at % 2 ? "fail" : "pass"]));
  await putLabels(app, owner, task.name, labels);
  await putLabels(app, await app.person("reviewer"), task.name, { control: "pass" });
});

const download = async (query, at = path) =>
  Buffer.from(await (await owner.send("GET", `${at}/export?${query}`)).arrayBuffer());
const OUTPUT = '{"n":9007199254740993,"city":"日本語"}';

test("CSV holds JSON once and text unescaped, and no cell runs as a formula", async () => {
  const rows = parse(await download("format=csv"), { columns: true }).reverse();
  expect(rows[0]).toMatchObject({ id: "007", input: "'=SUM(A1:A9)", output: OUTPUT, gold: "pass", [key]: "pass" });
  expect(rows.map((row) => row[`${key} score`])).toEqual(["0", "-1", "-2", "-3", "-4", "-5"]);
  expect(rows.at(-1)).toMatchObject({ gold: "", gold_state: "disputed" });
  const cells = rows.flatMap(({ [`${key} score`]: _, ...row }) => Object.values(row));
  expect(cells.filter((cell) => /^[=+\-@\t\r]/.test(cell))).toEqual([]);
  expect((await download("format=csv&bom=true")).subarray(0, 5).toString()).toBe("\uFEFFid");
});

test("JSONL keeps values as they were sent, and takes the list's filters", async () => {
  const lines = (await download(`format=jsonl&evaluator=${key}&verdict=fail&gold=fail`)).toString().split("\n");
  expect(lines).toEqual([expect.stringContaining(`"output":${OUTPUT}`), ""]);
  expect(parseJson(lines[0])).toMatchObject({ id: "9007199254740993", input: "'=already guarded", reference: null });
});

test("xlsx holds text cells, and says where a text passed a cell's limit", async () => {
  const long = await newTask(owner);
  await owner.post(`${long.path}/cases`, { cases: [aCase("007", {}, { input: "=1+1", output: "x".repeat(40_000) })] });
  const book = await new excel.Workbook().xlsx.load(await download("format=xlsx", long.path));
  const [, id, input, output] = book.worksheets[0].getRow(2).values;
  expect([id, input, output.length]).toEqual(["007", "=1+1", 32_767]);
  expect(output).toMatch(/cut at the limit/);
});

test.each(["csv", "jsonl", "xlsx"])("%s, imported again, gives the same ids, texts and counts", async (format) => {
  const mapping = {
    task: `from_${format}`,
    ...{ id: "id", input: "input", output: "output", occurredAt: "occurredAt" },
    verdicts: [{ column: key, reason: `${key} reason`, technique: "llm_judge", version: "a" }],
    labels: [{ column: "gold" }],
    selection: "random",
  };
  await importFile(app, owner, mapping, await download(`format=${format}`), `cases.${format}`);
  for (const [id, text] of Object.entries(TEXTS)) {
    const copy = await owner.get(`/tasks/from_${format}/cases/${encodeURIComponent(id)}`);
    expect([copy.input, copy.verdicts[0].reason.trim()]).toEqual([text, text.trim()]);
  }
  const counts = async (at) => (await owner.get(`${at}/calibration`)).evaluators[0].counts;
  expect(await counts(`/tasks/from_${format}`)).toEqual(await counts(path));
  expect((await counts(path)).goldFail).toEqual({ fail: 1, pass: 0, abstained: 1, error: 0 });
});

test("an export spans steps and batches, whether of many cases or of large ones", async () => {
  const big = await newTask(owner);
  const cases = Array.from({ length: 1_500 }, (_, n) => aCase(n, {}, n > 1_490 ? { input: "x".repeat(900_000) } : {}));
  await owner.post(`${big.path}/cases`, { cases });
  const rows = parse(await download("format=csv", big.path), { columns: true });
  expect(rows.map(({ id }) => id)).toEqual(cases.map(({ id }) => id).reverse());
  const book = await new excel.Workbook().xlsx.load(await download("format=xlsx", big.path));
  expect(book.worksheets[0].rowCount).toBe(1_501);
});

test.each(["csv", "jsonl"])(
  "%s carries what was imported: evidence, groups, people's notes and scores",
  async (format) => {
    const task = `carried_${format}`;
    const row = {
      id: "a",
      q: "Q",
      a: "A",
      passages: ["One", "Two"],
      chat: "c1",
      ann: 5,
      why: "Clear",
      bo: 4,
      note: "Kind",
    };
    const labels = [
      { column: "ann", reason: "why", passAt: 3 },
      { column: "bo", reason: "note", passAt: 3 },
    ];
    const fields = { id: "id", evidence: "passages", group: "chat", input: "q", output: "a" };
    await importFile(app, owner, { task, ...fields, labels, selection: "random" }, JSON.stringify(row));
    const file = await download(`format=${format}`, `/tasks/${task}`);
    const exported = format === "csv" ? parse(file, { columns: true })[0] : JSON.parse(file.toString());
    expect(exported).toMatchObject({ group: "c1", "quality:human:1 reason": "Clear\n\nKind" });
    expect(Number(exported["quality:human:1 score"])).toBe(4.5);

    const back = { task: `${task}_back`, id: "id", input: "input", output: "output", evidence: "evidence" };
    await importFile(app, owner, back, file);
    const { evidence } = await owner.get(`/tasks/${task}_back/cases/a`);
    expect(evidence.items.map(({ content }) => content)).toEqual(["One", "Two"]);
  },
);
