import { expect, test, vi } from "vitest";
import { restoreBackup } from "@/lib/server/features/backup/restore-backup";
import { openDatabase } from "@/lib/server/platform/db";
import { testConsole } from "@/test/console";
import { unusedPlace } from "@/test/database";
import { settleUpgradedGold } from "./settle-upgraded-gold";

// Cases as 0.1.0 stored them, added to its backup's task_4, in which entry 99 voided one person's labels.
const STORED = vi.hoisted(
  () => `
  CREATE TEMP TABLE seed (n int, name text, gold text, open bool);
  INSERT INTO seed VALUES (1, 'skipped', NULL, true), (2, 'unjudged', 'cannot-judge', false),
    (3, 'imported', 'cannot-judge', NULL), (4, 'failed', 'fail', false), (5, 'revived', 'fail', false),
    (6, 'corrected', NULL, true), (7, 'overwritten', NULL, NULL), (8, 'picked', 'pass', NULL);
  CREATE TEMP TABLE model AS SELECT * FROM labels WHERE id = (SELECT min(label_id) FROM label_voids WHERE ledger_seq = 99);
  INSERT INTO cases SELECT (jsonb_populate_record(c, jsonb_build_object('id', 9000 + n, 'external_id', name))).*
    FROM seed, cases c WHERE c.id = (SELECT case_id FROM model);
  INSERT INTO case_texts SELECT (jsonb_populate_record(t, jsonb_build_object('case_id', 9000 + n))).*
    FROM seed, case_texts t WHERE t.case_id = (SELECT case_id FROM model);
  INSERT INTO queue_items (case_id, property, task_id, needed, open, sample_id)
    SELECT 9000 + n, property, task_id, 1, open, 1 FROM seed, model WHERE open IS NOT NULL;
  INSERT INTO gold SELECT 9000 + n, property, task_id, gold, 1, false, true, created_at,
    CASE WHEN open IS NULL THEN 'file' END, created_at FROM seed, model WHERE gold IS NOT NULL;
  INSERT INTO assignments (user_id, task_id, case_id, properties, state, urgent, label_ids, expires_at)
    SELECT user_id, task_id, 9001, ARRAY[property], 'skipped', false, '{}', created_at FROM model;
  INSERT INTO labels SELECT (jsonb_populate_record(NULL::labels, to_jsonb(model) || jsonb_build_object('id', 9000 + given.id,
      'case_id', 9000 + n, 'rater', coalesce(voice, model.rater), 'verdict', said, 'adjudication', ruling,
      'supersedes_id', 9000 + replaces, 'import_id', file))).*
    FROM model, (VALUES (1, 2, NULL, 'cannot-judge', false, NULL::int, NULL), (2, 3, 'column:a', 'cannot-judge', false, NULL, 'file'),
      (3, 4, NULL, 'fail', false, NULL, NULL),
      (4, 5, NULL, 'pass', false, NULL, NULL), (5, 5, 'user:owner', 'fail', true, NULL, NULL), (6, 5, 'user:later', 'pass', false, NULL, NULL),
      (7, 6, NULL, 'pass', false, NULL, NULL), (8, 6, NULL, 'fail', false, 7, NULL),
      (9, 7, 'column:a', 'pass', false, NULL, 'file'), (10, 7, 'column:a', 'fail', false, 9, 'random file'),
      (11, 8, 'column:a', 'pass', false, NULL, 'random file'), (12, 8, 'column:a', 'pass', false, NULL, 'file')
    ) AS given(id, n, voice, said, ruling, replaces, file);
  INSERT INTO label_voids VALUES (9004, 99), (9008, 99), (9010, 98), (9011, 98);
  INSERT INTO imports (id, task, status, file_name, file_bytes, sha256, mapping, actor, created_at)
    VALUES ('random file', 'task_4', 'done', 'labels.csv', 1, '', '{"selection":"random"}', '{}', now());
  INSERT INTO draws SELECT min(s.id), 9008, 0, 0, false, 1 FROM samples s, model WHERE s.task_id = model.task_id;`,
);

vi.mock("@/lib/server/platform/db/migrate", async (original) => {
  const actual = await original();
  async function migrate(pool, migrations) {
    const { rowCount } = await pool.query("SELECT FROM _prisma_migrations");
    if (rowCount < migrations.length) await pool.query(STORED);
    return actual.migrate(pool, migrations);
  }
  return { ...actual, migrate };
});

const app = testConsole(async () => {
  const { location, remove } = await unusedPlace();
  await restoreBackup(location, "test/fixtures/0.1.0/motions/backup.gz");
  const database = await openDatabase(location);
  return { ...database, close: () => database.close().then(remove) };
});

test("gold that 0.1.0 stored is settled by today's rule as the server starts", async () => {
  const isDrawn = () => app.db.orm.draw.count({ where: { caseId: 9008 } });
  expect(await isDrawn()).toBe(1);
  await settleUpgradedGold(app.context());
  const owner = await app.person("owner");
  const expected = {
    skipped: [{ verdict: "disputed" }],
    unjudged: [{ verdict: "disputed" }],
    imported: [{ verdict: "ambiguous" }],
    failed: [{ verdict: "fail", unconfirmed: true }],
    revived: [{ verdict: "pass" }],
    corrected: [],
    overwritten: [{ verdict: "pass" }],
    picked: [{ verdict: "pass" }],
  };
  for (const [id, gold] of Object.entries(expected))
    expect((await owner.get(`/tasks/task_4/cases/${id}`)).gold, id).toMatchObject(gold);
  const followUps = await app.db.orm.queueItem.findMany({
    where: { caseId: { gt: 9000 }, open: true, followUp: true },
  });
  expect(followUps.map(({ caseId }) => caseId).sort()).toEqual([9001, 9002, 9004]);
  expect([await isDrawn(), await app.db.orm.unsettledGold.count()]).toEqual([0, 0]);
});
