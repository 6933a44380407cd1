import { expect, test } from "vitest";
import { restoreBackup } from "@/lib/server/features/backup/restore-backup";
import { openDatabase } from "@/lib/server/platform/db";
import { testConsole } from "./console";
import { unusedPlace } from "./database";

const app = testConsole(async () => {
  const { location, remove } = await unusedPlace();
  await restoreBackup(location, "test/fixtures/0.1.0/backup.gz");
  const database = await openDatabase(location);
  return { ...database, close: () => database.close().then(remove) };
});

test("a note that 0.1.0 stored in a rubric is still shown and verified, and can be erased", async () => {
  const admin = await app.person("admin");
  const [{ task, id, note }] = await app.db.query`
    SELECT t.name AS task, c.external_id AS id, n.note FROM example_note_texts n
    JOIN cases c ON c.id = n.case_id JOIN tasks t ON t.id = c.task_id WHERE n.note LIKE 'The reply reads well%'`;
  const state = async () => [
    JSON.stringify(await admin.get(`/tasks/${task}/rubrics`)).includes(note),
    (await admin.get("/ledger/verify")).faults,
  ];
  expect(await state()).toEqual([true, []]);
  await admin.post(`/tasks/${task}/erasures`, { cases: [id], reason: "Asked for" });
  expect(await state()).toEqual([false, []]);
  expect(JSON.stringify(await app.db.orm.rubric.findMany())).not.toContain(note);
});
