import { describe, expect, test } from "vitest";
import { groupCalls } from "@/lib/server/platform/db/group-calls";
import { withPriority } from "@/lib/server/platform/db/priority";
import { aCase, judgeKey, queuedCases } from "@/test/builders";
import { testConsole } from "@/test/console";
import { testServerUrl } from "@/test/database";
import { governedTask, taskAtHotl } from "@/test/governance";
import { range } from "@/test/workload";

const app = testConsole();

const codes = (answers) => answers.map(({ status, error, body }) => error?.code ?? body.decision ?? status);
/** How many transactions wrote a task's rows of this table. */
const commitsOf = async (table, task) =>
  (
    await app.db.queryText(
      `SELECT DISTINCT t.xmin::text FROM ${table} t WHERE task_id = (SELECT id FROM tasks WHERE name = $1)`,
      task.name,
    )
  ).length;

describe("group commit", () => {
  test("one bad case among 64 concurrent ones fails alone, and the rest share commits", async () => {
    const task = await governedTask(app);
    const pipeline = await app.key("pipeline");
    const send = (n) => {
      const sent = aCase(n, n === 41 ? { unknown: "pass" } : { a: "pass" });
      if (n === 41) sent.verdicts[0].evaluator = "tone:llm_judge:none";
      return pipeline.try.post(`${task.path}/cases`, { cases: [sent] });
    };
    const answers = await Promise.all(range(0, 64).map(send));
    const [bad] = answers.splice(41, 1);
    expect(bad.error).toMatchObject({ code: "unknown_evaluator", details: [{ path: "/cases/0/verdicts/0" }] });
    const stored = { created: 1, unchanged: 0, verdicts: { created: 1, unchanged: 0 } };
    expect(answers.map(({ body }) => body)).toEqual(Array(63).fill(stored));
    expect((await task.read()).caseCount).toBe(63);
    expect((await task.owner.get(`${task.path}/traffic?by=class`)).rows).toMatchObject([{ pass: 63 }]);
    expect((await task.owner.try.get(`${task.path}/cases/41`)).status).toBe(404);
    expect(await commitsOf("cases", task)).toBeLessThan(20);
  });

  test("of requests with one case id, one creates it, its twins change nothing, and another text conflicts", async () => {
    const task = await governedTask(app);
    const pipeline = await app.key("pipeline");
    const send = (cases) => pipeline.try.post(`${task.path}/cases`, { cases });
    const twins = await Promise.all(range(0, 5).map((n) => send([aCase("same", { a: "pass" }), aCase(`own ${n}`)])));
    expect(twins.map(({ body }) => [body.created, body.unchanged, body.verdicts.created]).sort()).toEqual([
      ...Array(4).fill([1, 1, 0]),
      [2, 0, 1],
    ]);
    const rivals = await Promise.all(
      ["x", "y"].map((output) => send([aCase(`with ${output}`), aCase("contested", {}, { output })])),
    );
    expect(codes(rivals).sort()).toEqual([200, "case_conflict"]);
    expect(rivals.find(({ error }) => error).error.details).toMatchObject([{ path: "/cases/1" }]);
    expect((await task.read()).caseCount).toBe(8);
  });

  test("concurrent verdicts keep their own counts, conflicts and pins", async () => {
    const task = await governedTask(app);
    await task.owner.post(`${task.path}/cases`, { cases: range(0, 4).map((n) => aCase(n)) });
    const judge = await app.key("evaluator", { evaluators: [judgeKey()] });
    const send = (id, verdict, more = {}) =>
      judge.try.post(`${task.path}/verdicts`, { verdicts: [{ case: id, evaluator: judgeKey(), verdict, ...more }] });
    const [same, rivals, pins] = await Promise.all([
      Promise.all([send("0", "pass"), send("0", "pass")]),
      Promise.all([send("1", "pass"), send("1", "fail")]),
      Promise.all([send("2", "pass", { configDigest: "one" }), send("3", "pass", { configDigest: "two" })]),
    ]);
    expect(same.map(({ body }) => body.created).sort()).toEqual([0, 1]);
    expect(codes(rivals).sort()).toEqual([200, "verdict_conflict"]);
    expect(codes(pins).sort()).toEqual([200, "config_changed"]);
  });

  test("each Idempotency-Key in a group acts once", async () => {
    const task = await governedTask(app);
    const worker = await app.key("worker");
    const send = (n) => worker.try.post(`${task.path}/cases`, { cases: [aCase(n)] }, { "idempotency-key": `k${n}` });
    const answers = await Promise.all(range(0, 24).map((n) => send(n % 8)));
    expect(answers.map(({ body }) => body.created)).toEqual(Array(24).fill(1));
    expect(answers.filter(({ headers }) => headers.has("idempotent-replayed"))).toHaveLength(16);
    expect((await task.read()).caseCount).toBe(8);
  });

  test("a call that the database refuses fails alone, and no call joins a group that has begun", async () => {
    const groups = [];
    let late;
    const divide = groupCalls({
      async run(db, divisors) {
        if (groups.push(divisors) === 1) late = divide(db, 6);
        return (await db.query`SELECT 12 / d AS n FROM unnest(${divisors}::int[]) d`).map(({ n }) => n);
      },
    });
    const results = await Promise.all([1, 2, 0, 4].map((it) => divide(app.db, it).catch(({ message }) => message)));
    expect([...results, await late]).toEqual([12, 6, "division by zero", 3, 2]);
    expect(groups).toEqual([[1, 2, 0, 4], [1, 2], [0, 4], [0], [4], [6]]);
  });
});

