import { beforeAll, expect, test, vi } from "vitest";
import * as priority from "@/lib/server/platform/db/priority";
import { aCase, newTask } from "@/test/builders";
import { testConsole } from "@/test/console";
import * as samples from "@/test/import-samples";
import { csv, jsonl, TABLE_MAPPING } from "@/test/import-samples";
import { importFile, tryImport, uploadForm } from "@/test/imports";
import { runQueuedJobs } from "@/test/run-queued-jobs";
import { runImport } from "./run-import";
import { sweepImports } from "./sweep-imports";

const app = testConsole();
let owner;
beforeAll(async () => void (owner = await app.person("owner")));

const table = (task, changes = {}) => ({ ...TABLE_MAPPING, task, ...changes });
const judge = (version = "a") => ({ column: "v", technique: "llm_judge", version });
const plain = (task, changes = {}) => ({
  task,
  id: "id",
  input: "input",
  output: "output",
  verdicts: [judge()],
  ...changes,
});
const manyRows = (count) =>
  Array.from({ length: count }, (_, n) => ({
    id: `c${n}`,
    input: `question c${n}`,
    output: `answer c${n}`,
    v: n % 2,
    human: n % 2,
  }));
const goldOf = async (task, id) =>
  (
    await app.db
      .query`SELECT g.state, g.labels FROM gold g JOIN cases c ON c.id = g.case_id JOIN tasks t ON t.id = c.task_id WHERE t.name = ${task} AND c.external_id = ${id}`
  )[0];
const job = (signal = new AbortController().signal) => ({ db: app.db, now: app.now, signal });

/** A signal that calls `act` on the nth chunk that a run comes to. Three chunks are checked before any is written. */
function atChunk(nth, act) {
  return { throwIfAborted: () => void (--nth === 0 && act()) };
}
const crash = () => {
  throw new Error("Killed");
};

test("an import declares its task, stores its rows, and leaves no copy of the file", async () => {
  const result = await importFile(app, owner, table("first", { scope: "topic" }), csv(), "résumé.csv");
  expect(result).toMatchObject({ rows: 3, cases: 3, verdicts: 6, labels: 2, file: { name: "résumé.csv" } });
  const task = await owner.get("/tasks/first");
  expect(task).toMatchObject({ position: "hitl", caseCount: 3, positions: [{ scope: "maths" }, { scope: "travel" }] });
  expect(task.evaluators.map(({ key, authority }) => `${key} ${authority}`)).toEqual([
    "quality:human:1 blocking",
    "quality:llm_judge:1 advisory",
    "quality:classifier:1 advisory",
  ]);
  expect(await app.db.orm.evaluator.count({ where: { importId: result.id } })).toBe(3);
  expect(await app.db.orm.label.findFirst({ where: { importId: result.id } })).toMatchObject({
    userId: owner.id,
    rater: "column:human",
  });
  expect(await app.db.orm.ledgerEntry.count({ where: { task: "first", type: "import.finished" } })).toBe(1);
  expect(await app.db.orm.uploadPart.count()).toBe(0);
});

test("an upload is answered before a row is read, so no proxy waits on a large import", async () => {
  const { status, body } = await owner.try.post("/imports", uploadForm(table("answered"), csv()));
  expect([status, await owner.get(`/imports/${body.id}`)]).toMatchObject([202, { status: "running", rows: 0 }]);
  await runQueuedJobs(app.db, app.now);
  expect(await owner.get(`/imports/${body.id}`)).toMatchObject({ status: "done", rows: 3 });
});

test("ids and texts come back exactly", async () => {
  const content =
    '{"id":9007199254740993,"input":"a\\u0000b \\ud800","output":{"日本語":[1]},"v":0}\n{"id":"007","input":" =1+1","output":"","v":"error"}';
  await importFile(app, owner, plain("exact"), content);
  expect(await owner.get("/tasks/exact/cases/9007199254740993")).toMatchObject({
    input: "a\0b \ud800",
    output: { 日本語: [1] },
    verdicts: [{ verdict: "fail" }],
  });
  expect(await owner.get("/tasks/exact/cases/007")).toMatchObject({
    input: " =1+1",
    output: "",
    verdicts: [{ verdict: "error" }],
  });
});

test("a fault in the last row stores nothing, not even the task", async () => {
  const rows = manyRows(3000);
  const faulty = [
    ...rows,
    { ...rows[0], output: "other" },
    { ...rows[1], id: "x", v: "maybe" },
    { ...rows[1], id: "y", output: "z".repeat(1.1e6) },
  ];
  const entries = await app.db.orm.ledgerEntry.count();
  const result = await tryImport(app, owner, plain("never"), jsonl(faulty));
  expect(result).toMatchObject({ status: "failed", cases: 0 });
  expect(result.problems).toMatchObject([
    { row: 3001, column: "id", message: expect.stringContaining("Row 1 ") },
    { row: 3002, column: "v", word: "maybe" },
    { row: 3003, column: "output", message: expect.stringContaining("1 MB") },
  ]);
  expect((await owner.try.get("/tasks/never")).status).toBe(404);
  expect([await app.db.orm.ledgerEntry.count(), await app.db.orm.uploadPart.count()]).toEqual([entries, 0]);
});

