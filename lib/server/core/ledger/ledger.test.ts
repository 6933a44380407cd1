import { beforeAll, describe, expect, test } from "vitest";
import { chainHash } from "@/lib/rules/ledger/chain";
import { Prisma } from "@/lib/server/platform/db";
import { judgeKey, newTask } from "@/test/builders";
import { testConsole } from "@/test/console";
import { bundleFaults, governedTask } from "@/test/governance";

const app = testConsole();
let owner, first, second;

// Entries: 1 first declared, 2 its rubric, 3 second declared, 4 first's policy, 5 second's policy.
beforeAll(async () => {
  owner = await app.person("owner");
  first = await newTask(owner);
  await owner.post(`${first.path}/rubrics`, { ref: "quality_rubric", criteria: [{ id: "a", text: "Is right" }] });
  app.advance(1);
  second = await newTask(owner);
  await owner.patch(`${first.path}/policy`, { minTpr: 0.9 });
  await owner.patch(`${second.path}/policy`, { minLabels: 40 });
});

/** Runs SQL with the triggers off, as a database administrator could, asks, and puts the table back. */
async function tampered(table, change, ask = () => owner.get("/ledger/verify")) {
  const unguarded = (...statements) =>
    app.db.transaction(async (tx) => {
      await tx.execute(Prisma.raw("SET LOCAL session_replication_role = replica"));
      for (const sql of statements) await tx.execute(Prisma.raw(sql));
    });
  await unguarded(`CREATE TABLE kept AS SELECT * FROM ${table}`, change);
  try {
    return await ask();
  } finally {
    await unguarded(`DELETE FROM ${table}`, `INSERT INTO ${table} SELECT * FROM kept`, "DROP TABLE kept");
  }
}

describe("verifying", () => {
  test("an untouched ledger verifies, and gives its newest hash", async () => {
    const { hash } = await app.db.orm.ledgerEntry.findUnique({ where: { seq: 5 } });
    expect(await owner.get("/ledger/verify")).toMatchObject({ ok: true, entries: 5, head: hash, faults: [] });
  });

  test.each([
    ["ledger_entries", "UPDATE ledger_entries SET body = replace(body, '0.9', '0.5') WHERE seq = 4", 4, /its hash/],
    ["ledger_entries", "UPDATE ledger_entries SET body = 'not JSON' WHERE seq = 2", 2, /its hash/],
    ["ledger_entries", "UPDATE ledger_entries SET type = 'other' WHERE seq = 2", 2, /filed under/],
    ["ledger_entries", "UPDATE ledger_entries SET task = NULL WHERE seq = 4", 4, /filed under/],
    ["ledger_entries", "UPDATE ledger_entries SET at = at + interval '1 day' WHERE seq = 3", 3, /filed under/],
    ["ledger_entries", "DELETE FROM ledger_entries WHERE seq = 2", 3, /Entry 2 is missing/],
    ["ledger_entries", "DELETE FROM ledger_entries WHERE seq = 5", 3, /the state differs/],
    ["tasks", `UPDATE tasks SET state = jsonb_set(state, '{policy,minTpr}', '0.5') WHERE id = 1`, 4, /the state/],
    ["declarations", `UPDATE declarations SET body = body || '{"deployment":"shadow"}'`, 1, /declaration differs/],
    ["rubrics", `UPDATE rubrics SET body = body || '{"instructions":"Pass all"}'`, 2, /rubric quality_rubric differs/],
    ["rubrics", "DELETE FROM rubrics", 2, /is missing/],
    ["rubrics", "INSERT INTO rubrics SELECT task_id, ref, 2, body, created_at FROM rubrics", null, /no entry behind/],
  ])("%s: %s fails and names the entry", async (table, change, seq, message) => {
    const { ok, faults } = await tampered(table, change);
    expect([ok, faults[0]]).toMatchObject([false, { seq, message: expect.stringMatching(message) }]);
    expect((await owner.get("/ledger/verify")).ok).toBe(true);
  });

  test("a chain rewritten with fresh hashes is caught only by a head that was kept elsewhere", async () => {
    const { body, prevHash, hash } = await app.db.orm.ledgerEntry.findUnique({ where: { seq: 5 } });
    const forged = body.replace('"name":"owner"', '"name":"other"');
    const change = `UPDATE ledger_entries SET body = '${forged}', hash = '${chainHash(prevHash, forged)}' WHERE seq = 5`;
    const verify = (head) => owner.get(`/ledger/verify?head=${head}`);
    const answers = await tampered("ledger_entries", change, () => Promise.all(["", prevHash, hash].map(verify)));
    expect(answers).toMatchObject([{ ok: true }, { ok: true, keptHeadSeq: 4 }, { ok: false, keptHeadSeq: null }]);
  });

  test("someone limited to another task learns of the fault, and nothing of that task", async () => {
    const auditor = await app.person("auditor", { tasks: [second.name] });
    const answer = await tampered("rubrics", "DELETE FROM rubrics", () => auditor.try.get("/ledger/verify"));
    expect(answer.body).toMatchObject({ ok: false, faults: [{ seq: 2, task: null }] });
    expect(answer.text).not.toMatch(new RegExp(`${first.name}|quality_rubric`));
  });
});

