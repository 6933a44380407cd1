import { canonicalJson } from "@/lib/common/json";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { governGold } from "@/lib/server/evidence/rubrics/save-rubric";
import type { Tx } from "@/lib/server/platform/db";
import type { TaskReader } from "./gathered";

/**
 * Decides while neither the task nor its gold can change, on evidence as it then is. The evidence is read beforehand,
 * so that the locks are held briefly, and read again under them only if something moved in between.
 */
export async function decideOnEvidence<Found, Out>(
  context: TaskContext,
  read: (reader: TaskReader) => Promise<Found>,
  decide: (tx: Tx, task: Task, evidence: () => Promise<Found>) => Promise<Out>,
): Promise<Out> {
  const stamp = async (db: Tx, { id, state }: Task) =>
    canonicalJson([
      state,
      (await db.orm.taskRevision.findUniqueOrThrow({ where: { taskId: id } })).gold,
      await db.orm.suite.count({ where: { taskId: id } }),
    ]);
  const before = await stamp(context.db, context.task);
  const early = read(context);
  // A refusal is raised where the evidence is asked for.
  await early.catch(() => undefined);
  return governGold(context, (tx, task) =>
    decide(tx, task, async () =>
      (await stamp(tx, task)) === before ? early : read({ db: tx, task, now: context.now }),
    ),
  );
}