test("what contradicts the task is named by row and column, and declares no evaluator", async () => {
  const { name, path } = await newTask(owner, { scopes: ["eu"] });
  await owner.post(`${path}/cases`, { cases: [aCase("c0", { a: "pass" }), aCase("c1", {}, { output: "earlier" })] });
  const rows = manyRows(4).map((row, at) => ({ ...row, ...[{}, {}, { scope: "us" }, { at: "2031-01-01" }][at] }));
  const { problems } = await tryImport(
    app,
    owner,
    plain(name, { scope: "scope", occurredAt: "at", verdicts: [judge(), judge("b")] }),
    jsonl(rows),
  );
  expect(problems.map(({ row, column }) => [row, column])).toEqual([
    [1, "v"],
    [2, "id"],
    [3, "scope"],
    [4, "at"],
  ]);
  expect(problems[0].message).toContain("new version");
  expect(await owner.get(path)).toMatchObject({ version: 1, caseCount: 2 });
});

test("verdicts and labels may come in later files, and a column is one voice", async () => {
  await importFile(app, owner, table("later", { verdicts: [], labels: [] }), csv());
  const labels = (column) => ({ task: "later", id: "id", labels: [{ column }], selection: "handpicked" });
  expect(
    await importFile(app, owner, { task: "later", id: "id", verdicts: [judge()] }, "id,v\n007,pass\n008,"),
  ).toMatchObject({ cases: 0, verdicts: 1 });
  expect(await importFile(app, owner, labels("ann"), "id,ann\n007,yes")).toMatchObject({ labels: 1 });
  expect(await importFile(app, owner, labels("Ann"), "id,Ann\n007,pass")).toMatchObject({
    labels: 0,
    unchanged: { labels: 1 },
  });
  const changed = await importFile(app, owner, labels("ann"), "id,ann\n007,no");
  expect(await goldOf("later", "007")).toEqual({ state: "fail", labels: 1 });

  const { id: labelId } = await app.db.orm.label.findFirst({ where: { importId: changed.id } });
  await app.db.orm.labelVoid.create({ data: { labelId, ledgerSeq: 1 } });
  expect(await importFile(app, owner, labels("ann"), "id,ann\n007,no")).toMatchObject({ labels: 1 });
  await importFile(app, owner, labels("bo"), "id,bo\n007,yes");
  expect(await goldOf("later", "007")).toEqual({ state: "disputed", labels: 2 });
  expect(await app.db.orm.sample.count({ where: { task: { name: "later" } } })).toBe(0);

  const { problems } = await tryImport(app, owner, labels("ann"), "id,ann\n008,no\n7,no");
  expect(problems).toMatchObject([{ row: 3, column: "id", message: expect.stringContaining('no case "7"') }]);
});

test("a Langfuse trace's score finds the root observation that an earlier import stored", async () => {
  const spans = [
    { id: "step", parentObservationId: "top" },
    { id: "top", parentObservationId: null },
  ].map((it) => ({ ...it, traceId: "t", startTime: "2026-01-05T10:00:00Z", input: it.id, output: "A" }));
  const verdicts = [{ column: "ok", technique: "llm_judge", version: "1" }];
  const mapping = { task: "roots", format: "langfuse", verdicts };
  await importFile(app, owner, mapping, JSON.stringify({ data: spans }));
  const score = { name: "ok", dataType: "BOOLEAN", value: 0, source: "EVAL", traceId: "t" };
  await importFile(app, owner, mapping, JSON.stringify([score]));
  expect((await owner.get("/tasks/roots/cases/top")).verdicts).toMatchObject([{ verdict: "fail" }]);
});