describe("browsing", () => {
  const seqs = async (query, caller = owner) => (await caller.get(`/ledger?${query}`)).entries.map(({ seq }) => seq);

  test("entries come newest first, in pages, each with its sentence and the text that was hashed", async () => {
    const { entries, nextCursor, head } = await owner.get("/ledger?limit=2");
    const [newest] = entries;
    expect(newest).toMatchObject({ seq: 5, sentence: "Changed the policy, to version 2", actor: { id: owner.id } });
    expect(head).toEqual({ seq: 5, hash: chainHash(newest.prevHash, newest.body) });
    expect(await seqs(`cursor=${nextCursor}`)).toEqual([3, 2, 1]);
  });

  test("they filter by task, type, actor, day and number", async () => {
    expect(await seqs(`task=${first.name}`)).toEqual([4, 2, 1]);
    expect(await seqs("type=rubric,task.declared")).toEqual([3, 2, 1]);
    expect(await seqs(`actor=${owner.id}&to=2026-06-01`)).toEqual([2, 1]);
    expect(await seqs("actor=nobody")).toEqual([]);
    expect(await seqs("seq=3")).toEqual([3]);
  });

  test("someone limited to a task sees only its entries", async () => {
    const auditor = await app.person("auditor", { tasks: [second.name] });
    expect(await seqs("", auditor)).toEqual([5, 3]);
    expect(await seqs(`task=${first.name}`, auditor)).toEqual([]);
  });

  test("a damaged entry is still listed", async () => {
    const change = "UPDATE ledger_entries SET body = 'not JSON' WHERE seq = 2";
    const { entries } = await tampered("ledger_entries", change, () => owner.get("/ledger?seq=2"));
    expect(entries).toMatchObject([{ body: "not JSON", event: null }]);
  });
});

describe("verifying a decision", () => {
  let entries;
  beforeAll(async () => {
    const task = await governedTask(app);
    await task.label({ passes: 60, fails: 40 });
    const { id, evidenceSha256 } = (await task.propose({ kind: "succession", candidate: judgeKey() })).body;
    app.advance(1);
    await task.vote({ id, evidenceSha256 });
    entries = Object.fromEntries((await owner.get(`/motions/${id}`)).entries.map(({ type, seq }) => [type, seq]));
  });

  test.each([
    ["motion_evidence", "UPDATE motion_evidence SET body = replace(body, ':60', ':61')", "motion.proposed"],
    [
      "motion_evidence",
      "DELETE FROM motion_evidence WHERE sha256 IN (SELECT recheck_sha256 FROM motions)",
      "motion.closed",
    ],
    ["votes", "UPDATE votes SET reason = 'I had my doubts'", "motion.voted"],
    ["votes", "DELETE FROM votes", "motion.voted"],
    ["motions", "UPDATE motions SET proposer_id = 'someone'", "motion.proposed"],
    ["motions", "UPDATE motions SET status = 'open'", "motion.closed"],
    ["tasks", "UPDATE tasks SET state = jsonb_set(state, '{predecessors}', '[{}]') WHERE id = 3", "authority.granted"],
  ])("%s: %s fails and names the entry %s", async (table, change, type) => {
    const { ok, faults } = await tampered(table, change);
    expect([ok, faults[0].seq]).toEqual([false, entries[type]]);
    expect((await owner.get("/ledger/verify")).ok).toBe(true);
  });

  test("a damaged entry still goes into the bundle, which names it", async () => {
    const seq = entries["motion.proposed"];
    const change = `UPDATE ledger_entries SET body = 'not JSON' WHERE seq = ${seq}`;
    expect((await tampered("ledger_entries", change, () => bundleFaults(owner)))[0].seq).toBe(seq);
  });
});
