import { z } from "zod";
import { giveWay } from "@/lib/common/give-way";
import { readRecord } from "@/lib/rules/ledger/upgrade";
import { endsTask } from "@/lib/rules/mending";
import type { OpenContext } from "@/lib/server/core/access/operation";
import { loadTask } from "@/lib/server/core/tasks/find-task";
import type { Db, Tx } from "@/lib/server/platform/db";
import { lockIngest } from "@/lib/server/platform/db/locks";
import { defineJob, noPayload } from "@/lib/server/platform/jobs/define-job";
import { enqueue } from "@/lib/server/platform/jobs/enqueue";
import { deletionSteps } from "./delete-task";
import { loadDependents } from "./dependent-rows";
import { mergeSteps } from "./merge-classes";
import type { Steps } from "./steps";
import { undoSteps } from "./undo-import";

async function stepsOf(db: Db, seq: number, taskId: number): Promise<Steps> {
  const { event } = readRecord((await db.orm.ledgerEntry.findUniqueOrThrow({ where: { seq } })).body);
  if (endsTask(event)) return deletionSteps(await loadDependents(db));
  if (event.type === "import.undone") return undoSteps(db, taskId, event, await loadDependents(db));
  if (event.type === "classes.merged") return mergeSteps(event);
  throw new Error(`Entry ${seq} is no mending that takes steps.`);
}

/**
 * Carries out the rest of a recorded mending. Each step commits together with its place, so after a crash it goes on
 * from there, and two runs at once take turns.
 */
export async function finishMending({ db, now }: OpenContext, ledgerSeq: number, signal?: AbortSignal) {
  const where = { ledgerSeq };
  const mending = await db.orm.mending.findUnique({ where });
  const row = mending && (await db.orm.task.findUnique({ where: { id: mending.taskId }, select: { name: true } }));
  if (!row) return;
  const steps = await stepsOf(db, ledgerSeq, mending.taskId);

  async function takeStep(tx: Tx, name: string) {
    await lockIngest(tx, name);
    const place = await tx.orm.mending.findUnique({ where });
    if (!place) return false;
    await tx.execute`SELECT set_config('touchstone.mending', ${String(ledgerSeq)}, true)`;
    const cursor = await steps[place.stage]!({ tx, task: (await loadTask(tx, name))!, now, cursor: place.cursor });
    const next = cursor ? { stage: place.stage, cursor } : { stage: place.stage + 1, cursor: 0 };
    if (next.stage < steps.length) await tx.orm.mending.updateMany({ where, data: next });
    else await tx.orm.mending.deleteMany({ where });
    return next.stage < steps.length;
  }
  while (await db.transaction((tx) => takeStep(tx, row.name))) {
    signal?.throwIfAborted();
    await giveWay();
  }
}

export const runMending = defineJob({
  name: "run-mending",
  lane: "imports",
  payload: z.object({ ledgerSeq: z.int() }),
  run: (job, { ledgerSeq }) => finishMending(job, ledgerSeq, job.signal),
});

export const queueMending = (db: Tx, ledgerSeq: number, startAfter?: Date) =>
  enqueue(db, runMending, { ledgerSeq }, { singletonKey: String(ledgerSeq), startAfter });

/** Queues a mending whose job has run out of tries, as in a long outage of the database. */
export const sweepMendings = defineJob({
  name: "sweep-mendings",
  lane: "upkeep",
  payload: noPayload,
  cron: "*/5 * * * *",
  async run({ db }) {
    for (const { ledgerSeq } of await db.orm.mending.findMany()) await queueMending(db, ledgerSeq);
  },
});
