import { evaluatorName } from "@/lib/common/evaluator-name";
import { conflict } from "@/lib/common/problem";
import type { CascadeBand } from "@/lib/schemas/method";
import { governTask } from "@/lib/server/core/ledger/record";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import type { Tx } from "@/lib/server/platform/db";
import { findRunnable, toView } from "@/lib/server/work/runner/find-runnable";
import { queueTraining } from "@/lib/server/work/training/train-runnable";

async function findTrainable(db: Tx, task: Task, id: string) {
  const { training, ...runnable } = await findRunnable(db, task, id);
  if (!training || runnable.status !== "draft")
    throw conflict("not_a_draft", `${evaluatorName(runnable.key)} is not the draft of a classifier or a cascade.`);
  return { ...runnable, training };
}

/** Trains a draft again after it failed, or moves the thresholds of a cascade's draft. */
export const restartTraining = taskOperation(
  "evaluators.run",
  (context, { id, band }: { id: string; band?: CascadeBand }) =>
    governTask(context, async (tx, task) => {
      const { id: runnableId, key, method, training, run, leaseUntil } = await findTrainable(tx, task, id);
      if (band) {
        if (method.kind !== "cascade")
          throw conflict("not_a_cascade", `${evaluatorName(key)} is not a cascade, and has no band.`);
        if (run?.status === "running" || (leaseUntil && leaseUntil > context.now))
          throw conflict(
            "run_in_progress",
            `${evaluatorName(key)} is being tried on gold. Wait for that, or cancel it.`,
          );
        await tx.orm.runnable.update({ where: { id: runnableId }, data: { method: { ...method, band } } });
        // What it made of the gold at the old thresholds must not become its verdicts.
        await tx.orm.draftVerdictText.deleteMany({ where: { runnableId } });
        await tx.orm.draftVerdict.deleteMany({ where: { runnableId } });
        await tx.orm.cascadeStep.deleteMany({ where: { runnableId } });
      } else if (training.state.status === "done") {
        throw conflict(
          "already_trained",
          `${evaluatorName(key)} is trained. To train on newer labels, make a new version.`,
        );
      }
      await queueTraining(tx, runnableId);
      return toView(await findRunnable(tx, task, id));
    }),
);

export const cancelTraining = taskOperation("evaluators.run", async ({ db, task }, { id }: { id: string }) => {
  const where = { runnableId: (await findTrainable(db, task, id)).id, status: "running" };
  await db.orm.training.updateMany({ where, data: { status: "failed", problem: "Training was cancelled." } });
});
