import { evaluatorName } from "@/lib/common/evaluator-name";
import { stringifyJson } from "@/lib/common/json";
import { conflict } from "@/lib/common/problem";
import type { Evaluator } from "@/lib/schemas/declaration";
import { keyOf } from "@/lib/schemas/evaluator-key";
import type { NewRunnable, RunnableChange } from "@/lib/schemas/runnable";
import { governTask } from "@/lib/server/core/ledger/record";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import type { Tx } from "@/lib/server/platform/db";
import { findRunnable, toRunnable, toView, type Runnable } from "./find-runnable";
import { handlerOf } from "./methods";
import { queueEvaluator } from "./run-evaluator";
import { cancelRuns } from "./runs";

/** Writes a draft. It is in no declaration, and so on no dashboard, until it is registered. */
export const draftRunnable = taskOperation("evaluators.run", (context, draft: NewRunnable) =>
  governTask(context, async (tx, task) => {
    const { id } = await storeDraft(tx, task, draft, context.now);
    // Read again, since its handler may have started a training.
    return toView(await findRunnable(tx, task, id));
  }),
);

/** Hold the ledger's lock first, so that no other evaluator takes its key. */
export async function storeDraft(tx: Tx, task: Task, draft: NewRunnable, now: Date): Promise<Runnable> {
  const handler = handlerOf(draft.method);
  const prepared = await handler.prepare(draft.method, { db: tx, task, draft });
  const { property, target, version } = draft;
  const identity: Evaluator = { property, target, version, authority: "advisory", ...prepared.identity };
  const where = { taskId: task.id, key: keyOf(identity) };
  if ((await tx.orm.runnable.count({ where })) || (await tx.orm.evaluator.count({ where }))) {
    throw conflict(
      "evaluator_exists",
      `${evaluatorName(where.key)} already exists. A changed evaluator needs a new version.`,
    );
  }
  const { method, configDigest, endpointId } = prepared;
  const data = {
    ...where,
    identity,
    // Long integers are bigints here, which a Json column does not take.
    method: JSON.parse(stringifyJson(method)),
    configDigest,
    endpointId,
    status: "draft",
    createdAt: now,
  };
  const runnable = toRunnable(task, { ...(await tx.orm.runnable.create({ data })), runs: [] });
  if (draft.from) await inheritSources(tx, runnable, await findRunnable(tx, task, draft.from));
  await handler.onDraft?.(method, { db: tx, task, runnable });
  return runnable;
}

/** A prompt that starts from another keeps what the other learned from its cases. */
async function inheritSources(tx: Tx, { id, method }: Runnable, parent: Runnable) {
  const sources = await tx.orm.versionSources.findUnique({ where: { runnableId: parent.id } });
  if (method.kind !== "judge" || !sources) return;
  await tx.orm.versionSources.create({
    data: { runnableId: id, groups: sources.groups, readNothingElse: false, stages: [] },
  });
}

/** Changes when and how much it runs. What it asks belongs to its version, and cannot be changed. */
export const changeRunnable = taskOperation(
  "evaluators.run",
  (context, { id, share, paused, archived }: RunnableChange & { id: string }) =>
    governTask(context, async (tx, task) => {
      const runnable = await findRunnable(tx, task, id);
      if (archived !== undefined && runnable.status === "registered") {
        throw conflict(
          "not_a_draft",
          `${evaluatorName(runnable.key)} is registered, and only a draft can be archived. Pause it instead.`,
        );
      }
      if (runnable.gates && share !== undefined && share < 1) {
        throw conflict(
          "gating_evaluator",
          `${evaluatorName(runnable.key)} can stop cases, so it must judge every case.`,
        );
      }
      const status = archived === undefined ? undefined : archived ? "archived" : "draft";
      await tx.orm.runnable.update({ where: { id: runnable.id }, data: { share, paused, status } });
      await (archived ? cancelRuns(tx, runnable.id, context.now) : queueEvaluator(tx, runnable));
      return toView(await findRunnable(tx, task, id));
    }),
);