test("Langfuse scores join their traces, in one file or in two", async () => {
  const { LANGFUSE_MAPPING, LANGFUSE_SCORES, LANGFUSE_TRACES } = samples;
  const [mapping, scores] = [
    { ...LANGFUSE_MAPPING, task: "apart" },
    JSON.stringify({ data: LANGFUSE_SCORES, meta: {} }),
  ];
  expect((await tryImport(app, owner, mapping, scores)).problems[0].message).toContain("Import the traces first");
  expect(await importFile(app, owner, mapping, jsonl(LANGFUSE_TRACES))).toMatchObject({ cases: 2, verdicts: 0 });
  const { notes, ...counts } = await importFile(app, owner, mapping, scores);
  expect(counts).toMatchObject({ cases: 0, verdicts: 3, labels: 1 });
  expect(notes.map(({ message }) => message).join()).toMatch(/sessions.*Text scores.*observations/);

  const filler = manyRows(500).map(({ id, input, output }) => ({ id, input, output }));
  await importFile(
    app,
    owner,
    { ...mapping, task: "together" },
    jsonl([...LANGFUSE_SCORES, ...LANGFUSE_TRACES, ...filler]),
  );
  for (const task of ["apart", "together"]) {
    const { verdicts } = await owner.get(`/tasks/${task}/cases/t1`);
    expect(verdicts).toMatchObject([{ verdict: "fail", score: 0, reason: "Not at all" }, { verdict: "pass" }]);
    expect(await goldOf(task, "t1")).toEqual({ state: "pass", labels: 1 });
  }
});

test.each([
  { nth: 2, stored: 0 },
  { nth: 5, stored: 400 },
  { nth: 6, stored: 800 },
  // Beside live traffic the steps are shorter, so the run that resumes begins inside a chunk.
  { nth: 9, stored: 500, isLive: true },
])("an import that dies after $stored rows resumes, with nothing lost or doubled", async ({ nth, stored, isLive }) => {
  const task = `resumed_${nth}`;
  const live = vi.spyOn(priority, "hasLiveTraffic").mockReturnValue(!!isLive);
  const mapping = plain(task, { labels: [{ column: "human" }], selection: "random" });
  const { id } = await owner.post("/imports", uploadForm(mapping, jsonl(manyRows(1000))));
  await expect(runImport.run(job(atChunk(nth, crash)), { id })).rejects.toThrow("Killed");
  expect(await owner.get(`/imports/${id}`)).toMatchObject({ status: "running", cases: stored });
  live.mockRestore();
  await runQueuedJobs(app.db, app.now);
  expect(await owner.get(`/imports/${id}`)).toMatchObject({
    status: "done",
    cases: 1000,
    verdicts: 1000,
    labels: 1000,
    unchanged: { cases: 0 },
  });
  const { counts } = (await owner.get(`/tasks/${task}/calibration`)).evaluators[0];
  expect([counts.goldFail.fail, counts.goldPass.pass]).toEqual([500, 500]);
});

test("two runs of one import store it once", async () => {
  const { id } = await owner.post("/imports", uploadForm(plain("twice"), jsonl(manyRows(1000))));
  let rival;
  await runImport.run(job(atChunk(5, () => (rival = runImport.run(job(), { id })))), { id });
  await rival;
  expect(await owner.get(`/imports/${id}`)).toMatchObject({ status: "done", cases: 1000, unchanged: { cases: 0 } });
});

test("imports into one task take turns, so the later of two that clash stores nothing", async () => {
  const rows = manyRows(500);
  const first = await owner.post("/imports", uploadForm(plain("turns"), jsonl(rows.slice(-1))));
  const second = await owner.post(
    "/imports",
    uploadForm(plain("turns"), jsonl(rows.map((it) => ({ ...it, output: "other" })))),
  );
  await runImport.run(job(), second);
  expect((await owner.get(`/imports/${second.id}`)).step).toBe("waiting");
  await runQueuedJobs(app.db, app.now);
  expect([(await owner.get(`/imports/${first.id}`)).cases, (await owner.get(`/imports/${second.id}`)).status]).toEqual([
    1,
    "failed",
  ]);
  expect((await owner.get("/tasks/turns")).caseCount).toBe(1);
});

test("a case that arrives between the check and the write costs only its own row", async () => {
  const { id } = await owner.post("/imports", uploadForm(plain("raced"), jsonl(manyRows(1000))));
  await runImport.run(job(atChunk(5, crash)), { id }).catch(() => {});
  await owner.post("/tasks/raced/cases", { cases: [aCase("c900", {}, { output: "sent meanwhile" })] });
  await runQueuedJobs(app.db, app.now);
  expect(await owner.get(`/imports/${id}`)).toMatchObject({ status: "done", cases: 999, problems: [{ row: 901 }] });
});

test("an import that keeps dying ends as failed, and the sweep revives one that has no job", async () => {
  const dying = await owner.post("/imports", uploadForm(plain("dying"), jsonl(manyRows(3))));
  for (let run = 0; run < 7; run++) await runImport.run(job(atChunk(1, crash)), dying).catch(() => {});
  expect((await owner.get(`/imports/${dying.id}`)).status).toBe("failed");

  const { id } = await owner.post("/imports", uploadForm(plain("adrift"), jsonl(manyRows(3))));
  await app.db.execute`DELETE FROM pgboss.job`;
  const part = { part: 0, bytes: Buffer.alloc(1) };
  await app.db.orm.uploadPart.createMany({
    data: [
      { ...part, uploadId: "old", createdAt: app.daysAgo(2) },
      { ...part, uploadId: "arriving", createdAt: app.now },
    ],
  });
  await sweepImports.run(job());
  await runQueuedJobs(app.db, app.now);
  expect((await owner.get(`/imports/${id}`)).cases).toBe(3);
  expect(await app.db.orm.uploadPart.deleteMany()).toEqual({ count: 1 });
});

