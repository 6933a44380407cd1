import { beforeAll, describe, expect, test } from "vitest";
import { Prisma } from "@/lib/server/platform/db";
import { aCase, judgeKey, newTask, putLabels } from "@/test/builders";
import { testConsole } from "@/test/console";
import { importFile } from "@/test/imports";

const app = testConsole();
let owner;
beforeAll(async () => void (owner = await app.person("owner")));

const verdict = (id, value, fields = {}) => ({ case: id, evaluator: judgeKey(), verdict: value, ...fields });

describe("cases", () => {
  test("sending a batch again changes nothing, whatever the order of its keys or the time", async () => {
    const { path } = await newTask(owner);
    const send = (input) =>
      owner.post(`${path}/cases`, { cases: [aCase(1, { a: "pass" }, { input }), aCase(2), aCase(2)] });
    expect(await send({ x: 1, y: 2 })).toMatchObject({ created: 2, unchanged: 1, verdicts: { created: 1 } });
    app.advance(1);
    expect(await send({ y: 2, x: 1 })).toMatchObject({ created: 0, unchanged: 3, verdicts: { unchanged: 1 } });
    expect((await owner.get(path)).caseCount).toBe(2);
  });

  test.each([{ output: "other" }, { class: "other" }, { metadata: { a: 1 } }, { occurredAt: "2026-01-01" }])(
    "the same id with another %o is a conflict, and its batch is not stored",
    async (change) => {
      const { path } = await newTask(owner);
      await owner.post(`${path}/cases`, { cases: [aCase(1)] });
      const { status, error } = await owner.try.post(`${path}/cases`, { cases: [aCase(2), aCase(1, {}, change)] });
      expect([status, error.details[0].path]).toEqual([409, "/cases/1"]);
      expect((await owner.try.get(`${path}/cases/2`)).status).toBe(404);
    },
  );

  test("abstained is another name for insufficient-evidence, inline, on its own and as a filter", async () => {
    const { path } = await newTask(owner);
    await owner.post(`${path}/cases`, { cases: [aCase(1, { a: "abstained" })] });
    for (const word of ["abstained", "insufficient-evidence"]) {
      expect(await owner.post(`${path}/verdicts`, { verdicts: [verdict("1", word)] })).toMatchObject({ unchanged: 1 });
      expect((await owner.get(`${path}/cases?verdict=${word}`)).cases).toMatchObject([{ id: "1" }]);
    }
    expect((await owner.get(`${path}/cases/1`)).verdicts).toMatchObject([{ verdict: "insufficient-evidence" }]);
  });

  test("ids and text come back as they were sent", async () => {
    const { path } = await newTask(owner);
    const text = 'NUL \0, half a pair \ud83d, "quotes", back\\slash, {braces}, 日本語, NULL';
    const ids = ["007", "a/b c?d#e", "NULL", '{"x"},\\', "__proto__"];
    const cases = ids.map((id) => ({
      id,
      input: text,
      output: { n: 9007199254740993n, text },
      verdicts: [{ evaluator: judgeKey(), verdict: "fail", reason: text, score: 0 }],
    }));
    await owner.post(`${path}/cases`, { cases: [...cases, { ...cases[0], id: 9007199254740993n }] });
    for (const id of [...ids, "9007199254740993"]) {
      expect(await owner.get(`${path}/cases/${encodeURIComponent(id)}`)).toMatchObject({
        id,
        input: text,
        output: { n: 9007199254740993n, text },
        verdicts: [{ reason: text, score: 0 }],
      });
    }
  });

  const nested = (depth) => JSON.parse("[".repeat(depth) + "]".repeat(depth));
  test.each([
    [413, "5,000 cases", () => Array.from({ length: 5001 }, (_, id) => aCase(id))],
    [413, "1 MB", () => [aCase(1, {}, { input: "x".repeat(1024 * 1024) })]],
    [422, "64 deep", () => [aCase(1, {}, { input: nested(65) })]],
    [422, "/cases/0/occurredAt", () => [aCase(1, {}, { occurredAt: app.daysAgo(-1) })]],
    [422, "/cases/1/output: Required", () => [aCase(1), { id: "2", input: "" }]],
    [422, "/cases/0/id", () => [aCase("a\0b")]],
    [422, "ouput", () => [aCase(1, {}, { ouput: "typo" })]],
    [422, "tone:llm_judge:a", () => [aCase(1, {}, { verdicts: [{ evaluator: "tone:llm_judge:a", verdict: "pass" }] })]],
  ])("answers %i and names %s", async (status, words, cases) => {
    const { path } = await newTask(owner);
    const answer = await owner.try.post(`${path}/cases`, { cases: cases() });
    expect([answer.status, answer.error.message]).toEqual([status, expect.stringContaining(words)]);
    expect((await owner.get(path)).caseCount).toBe(0);
  });

  test("accepts JSON at the depth limit", async () => {
    const { path } = await newTask(owner);
    expect((await owner.post(`${path}/cases`, { cases: [aCase(1, {}, { input: nested(64) })] })).created).toBe(1);
  });

  test("the same batch from several senders at once is stored once", async () => {
    const { path } = await newTask(owner);
    const cases = Array.from({ length: 50 }, (_, id) => aCase(id, { a: "pass" }));
    const answers = await Promise.all([1, 2, 3, 4].map(() => owner.post(`${path}/cases`, { cases })));
    expect(answers.map(({ created }) => created).sort()).toEqual([0, 0, 0, 50]);
  });
});

