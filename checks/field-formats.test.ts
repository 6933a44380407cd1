import { existsSync, readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { testConsole } from "@/test/console";
import { importFile, tryImport, uploadForm } from "@/test/imports";

// The files of ../shared/field that another tool wrote, or that have a shape of their own.

const app = testConsole();
let owner;
let tasks = 0;
beforeAll(async () => {
  app.now = new Date("2026-12-01T00:00:00Z");
  owner = await app.person("owner");
});

const pathOf = (name) => new URL(`../../shared/field/${name}`, import.meta.url);
const field = (name) => readFileSync(pathOf(name));
const preview = (name) => owner.post("/imports/preview", uploadForm({}, field(name), name));
const mappingOf = (name) => JSON.parse(field(`${name}.mapping.json`).toString());

/** Imports a file with its mapping or, if it has none, with the guess. */
async function importField(name) {
  const given = existsSync(pathOf(`${name}.mapping.json`)) ? mappingOf(name) : (await preview(name)).mapping;
  const task = `field_${++tasks}`;
  const result = await importFile(app, owner, { selection: "random", ...given, task }, field(name), name);
  const { evaluators } = await owner.get(`/tasks/${task}/calibration`);
  const judges = Object.fromEntries(
    evaluators.map(({ key, counts: { goldFail, goldPass } }) => [
      key.split(":").slice(2).join(":"),
      `${goldFail.fail}/${goldFail.pass}/${goldPass.pass}/${goldPass.fail}`,
    ]),
  );
  const { rows } = await owner.get(`/tasks/${task}/traffic?by=class`);
  return { ...result, judges, errors: rows.reduce((sum, { error }) => sum + error, 0) };
}

test.each([
  ["promptfoo-grader-broke-unmarked.json", "2/0/3/1", 2],
  ["inspect-grade-not-found.json", "2/0/3/1", 2],
  ["inspect-score-edited-by-person.json", "2/1/4/1", 0],
  ["ls-rejected-in-review.json", "2/0/4/1", 0],
  ["ls-csv-row-per-annotator.csv", "2/0/4/1", 0],
  ["langfuse-ui-traces-export.csv", "2/1/4/1", 0],
  ["hf-to-dict-all-pass.json", "0/0/8/0", 0],
  ["pandas-split.json", "2/1/4/1", 0],
  ["pandas-to-json-columns-no-id.json", "2/1/4/1", 0],
  ["r-write-table.tsv", "2/1/4/1", 0],
])("%s gives %s and %i errors", async (name, counts, errors) => {
  const result = await importField(name);
  expect([result.cases, Object.values(result.judges), result.errors]).toEqual([8, [counts], errors]);
});

test.each(["pandas.parquet", "pandas.jsonl.gz", "pandas-lists.csv"])("%s keeps its ids and evidence", async (name) => {
  const { cases, judges, task } = await importField(name);
  expect([cases, judges]).toEqual([8, { v1: "2/1/4/1" }]);
  expect(await owner.get(`/tasks/${task}/cases/9007199254740993`)).toMatchObject({
    occurredAt: "2026-03-01T00:00:00.000Z",
    evidence: { items: [{ content: "Passage 0a." }, { content: "Passage 0b." }] },
  });
});

test.each(["pandas.parquet", "pandas.jsonl.gz"])("%s, cut off, is refused and stores nothing", async (name) => {
  const cut = field(name).subarray(0, -40);
  const { status, problems } = await tryImport(app, owner, { ...mappingOf(name), task: "cut" }, cut, name);
  expect([status, problems[0].message]).toEqual(["failed", expect.stringContaining("cut off")]);
  expect((await owner.try.get("/tasks/cut")).status).toBe(404);
});

test("a script that crashed is an error", async () => {
  const { task } = await importField("promptfoo-python-raised.json");
  const { rows } = await owner.get(`/tasks/${task}/traffic?by=class`);
  expect(rows).toMatchObject([{ evaluator: "quality:deterministic:python", pass: 3, fail: 3, error: 2 }]);
});

test("an invalidated sample is left out, with a note", async () => {
  const { cases, judges, notes } = await importField("inspect-invalidated.json");
  expect([cases, judges]).toEqual([7, { model_graded_qa: "2/1/4/0" }]);
  expect(notes).toEqual([{ count: 1, message: expect.stringContaining("invalidated") }]);
});

test("a rubric is one judge, wherever it stands", async () => {
  const { judges } = await importField("promptfoo-rubrics-by-position.json");
  expect(Object.keys(judges).sort()).toEqual(["llm-rubric.Is correct", "llm-rubric.Is polite"]);
  expect(judges["llm-rubric.Is correct"]).toBe("2/1/4/1");
});

test("a DeepEval run is 8 cases and one judge", async () => {
  const { cases, task } = await importField("deepeval-test-run.json");
  const { rows } = await owner.get(`/tasks/${task}/traffic?by=class`);
  expect([cases, rows]).toMatchObject([8, [{ evaluator: "quality:llm_judge:Answer Relevancy", pass: 5, fail: 3 }]]);
});

test("Label Studio's CSV gives the same as a table and as its own format", async () => {
  const name = "ls-csv-row-per-annotator.csv";
  const mapping = { ...mappingOf(name), task: "studio", format: "label-studio", labels: [{ column: "verdict" }] };
  await importFile(app, owner, mapping, field(name));
  for (const task of ["studio", (await importField(name)).task]) {
    const { cases } = await owner.get(`/tasks/${task}/cases?gold=disputed`);
    expect(cases.map(({ id }) => id)).toEqual(["3"]);
  }
});

test.each([
  ["deepeval-test-run.json", "deepeval"],
  ["promptfoo-python-raised.json", "promptfoo"],
  ["inspect-invalidated.json", "inspect"],
  ["ls-rejected-in-review.json", "label-studio"],
  ...["pandas.parquet", "pandas.jsonl.gz", "pandas-split.json", "hf-to-dict-all-pass.json", "r-write-table.tsv"].map(
    (name) => [name, "table"],
  ),
])("the wizard reads %s as %s", async (name, format) => {
  expect(await preview(name)).toMatchObject({ format, rows: 8, problems: [] });
});
