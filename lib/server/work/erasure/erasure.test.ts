import { beforeAll, expect, test } from "vitest";
import { loadTask } from "@/lib/server/core/tasks/find-task";
import { storedCases } from "@/lib/server/evidence/cases/stored-cases";
import { writeLabels } from "@/lib/server/evidence/gold/write-labels";
import { aCase, judgeKey, newTask } from "@/test/builders";
import { testConsole } from "@/test/console";
import { runQueuedJobs } from "@/test/run-queued-jobs";
import { textTables } from "./delete-text";
import { expireText } from "./expire-text";

const app = testConsole();
let admin, owner;
beforeAll(async () => {
  [admin, owner] = [await app.person("admin"), await app.person("owner")];
});

const reason = "Asked for by the customer";
const runHourly = () => expireText.run({ db: app.db, now: app.now, signal: new AbortController().signal });
const eventsOf = async (task) =>
  (await app.db.orm.ledgerEntry.findMany({ where: { task }, orderBy: { seq: "asc" } })).map(
    ({ body }) => JSON.parse(body).event,
  );

const privateCase = (id, word) => ({
  ...aCase(id),
  ...Object.fromEntries(["input", "output", "reference", "metadata", "intent"].map((field) => [field, word])),
  evidence: { items: [{ ref: "log", content: word }] },
  verdicts: [{ evaluator: judgeKey(), verdict: "fail", reason: word }],
});

async function label(taskName, id, word) {
  const task = await loadTask(app.db, taskName);
  const caseId = (await storedCases(app.db, task.id, [id])).get(id).id;
  const given = { caseId, userId: owner.id, rater: `user:${owner.id}`, sighted: true, verdict: "fail", reason: word };
  await app.db.transaction((tx) => writeLabels(tx, task, "quality", [given], app.now));
}

/** The tables in which a word appears, in any column. */
async function tablesHolding(word) {
  const { pool } = app.database;
  const tables = await pool.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1");
  const found = [];
  for (const { tablename } of tables.rows) {
    if ((await pool.query(`SELECT FROM "${tablename}" t WHERE t::text ~ $1`, [word])).rowCount) found.push(tablename);
  }
  return found;
}

test("every table of text is tied to a case", async () => {
  expect((await textTables(app.db)).filter(({ key }) => !key)).toEqual([]);
});

test("erasing a case removes its text everywhere, and nothing else", async () => {
  const { name, path } = await newTask(owner);
  const cases = [privateCase("gone", "zebra"), privateCase("kept", "okapi")];
  await owner.post(`${path}/cases`, { cases });
  await label(name, "gone", "zebra");
  await label(name, "kept", "okapi");
  const before = await owner.get(`${path}/cases/gone`);

  expect(await admin.post(`${path}/erasures`, { cases: ["gone"], reason })).toEqual({ erased: 1, alreadyErased: 0 });

  expect(await tablesHolding("zebra")).toEqual([]);
  expect(await tablesHolding("okapi")).toEqual(["case_texts", "label_texts", "verdict_texts"]);
  expect(await owner.get(`${path}/cases/gone`)).toMatchObject({
    erased: true,
    input: null,
    subjectDigest: before.subjectDigest,
    verdicts: [{ verdict: "fail", reason: null }],
    gold: [{ verdict: "fail" }],
  });
  expect((await owner.get(path)).caseCount).toBe(2);

  // Sending it again is still recognised, and does not bring the text back.
  expect(await owner.post(`${path}/cases`, { cases })).toMatchObject({ created: 0, unchanged: 2 });
  expect(await tablesHolding("zebra")).toEqual([]);
  expect(await admin.post(`${path}/erasures`, { cases: ["gone"], reason })).toEqual({ erased: 0, alreadyErased: 1 });
  expect((await eventsOf(name)).slice(1)).toEqual([{ type: "text.erased", cases: ["gone"], reason }]);
});

test("one unknown id erases nothing", async () => {
  const { path } = await newTask(owner);
  await owner.post(`${path}/cases`, { cases: [aCase("here")] });
  const { status, error } = await admin.try.post(`${path}/erasures`, { cases: ["here", "typo"], reason });
  expect([status, error.details]).toEqual([422, { cases: ["typo"] }]);
  expect((await owner.get(`${path}/cases/here`)).erased).toBe(false);
});

test("reasons that arrive after an erasure go within the hour", async () => {
  const { name, path } = await newTask(owner);
  await owner.post(`${path}/cases`, { cases: [aCase("late")] });
  await admin.post(`${path}/erasures`, { cases: ["late"], reason });
  await owner.post(`${path}/verdicts`, {
    verdicts: [{ case: "late", evaluator: judgeKey(), verdict: "pass", reason: "tapir" }],
  });
  await label(name, "late", "tapir");
  await runHourly();
  expect(await tablesHolding("tapir")).toEqual([]);
  expect(await tablesHolding("okapi")).toHaveLength(3);
});

test("text expires by the day that it arrived, in its own task only, until the limit is lifted", async () => {
  const [limited, other] = [await newTask(owner), await newTask(owner)];
  const erased = async ({ path }, id) => (await owner.get(`${path}/cases/${id}`)).erased;
  for (const { path } of [limited, other]) await owner.post(`${path}/cases`, { cases: [aCase("old")] });
  app.advance(31);
  await owner.post(`${limited.path}/cases`, {
    cases: [aCase("new", {}, { occurredAt: app.daysAgo(400).toISOString() })],
  });

  await admin.put(`${limited.path}/retention`, { days: 30, reason });
  await runQueuedJobs(app.db, app.now);
  expect([await erased(limited, "old"), await erased(limited, "new"), await erased(other, "old")]).toEqual([
    true,
    false,
    false,
  ]);
  expect((await owner.get("/retention")).retention).toContainEqual({ task: limited.name, days: 30 });

  app.advance(30);
  await runHourly();
  expect(await erased(limited, "new")).toBe(true);

  await owner.post(`${limited.path}/cases`, { cases: [aCase("last")] });
  await admin.put(`${limited.path}/retention`, { days: null, reason });
  app.advance(100);
  await runHourly();
  expect(await erased(limited, "last")).toBe(false);
  expect((await eventsOf(limited.name)).slice(1)).toMatchObject([
    { type: "retention.set", days: 30 },
    { type: "text.expired", count: 1 },
    { type: "text.expired", count: 1 },
    { type: "retention.set", days: null },
  ]);
});