describe("storing a case and asking the gate in one call", () => {
  test("64 at once each get their own answer, recorded once, with a hold where one is due", async () => {
    const task = await taskAtHotl(app);
    const pipeline = await app.key("pipeline");
    const kinds = [{ a: "pass" }, { a: "fail" }, {}];
    const ask = (n) => pipeline.try.post(`${task.path}/gate`, { case: aCase(`live ${n}`, kinds[n % 3]) });
    const numbers = [...range(0, 60), 0, 1, 2, 2];
    expect(codes(await Promise.all(numbers.map(ask)))).toEqual(numbers.map((n) => ["allow", "block", "hold"][n % 3]));
    for (const n of [0, 1, 2]) {
      expect((await task.owner.get(`${task.path}/cases/live ${n}/gate`)).answers).toHaveLength(1);
    }
    const held = range(0, 20).map((n) => `live ${3 * n + 2}`);
    expect((await queuedCases(app, task.name)).sort()).toEqual(held.sort());
    expect(await commitsOf("gate_answers", task)).toBeLessThan(20);
  });

  test("it refuses what either call would, and then stores nothing", async () => {
    const task = await governedTask(app);
    const worker = await app.key("worker");
    const ask = (sent, key = worker) => key.try.post(`${task.path}/gate`, { case: sent });
    const nested = (depth) => JSON.parse("[".repeat(depth) + "]".repeat(depth));
    expect(codes([await ask(aCase("kept", {}, { input: nested(64) }))])).toEqual(["hold"]);
    const refused = [
      await ask(aCase("kept", {}, { output: "other" })),
      await ask(aCase("self-judged", { a: "pass" })),
      await ask(aCase("deep", {}, { input: nested(65) })),
      await ask(aCase("by a judge"), await app.key("evaluator", { evaluators: [judgeKey()] })),
      await ask(aCase("elsewhere"), await app.key("worker", { tasks: ["another"] })),
    ];
    expect(codes(refused)).toEqual(["case_conflict", "forbidden", "too_deep", "forbidden", "not_found"]);
    expect(refused[0].error).toMatchObject({ message: /^\/case: /, details: [{ path: "/case" }] });
    expect((await ask(aCase("half \ud800"))).status).toBeLessThan(500);
    await task.owner.post(`${task.path}/archive`, { reason: "Over" });
    expect(codes([await ask(aCase("late"))])).toEqual(["task_archived"]);
    expect((await task.read()).caseCount).toBe(1);
  });
});

test.skipIf(testServerUrl)(
  "on the embedded database, live statements go ahead of those that waited longer",
  async () => {
    const order = [];
    const send = (name) => app.db.query`SELECT`.then(() => order.push(name));
    const sent = await app.db.transaction(async () => [
      send("bulk"),
      app.database.pool.query("SELECT").then(() => order.push("job")),
      withPriority("live", () => send("gate")),
    ]);
    await Promise.all(sent);
    expect(order).toEqual(["gate", "bulk", "job"]);
  },
);