test("labels need an owner behind them, and a limit to some tasks holds", async () => {
  const [pipeline, key, limited] = [
    await app.key("pipeline"),
    await app.key("import"),
    await app.key("import", { tasks: ["other"] }),
  ];
  const status = async (caller, mapping) => (await caller.try.post("/imports", uploadForm(mapping, csv()))).status;
  expect([await status(pipeline, table("keys")), await status(limited, table("keys"))]).toEqual([403, 403]);
  await importFile(app, pipeline, table("keys", { labels: [] }), csv());
  const { id } = await importFile(app, key, table("keys"), csv());
  expect((await app.db.orm.label.findFirst({ where: { importId: id } })).userId).toBe(key.maker.id);
  expect((await limited.try.get(`/imports/${id}`)).status).toBe(404);
  expect((await limited.get("/imports?task=keys")).imports).toEqual([]);
  expect((await limited.post("/imports/preview", uploadForm({}, csv()))).saved).toBeNull();

  const page = await owner.get("/imports?task=keys&limit=1");
  const next = await owner.get(`/imports?task=keys&limit=1&cursor=${page.nextCursor}`);
  expect([page.imports[0].id, next.imports[0].labels, next.nextCursor]).toEqual([id, 0, null]);
});

test.each([
  [{ selection: undefined }, "/selection"],
  [{ output: undefined }, "/output"],
  [{ task: "My task" }, "/task"],
  [{ encoding: "klingon" }, "/encoding"],
  [{ verdict: [] }, "verdict"],
  [{ verdicts: [judge(), judge()] }, "/verdicts/1/version"],
  [{ verdicts: [{ ...judge(), technique: "human" }] }, "under labels"],
])("the mapping %j is refused at once", async (changes, cause) => {
  const { status, error } = await owner.try.post("/imports", uploadForm(table("refused", changes), csv()));
  expect([status, error.message]).toEqual([422, expect.stringContaining(cause)]);
});

test("an upload of the wrong shape, or one that breaks off, is refused and leaves nothing", async () => {
  const form = (...parts) => parts.reduce((data, [name, value]) => (data.append(name, value), data), new FormData());
  const [mapping, file] = [
    ["mapping", JSON.stringify(table("shapes"))],
    ["file", new Blob([csv().repeat(9000)])],
  ];
  const whole = new Response(form(mapping, file));
  const headers = { "content-type": whole.headers.get("content-type") };
  const bytes = new Uint8Array(await whole.arrayBuffer());
  const dropped = new ReadableStream({
    start: (it) => it.enqueue(bytes.subarray(0, -9000)),
    pull: (it) => it.error(new Error("Reset")),
  });
  const sent = [
    [table("shapes")],
    [form(file, mapping)],
    [form(mapping)],
    [form(["mapping", "{"], file)],
    [form(mapping, file, mapping)],
    [bytes.subarray(0, -9000), headers],
    [bytes.subarray(0, 150), headers],
    [dropped, headers],
  ];
  for (const [body, more] of sent) expect((await owner.try.post("/imports", body, more)).status).toBe(400);
  expect((await owner.try.post("/imports", bytes, { ...headers, "content-length": "2200000000" })).status).toBe(413);
  expect([await app.db.orm.uploadPart.count(), (await owner.get("/imports?task=shapes")).imports]).toEqual([0, []]);
  expect((await owner.try.post("/imports", form(["mapping", new Blob([mapping[1]])], file))).status).toBe(202);
  await runQueuedJobs(app.db, app.now);
});

test("a preview offers the mapping of the last file like it, and forgives the cut end of a partial one", async () => {
  const content = "ticket,reply,v\nLate parcel,Sorry,pass\nBroken cup,Refunded,fail\n";
  const mapping = { task: "tickets", input: "ticket", output: "reply", verdicts: [judge("v3")] };
  await importFile(app, owner, mapping, content, "monday.csv");
  const preview = await owner.post("/imports/preview", uploadForm({ partial: true }, content.slice(0, -8)));
  expect(preview).toMatchObject({ rows: 1, complete: false, problems: [], saved: { fileName: "monday.csv", mapping } });
  expect(await app.db.orm.uploadPart.count()).toBe(0);
});
