import { mkdirSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { motionStatusSchema } from "@/lib/schemas/motion";
import { motionKindSchema } from "@/lib/schemas/motion-kind";
import { writeBackup } from "@/lib/server/features/backup/write-backup";
import { openDatabase } from "@/lib/server/platform/db";
import { testConsole } from "./console";
import { testPlace } from "./database";
import { decideEveryKind } from "./every-motion";
import { bundleFaults } from "./governance";
import { standingOf } from "./workload";

/** Set by `npm run fixtures`, which keeps this history for later versions to verify. */
const folder = process.env.FIXTURE_FOLDER;

const app = testConsole(async () => {
  const { location, remove } = await testPlace();
  const database = await openDatabase(location);
  async function close() {
    await database.close();
    if (folder) await writeBackup(location, `${folder}/backup.gz`, app.now);
    await remove();
  }
  return { ...database, close };
});

test("a history with every kind and outcome of motion verifies", async () => {
  await decideEveryKind(app);
  const motions = await app.db.orm.motion.findMany();
  const approved = motions.filter(({ status }) => status === "approved");
  expect(new Set(approved.map(({ kind }) => kind))).toEqual(new Set(motionKindSchema.options));
  expect(new Set(motions.map(({ status }) => status))).toEqual(new Set(motionStatusSchema.options));
  const auditor = await app.person("auditor");
  expect((await auditor.get("/ledger/verify")).faults).toEqual([]);
  expect(await bundleFaults(auditor)).toEqual([]);

  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/standing.json`, `${JSON.stringify({ at: app.now, ...(await standingOf(auditor)) })}\n`);
  writeFileSync(`${folder}/bundle.jsonl.gz`, gzipSync(await auditor.get("/ledger/bundle")));
});
