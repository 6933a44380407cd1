import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { readRows } from "@/lib/importers/read-rows";
import { testConsole } from "@/test/console";
import { importFile, sourceOf, uploadForm } from "@/test/imports";
import { importNq301, JUDGES, nq301Csv } from "./nq301";

const app = testConsole();
let owner;
beforeAll(async () => {
  app.now = new Date("2026-12-01T00:00:00Z");
  owner = await app.person("owner");
});

const sample = (name) => readFileSync(new URL(`../../shared/formats/${name}`, import.meta.url));
const importSample = (name, mapping) => importFile(app, owner, mapping, sample(name), name.split("/")[1]);

/** Each evaluator's pass, fail, abstained and error counts. */
async function traffic(task) {
  const { rows } = await owner.get(`/tasks/${task}/traffic?by=class`);
  return Object.fromEntries(rows.map((it) => [it.evaluator, [it.pass, it.fail, it.abstained, it.error]]));
}

async function confusion(task, reader = owner) {
  const { evaluators } = await reader.get(`/tasks/${task}/calibration`);
  const cells = ({ goldFail, goldPass }) => [
    goldFail.fail,
    goldFail.pass,
    goldFail.abstained,
    goldPass.pass,
    goldPass.fail,
  ];
  return Object.fromEntries(evaluators.map(({ key, counts }) => [key, cells(counts)]));
}

const [GPT4, DAVINCI, BEM] = [
  [583, 89, 2, 679, 137],
  [581, 93, 0, 667, 149],
  [602, 72, 0, 599, 217],
];
const RIGHT = { [JUDGES.gpt4]: GPT4, [JUDGES.davinci003]: DAVINCI, [JUDGES.bem]: BEM };

test("NQ301 gives its right counts, and a second import changes nothing", async () => {
  const all = { cases: 1490, verdicts: 4470, labels: 1490 };
  expect(await importNq301(app, owner)).toMatchObject({ rows: 1490, ...all, problems: [], notes: [] });
  const { head } = await owner.get("/ledger/verify");
  expect(await importNq301(app, owner)).toMatchObject({ cases: 0, verdicts: 0, labels: 0, unchanged: all });
  expect((await owner.get("/ledger/verify")).head).toEqual(head);
  expect(await confusion("nq301")).toEqual(RIGHT);
});

test("the guess for NQ301 needs no correction", async () => {
  const { mapping } = await owner.post("/imports/preview", uploadForm({}, nq301Csv(), "guessed.csv"));
  expect(mapping).toEqual({
    task: "guessed",
    property: "quality",
    format: "table",
    id: "id",
    input: "question",
    output: "answer",
    reference: "gold_answers",
    class: "answer_form",
    verdicts: [
      { column: "gpt4", reason: "gpt4_reason", technique: "llm_judge", version: "gpt4" },
      { column: "davinci003", reason: "davinci003_reason", technique: "llm_judge", version: "davinci003" },
      { column: "bem", score: "bem_score", technique: "classifier", version: "bem" },
    ],
    labels: [{ column: "human" }],
  });
  await importFile(app, owner, { ...mapping, selection: "random" }, nq301Csv());
  expect(Object.values(await confusion("guessed"))).toEqual([GPT4, DAVINCI, BEM]);
});

test("promptfoo: an assert-set's children count once, and a failed assertion is no error", async () => {
  const result = await importSample("promptfoo/rubric-assert-set.json", { task: "greeting", format: "promptfoo" });
  expect(result).toMatchObject({ rows: 1, cases: 1, verdicts: 5, notes: [] });
  expect(await traffic("greeting")).toEqual({
    "quality:deterministic:Correctness.contains": [1, 0, 0, 0],
    "quality:llm_judge:Tone.llm-rubric": [1, 0, 0, 0],
    "quality:llm_judge:Topicality.answer-relevance": [0, 1, 0, 0],
    "quality:deterministic:cost": [1, 0, 0, 0],
    "quality:deterministic:latency": [0, 1, 0, 0],
  });
});

test("promptfoo: provider errors and unscored outputs give no verdicts", async () => {
  const result = await importSample("promptfoo/provider-errors.json", { task: "bedrock", format: "promptfoo" });
  expect(result).toMatchObject({ rows: 5, cases: 5, verdicts: 0, notes: [{ count: 3 }] });
  expect(await traffic("bedrock")).toEqual({});
  expect((await owner.get("/tasks/bedrock/cases/66470993-73f4-4ef6-be00-d6e1c50c4c86")).output).toBe("1, 2, 3, 4, 5.");
});

test("Inspect: each epoch is a case", async () => {
  const result = await importSample("inspect-ai/epochs-deflate.eval", { task: "epochs", format: "inspect" });
  expect(result).toMatchObject({ rows: 4, cases: 4, verdicts: 4 });
  expect(await traffic("epochs")).toEqual({ "quality:deterministic:match": [3, 1, 0, 0] });
  expect((await owner.get("/tasks/epochs/cases/WckPjG7ovQZLAiZF2fZpog-1-1")).verdicts[0].verdict).toBe("fail");
});