describe("verdicts", () => {
  async function taskWithCase() {
    const task = await newTask(owner, { judges: ["a", "b"] });
    await owner.post(`${task.path}/cases`, { cases: [aCase(1)] });
    return { ...task, send: (...verdicts) => owner.try.post(`${task.path}/verdicts`, { verdicts }) };
  }

  test("every attempt is kept, and the first that is not an error counts", async () => {
    const { path, send } = await taskWithCase();
    await send(verdict("1", "error"));
    await send(verdict("1", "pass", { attempt: 3 }), verdict("1", "fail", { attempt: 2 }));
    const { verdicts } = await owner.get(`${path}/cases/1`);
    expect(verdicts.map((it) => [it.verdict, it.counted])).toEqual([
      ["error", false],
      ["fail", true],
      ["pass", false],
    ]);
  });

  test("refuses a changed verdict, a gap in attempts, a changed judge and a wrong subject", async () => {
    const { send } = await taskWithCase();
    await send(verdict("1", "fail", { configDigest: "one" }));
    const code = async (...args) => (await send(verdict("1", ...args))).error.code;
    expect(await code("pass")).toBe("verdict_conflict");
    expect(await code("pass", { attempt: 3 })).toBe("attempt_out_of_order");
    expect(await code("pass", { attempt: 2, configDigest: "two" })).toBe("config_changed");
    expect(await code("pass", { attempt: 2, subjectDigest: "0".repeat(64) })).toBe("digest_mismatch");
  });

  test("each key writes only what is its own", async () => {
    const { path } = await taskWithCase();
    const [worker, pipeline] = [await app.key("worker"), await app.key("pipeline")];
    const evaluator = await app.key("evaluator", { evaluators: [judgeKey("a")] });
    const send = async (key, name) =>
      (await key.try.post(`${path}/verdicts`, { verdicts: [verdict("1", "pass", { evaluator: name })] })).status;
    expect((await worker.try.post(`${path}/cases`, { cases: [aCase(2, { a: "pass" })] })).status).toBe(403);
    expect(await send(evaluator, judgeKey("b"))).toBe(403);
    expect(await send(pipeline, "quality:human:1")).toBe(403);
    expect(await send(evaluator, judgeKey("a"))).toBe(200);
  });
});

