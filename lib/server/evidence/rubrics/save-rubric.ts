import { digestOf } from "@/lib/common/digest";
import type { NewRubric, Rubric } from "@/lib/schemas/rubric";
import type { Context } from "@/lib/server/core/access/operation";
import { refuseIfGoverned } from "@/lib/server/core/declarations/change-policy";
import { record } from "@/lib/server/core/ledger/record";
import { loadTask, type Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation, type TaskContext } from "@/lib/server/core/tasks/task-operation";
import type { Tx } from "@/lib/server/platform/db";
import { lockLedger } from "@/lib/server/platform/db/locks";
import { rubricsInForce, toRubric } from "./find-rubrics";
import { findExamples, setExamplesAside } from "./rubric-examples";

/** Saves a rubric, or its next version. Sending the version in force again changes nothing. */
export const saveRubric = taskOperation("tasks.edit", (context, rubric: NewRubric) =>
  governGold(context, async (tx, task) => {
    const current = (await rubricsInForce(tx, task)).get(rubric.ref);
    if (current && digestOf({ ...current, version: undefined, createdAt: undefined }) === digestOf(rubric))
      return current;
    await findExamples(tx, task, rubric);
    // A rubric that nothing is judged by yet changes nothing that is governed, as when a new adviser is prepared.
    // Its examples do, since they leave the rates.
    if (rubric.examples?.length || usersOf(task, rubric).length) refuseIfGoverned(task, "a rubric");
    return writeRubric(tx, context, task, rubric);
  }),
);

/** Like `governTask`, for a decision that may also change what counts as gold, whose lock comes before the ledger's. */
export function governGold<T>(context: TaskContext, decide: (tx: Tx, task: Task) => Promise<T>): Promise<T> {
  return context.db.transaction(async (tx) => {
    await tx.execute`SELECT FROM task_revisions WHERE task_id = ${context.task.id} FOR NO KEY UPDATE`;
    await lockLedger(tx);
    return decide(tx, (await loadTask(tx, context.task.name))!);
  });
}

const usersOf = (task: Task, { ref }: NewRubric) => task.evaluators.filter((it) => it.evaluation_basis.ref === ref);

/** Writes a rubric's next version. The caller holds the task's gold lock, then the ledger's, as `governGold` does. */
export async function writeRubric(tx: Tx, context: Context, task: Task, body: NewRubric): Promise<Rubric> {
  const { ref } = body;
  const version = (task.state.rubrics.find((it) => it.ref === ref)?.version ?? 0) + 1;
  const users = usersOf(task, body);
  // While no evaluator names the rubric, any property may come to be judged by it.
  const properties = (users.length ? users : task.evaluators).map(({ property }) => property);
  await setExamplesAside(tx, task, body, properties);
  const row = await tx.orm.rubric.create({ data: { taskId: task.id, ref, version, body, createdAt: context.now } });
  await record(tx, context, task.name, { type: "rubric.saved", ref, version, sha256: digestOf(body) });
  return toRubric(row);
}