test("Inspect: the question is found in the conversation, and the explanation kept", async () => {
  await importSample("inspect-ai/model-graded.json", { task: "graded", format: "inspect" });
  expect(await traffic("graded")).toEqual({ "quality:llm_judge:model_graded_fact": [1, 0, 0, 0] });
  const found = await owner.get("/tasks/graded/cases/8zXjbRzCWrL9GXiXo2vus9-1-1");
  expect(found.input.at(-1).content).toContain("average low temperature");
  expect(found).toMatchObject({ reference: null, output: expect.stringContaining("Yo, in February") });
  expect(found.verdicts[0].reason).toContain("The submission provides a factual response");
});

test("Inspect: zstd", async () => {
  const result = await importSample("inspect-ai/unscored-zstd.eval", { task: "zstd", format: "inspect" });
  expect(result).toMatchObject({ rows: 1, cases: 1, verdicts: 0, notes: [] });
  const { value } = await readRows(sourceOf(sample("inspect-ai/unscored-zstd.eval")), { format: "inspect" }).next();
  expect(value.facts).toMatchObject({ input: "hello", output: "ok" });
});

test("Label Studio: every question and choice of a chat", async () => {
  const name = "label-studio/multi-turn-chat.json";
  const { rows, columns } = await owner.post("/imports/preview", uploadForm({}, sample(name), "export.json"));
  const questions = columns.filter(({ source }) => source === "person");
  const sum = (list) => list.reduce((total, count) => total + count, 0);
  const choices = (question, word = "") =>
    sum(
      questions
        .filter((it) => it.name.endsWith(question))
        .flatMap((it) => it.words.filter((w) => w.word.startsWith(word)).map((w) => w.count)),
    );
  expect([rows, questions.length, sum(questions.map((it) => it.filled)), choices("")]).toEqual([3, 12, 36, 38]);
  expect(["Fully", "Partially"].map((word) => choices("address_intent", word))).toEqual([7, 2]);
  expect(choices("accuracy_helpfulness", "Yes, Accurate and Helpful")).toBe(9);
  expect(["Return", "Product", "Order", "Payment", "Other"].map((word) => choices("user_intent", word))).toEqual([
    3, 2, 2, 1, 1,
  ]);
  expect(["Provide", "Request", "Redirect", "Confirm"].map((word) => choices("action", word))).toEqual([4, 3, 2, 2]);

  const values = { "Fully Addressed": "pass", "Partially Addressed": "fail" };
  const labels = [1, 2, 3].map((turn) => ({
    column: `turn${turn}_response_address_intent`,
    property: `turn${turn}`,
    values,
  }));
  const mapping = { task: "chat", format: "label-studio", id: "id", input: "messages", output: "data.turn1_dialogue" };
  const { id, cases } = await importSample(name, { ...mapping, labels, selection: "handpicked" });
  const count = (verdict) => app.db.orm.label.count({ where: { importId: id, verdict } });
  expect([cases, await count("pass"), await count("fail")]).toEqual([3, 7, 2]);
});

test("Label Studio: predictions are no labels, and two annotations are two voices", async () => {
  const labels = [{ column: "text_class", values: { class_A: "pass", class_TESTING: "fail" } }];
  const mapping = { task: "classes", format: "label-studio", input: "text", labels, selection: "random" };
  const result = await importSample("label-studio/annotations-predictions.json", mapping);
  expect(result).toMatchObject({ rows: 6, cases: 6, labels: 4, verdicts: 0 });
  expect(await app.db.orm.label.count({ where: { importId: result.id, verdict: "pass" } })).toBe(3);
});

test.each([
  ["promptfoo/rubric-assert-set.json", "promptfoo"],
  ["promptfoo/provider-errors.json", "promptfoo"],
  ["inspect-ai/epochs-deflate.eval", "inspect"],
  ["inspect-ai/model-graded.json", "inspect"],
  ["inspect-ai/unscored-zstd.eval", "inspect"],
  ["label-studio/multi-turn-chat.json", "label-studio"],
  ["label-studio/annotations-predictions.json", "label-studio"],
])("the wizard recognises %s", async (name, format) => {
  expect(await owner.post("/imports/preview", uploadForm({}, sample(name), "upload"))).toMatchObject({
    format,
    problems: [],
  });
});

describe.each(["csv", "jsonl", "xlsx"])("an export as %s", (format) => {
  const empty = testConsole();

  test("gives the same counts in an empty console, by the wizard's guess", async () => {
    const file = await (await owner.send("GET", `/tasks/nq301/export?format=${format}`)).arrayBuffer();
    empty.now = app.now;
    const newcomer = await empty.person("owner");
    const { mapping } = await newcomer.post("/imports/preview", uploadForm({}, file, `nq301.${format}`));
    expect(mapping).toMatchObject({
      property: "correctness",
      reference: "reference",
      class: "class",
      occurredAt: "occurredAt",
    });
    await importFile(empty, newcomer, { ...mapping, selection: "random" }, file);
    expect(await confusion("nq301", newcomer)).toEqual(RIGHT);
  });
});
