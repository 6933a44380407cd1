import { z } from "zod";
import { conflict, isProblem } from "@/lib/common/problem";
import { evaluatorSchema } from "@/lib/schemas/declaration";
import { methodSchema } from "@/lib/schemas/method";
import { loadTask, type Task } from "@/lib/server/core/tasks/find-task";
import { recordSources } from "@/lib/server/evidence/holdout/record-sources";
import { Prisma, type Tx } from "@/lib/server/platform/db";
import { lockIngest } from "@/lib/server/platform/db/locks";
import { arrayOf, insertRows } from "@/lib/server/platform/db/unnest";
import { defineJob } from "@/lib/server/platform/jobs/define-job";
import { enqueue } from "@/lib/server/platform/jobs/enqueue";
import { log } from "@/lib/server/platform/log/log";
import { trainCascade } from "./train-cascade";
import { trainClassifier } from "./train-classifier";
import type { TrainingResult } from "./training-result";

const PROGRESS_EVERY_MS = 300;

/** The row of one round of training, for as long as no one has cancelled it. */
type Round = { runnableId: number; round: number; status: "running" };

/** Starts a draft's training, or starts it again. */
export async function queueTraining(tx: Tx, runnableId: number) {
  const { round } = await tx.orm.training.upsert({
    where: { runnableId },
    create: { runnableId, status: "running" },
    update: { status: "running", round: { increment: 1 }, progress: 0, problem: null, report: Prisma.DbNull },
  });
  await enqueue(tx, trainRunnable, { runnableId, round });
}

/** It writes its result in one transaction, so a job that is killed leaves nothing behind and simply runs again. */
export const trainRunnable = defineJob({
  name: "train-runnable",
  lane: "training",
  payload: z.object({ runnableId: z.int(), round: z.int() }),
  async run({ db, now, signal }, payload) {
    const round: Round = { ...payload, status: "running" };
    const runnable = (await db.orm.training.findFirst({ where: round, include: { runnable: true } }))?.runnable;
    const named =
      runnable && (await db.orm.task.findUnique({ where: { id: runnable.taskId }, select: { name: true } }));
    const task = named && (await loadTask(db, named.name));
    if (!task) return;

    let reported = -Infinity;
    async function onProgress(progress: number) {
      signal.throwIfAborted();
      if (performance.now() - reported < PROGRESS_EVERY_MS) return;
      reported = performance.now();
      const { count } = await db.orm.training.updateMany({ where: round, data: { progress } });
      if (!count) throw conflict("cancelled", "Training was cancelled.");
    }
    const method = methodSchema.parse(runnable.method);
    const { property } = evaluatorSchema.parse(runnable.identity);
    const context = { db, task, property, endpointId: runnable.endpointId, now, signal, onProgress };
    let result: TrainingResult;
    try {
      if (method.kind === "classifier") result = await trainClassifier(method, context);
      else if (method.kind === "cascade") result = await trainCascade(method, context);
      else return;
    } catch (err) {
      if (signal.aborted) throw err;
      if (!isProblem(err)) log.error({ err, ...payload }, "Training failed");
      result = { problem: isProblem(err) ? err.message : "Training broke down. The server's log says why." };
    }
    await db.transaction(async (tx) => storeResult(tx, task, round, await unlessCasesWent(tx, task, result)));
  },
});

/** The groups of cases that an undo has taken away can no longer be recorded, and would count if they came back. */
async function unlessCasesWent(tx: Tx, task: Task, result: TrainingResult): Promise<TrainingResult> {
  if ("problem" in result) return result;
  await lockIngest(tx, task.name);
  const { caseIds } = result.sources;
  const [{ left }] = await tx.query<[{ left: number }]>`
    SELECT count(*)::int AS left FROM cases WHERE id = ANY(${arrayOf(caseIds, "int")})`;
  return left === caseIds.length
    ? result
    : { problem: "Some of its cases were removed during training. Train it again." };
}

async function storeResult(tx: Tx, task: Task, round: Round, result: TrainingResult) {
  const { runnableId } = round;
  const ending = "problem" in result ? { status: "failed", problem: result.problem } : { status: "done" };
  const data = { ...ending, progress: 1, report: result.report };
  const { count } = await tx.orm.training.updateMany({ where: round, data });
  if (!count || "problem" in result) return;
  const { method, configDigest, sources, model } = result;
  await tx.execute`
    UPDATE runnables SET method = ${JSON.stringify(method)}::jsonb, config_digest = ${configDigest}, problem = NULL
    WHERE id = ${runnableId}`;
  await recordSources(tx, task, runnableId, { ...sources, readNothingElse: true });
  if (!model) return;
  await tx.orm.classifierModel.createMany({ data: { runnableId, file: model.file } });
  await tx.execute(
    insertRows("training_scores", model.scores, {
      runnable_id: ["int", () => runnableId],
      case_id: ["int", (it) => it.id],
      score: ["float8", (it) => it.score],
    }),
  );
}
