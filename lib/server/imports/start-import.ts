import type { Tx } from "@/lib/db";
import { stringifyJson } from "@/lib/json";
import { forbidden, quote } from "@/lib/problem";
import { reaches } from "@/lib/rules/permissions";
import type { Mapping } from "@/lib/schemas/import";
import { enqueue } from "../jobs/enqueue";
import { demand, operation } from "../operation";
import { storeUpload, type IncomingFile } from "./upload";

export const queueImport = (db: Tx, id: string, startAfter?: Date) =>
  enqueue(db, "run-import", { id }, { singletonKey: id, startAfter });

/** Takes the file, and leaves the checking and the writing to a job. */
export const startImport = operation(
  "imports.run",
  async (context, { mapping, file }: { mapping: Mapping; file: IncomingFile }) => {
    const { db, actor, now } = context;
    if (!reaches(actor, mapping.task)) throw forbidden(`You are limited to tasks other than ${quote(mapping.task)}.`);
    if (mapping.labels?.length) demand(actor, "imports.labels");
    const { id, name, size, sha256 } = await storeUpload(context, file);
    await db.$transaction(async (tx) => {
      const data = { id, task: mapping.task, fileName: name, fileBytes: size, sha256, actor, createdAt: now };
      await tx.import.createMany({ data: { ...data, mapping: stringifyJson(mapping) } });
      await queueImport(tx, id);
    });
    return { id };
  },
);
