import type { Tx } from "@/lib/db";
import { canonicalJson } from "@/lib/json";
import type { TaskContext } from "../operation";
import { governGold } from "../rubrics/save-rubric";
import type { Task } from "../tasks/find-task";
import type { Reading } from "./gathered";

/**
 * Decides while neither the task nor its gold can change, on evidence as it then is. The evidence is read beforehand,
 * so that the locks are held briefly, and read again under them only if something moved in between.
 */
export async function decideOnEvidence<Found, Out>(
  context: TaskContext,
  read: (reading: Reading) => Promise<Found>,
  decide: (tx: Tx, task: Task, evidence: () => Promise<Found>) => Promise<Out>,
): Promise<Out> {
  const stamp = async (db: Tx, { id, state }: Task) =>
    canonicalJson([state, (await db.taskRevision.findUniqueOrThrow({ where: { taskId: id } })).gold]);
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
