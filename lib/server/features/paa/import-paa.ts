import { groupBy } from "@/lib/common/collections";
import { digestOf } from "@/lib/common/digest";
import { canonicalJson } from "@/lib/common/json";
import { conflict, quote } from "@/lib/common/problem";
import { recordFaults } from "@/lib/rules/paa/record-faults";
import { refuse } from "@/lib/schemas/faults";
import {
  isOperating,
  operatingRecordSchema,
  type PaaImport,
  type PaaImported,
  type PaaRecord,
} from "@/lib/schemas/paa";
import { demand } from "@/lib/server/core/access/operation";
import { record } from "@/lib/server/core/ledger/record";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { writeLabels } from "@/lib/server/evidence/gold/write-labels";
import { refuseBatch } from "@/lib/server/evidence/ingest/batch-faults";
import { planBatch, writeBatch } from "@/lib/server/evidence/ingest/write-batch";
import type { Tx } from "@/lib/server/platform/db";
import { lockIngest } from "@/lib/server/platform/db/locks";
import { answeringOwner, newLabels } from "@/lib/server/work/imports/write-entries";
import { declarationsOf } from "./read-judgements";
import { translateRecords } from "./translate-records";

/** Takes in evidence and operating records, all or none. One that was imported before changes nothing. */
export const importPaa = taskOperation("imports.run", async (context, { records, ...words }: PaaImport) => {
  const { db, task, actor, now } = context;
  if (records.some((it) => !isOperating(it) && it.evaluator.technique === "human")) demand(actor, "imports.labels");
  const declarations = await declarationsOf(db, task);
  const faults = records.flatMap((it, at) =>
    [...recordFaults(it, declarations)].map((fault) => ({ ...fault, path: `/records/${at}${fault.path}` })),
  );
  if (faults.length) throw refuse("invalid_record", faults);

  return db.transaction(async (tx): Promise<PaaImported> => {
    await lockIngest(tx, task.name);
    const news = await newRecords(tx, task, records);
    const evidence = news.flatMap(({ given, path }) => (isOperating(given) ? [] : { given, path }));
    const { batch, labels, recordOf } = await translateRecords(tx, task, evidence, words);
    const { faults } = await planBatch(tx, task, batch, now);
    if (faults.length) throw refuseBatch(faults.map((it) => ({ ...it, path: recordOf(it.path) })));
    const { known, cases, verdicts } = await writeBatch(tx, task, batch, now);

    const sha256 = digestOf(news.map(({ row }) => row.digest));
    const author = { userId: answeringOwner(actor), sighted: false, importId: `paa-${sha256.slice(0, 16)}` };
    let labelled = 0;
    for (const [property, given] of groupBy(labels, (it) => it.property)) {
      const placed = given.map((it) => ({ ...it, caseId: it.caseId ?? known.get(it.case)!.id }));
      const changed = (await newLabels(tx, property, placed)).map((it) => ({ ...it, ...author }));
      labelled += (await writeLabels(tx, task, property, changed, now)).length;
    }
    const operating = news.length - evidence.length;
    const counts = { cases: cases.created, verdicts: verdicts.created, labels: labelled, operating };
    if (news.length) {
      await tx.orm.paaRecord.createMany({ data: news.map(({ row }) => row) });
      const event = { type: "paa.imported", import: author.importId, sha256, records: news.length, ...counts } as const;
      await record(tx, context, task.name, event);
    }
    return { records: { created: news.length, unchanged: records.length - news.length }, ...counts };
  });
});

async function newRecords(tx: Tx, task: Task, records: PaaRecord[]) {
  const stored = await tx.orm.paaRecord.findMany({
    where: {
      taskId: task.id,
      kind: { in: ["evidence", "operating"] },
      recordId: { in: records.map((it) => it.record_id) },
    },
    select: { kind: true, recordId: true, digest: true },
  });
  const digests = new Map(stored.map(({ kind, recordId, digest }) => [`${kind} ${recordId}`, digest]));
  return records.flatMap((given, at) => {
    const [kind, body] = isOperating(given) ? ["operating", canonicalJson(given)] : ["evidence", null];
    const { record_id: recordId, subject } = given;
    const row = { taskId: task.id, kind, recordId, subjectId: subject.id, digest: digestOf(given), body };
    const earlier = digests.get(`${kind} ${recordId}`);
    if (earlier && earlier !== row.digest) {
      const message = `/records/${at}: The record ${quote(recordId)} already came with other content. Nothing was stored.`;
      throw conflict("record_conflict", message);
    }
    digests.set(`${kind} ${recordId}`, row.digest);
    return earlier ? [] : { given, path: `/records/${at}`, row };
  });
}

/** The operating records that were imported about a case or a run. */
export const listOperatingRecords = taskOperation("read", async ({ db, task }, { id }: { id: string }) => {
  const rows = await db.orm.paaRecord.findMany({
    where: { taskId: task.id, kind: "operating", subjectId: id },
    orderBy: { recordId: "asc" },
    take: 500,
  });
  return { records: rows.map(({ body }) => operatingRecordSchema.parse(JSON.parse(body!))) };
});
