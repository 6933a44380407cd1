import { stringifyJson } from "@/lib/common/json";
import { forbidden, quote } from "@/lib/common/problem";
import { reaches } from "@/lib/rules/permissions";
import type { Mapping } from "@/lib/schemas/import";
import { demand, operation } from "@/lib/server/core/access/operation";
import { loadTask, refuseIfArchived } from "@/lib/server/core/tasks/find-task";
import { checkHoldoutShare } from "./keep-test-set";
import { queueImport } from "./run-import";
import { storeUpload, type IncomingFile } from "./upload";

/** Takes the file, and leaves the checking and the writing to a job. */
export const startImport = operation(
  "imports.run",
  async (context, { mapping, file }: { mapping: Mapping; file: IncomingFile }) => {
    const { db, actor, now } = context;
    if (!reaches(actor, mapping.task)) throw forbidden(`You are limited to tasks other than ${quote(mapping.task)}.`);
    const task = await loadTask(db, mapping.task);
    if (task) refuseIfArchived(task);
    // Labels and an attestation are both an owner's word.
    if (mapping.labels?.length || mapping.verdicts?.some(({ unseen }) => unseen)) demand(actor, "imports.labels");
    if (mapping.holdoutShare) demand(actor, "imports.labels");
    if (task) checkHoldoutShare(task, mapping);
    const { id, name, size, sha256, compressed } = await storeUpload(context, file);
    await db.transaction(async (tx) => {
      const data = {
        id,
        task: mapping.task,
        fileName: name,
        fileBytes: size,
        sha256,
        compressed,
        actor,
        createdAt: now,
      };
      await tx.orm.import.createMany({ data: { ...data, mapping: stringifyJson(mapping) } });
      await queueImport(tx, id);
    });
    return { id };
  },
);