test("the database itself refuses to change evidence", async () => {
  const { name, path } = await newTask(owner);
  await owner.post(`${path}/cases`, { cases: [aCase(1, { a: "pass" })] });
  await putLabels(app, owner, name, { 1: "fail" });
  expect((await owner.get(`${path}/cases/1`)).gold).toMatchObject([{ property: "quality", verdict: "fail" }]);
  const changes = [
    "UPDATE cases SET class = 'x'",
    "UPDATE verdicts SET verdict = 'fail'",
    "UPDATE labels SET verdict = 'pass'",
    "UPDATE case_texts SET input = '1'",
  ];
  const removals = ["cases", "verdicts", "labels", "ledger_entries", "declarations"].flatMap((table) => [
    `DELETE FROM ${table}`,
    `TRUNCATE ${table} CASCADE`,
  ]);
  for (const sql of [...changes, ...removals])
    await expect(app.db.execute(Prisma.raw(sql)), sql).rejects.toThrow(/append-only/);
});

test("a pipeline key declares a new advisory version by sending its verdicts, unless the batch is refused", async () => {
  const { path } = await newTask(owner);
  const [pipeline, judge] = [await app.key("pipeline"), await app.key("evaluator", { evaluators: [judgeKey("c")] })];
  const send = (cases) => pipeline.try.post(`${path}/cases`, { cases });
  expect((await send([aCase(1, { b: "pass" }, { occurredAt: "2999-01-01" })])).status).toBe(422);
  expect((await owner.get(path)).version).toBe(1);

  await Promise.all([1, 2, 3].map((id) => pipeline.post(`${path}/cases`, { cases: [aCase(id, { b: "fail" })] })));
  const { version, evaluators } = await owner.get(path);
  expect([version, evaluators.at(-1)]).toMatchObject([2, { key: judgeKey("b"), authority: "advisory" }]);
  expect((await owner.get(`${path}/cases/3`)).verdicts).toMatchObject([{ evaluator: judgeKey("b"), verdict: "fail" }]);

  const as = (caller, evaluator) =>
    caller.try.post(`${path}/verdicts`, { verdicts: [verdict("1", "pass", { evaluator })] });
  for (const key of ["quality:human:2", "quality:deterministic:1", "qualty:llm_judge:b", "quality:llm_judge:"]) {
    expect((await as(pipeline, key)).error.code, key).toBe("unknown_evaluator");
  }
  expect((await as(judge, judgeKey("c"))).error.code).toBe("unknown_evaluator");
  expect((await owner.get(path)).version).toBe(2);
});

test("a score alone is read by the pass line that an import gave its judge", async () => {
  const { name, path } = await newTask(owner);
  const column = (version, line) => ({ column: "score", technique: "llm_judge", version, ...line });
  const load = (id, verdicts) =>
    importFile(app, owner, { task: name, id: "id", input: "q", output: "a", verdicts }, `id,q,a,score\n${id},q,a,4\n`);
  await load("old", [column("good", { passAt: 3, scale: [1, 5] }), column("toxic", { failAt: 3 })]);
  const scored = (id, version, score) => aCase(id, {}, { verdicts: [{ evaluator: judgeKey(version), score }] });
  const cases = [scored(1, "good", 3), scored(2, "good", 2.9), scored(3, "toxic", 3), scored(4, "toxic", 0)];
  await owner.post(`${path}/cases`, { cases });
  const stored = await Promise.all(cases.map(({ id }) => owner.get(`${path}/cases/${id}`)));
  expect(stored.map(({ verdicts }) => verdicts[0].verdict)).toEqual(["pass", "fail", "fail", "pass"]);
  const again = { verdicts: [{ case: "2", evaluator: judgeKey("good"), score: 2.9 }] };
  expect(await owner.post(`${path}/verdicts`, again)).toEqual({ created: 0, unchanged: 1 });

  const refusal = async (...given) =>
    (await owner.try.post(`${path}/cases`, { cases: [scored(5, ...given)] })).error.message;
  expect(await refusal("good", -1)).toContain("/cases/0/verdicts/0/verdict: -1 is outside the scale");
  expect(await refusal("a", 1)).toContain("has no pass line");
  expect(await refusal("good", null)).toContain("Give a verdict or a score");
  await load("newer", [column("good", { passAt: 4 })]);
  expect(await refusal("good", 3)).toContain("different pass lines");
});
