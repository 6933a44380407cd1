import { digestOf } from "@/lib/common/digest";
import { refuseIfStale } from "@/lib/common/stale-version";
import type { NewRubric, Rubric, RubricEdit } from "@/lib/schemas/rubric";
import type { Context } from "@/lib/server/core/access/operation";
import { refuseIfGoverned } from "@/lib/server/core/declarations/change-policy";
import { record } from "@/lib/server/core/ledger/record";
import { loadTask, type Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation, type TaskContext } from "@/lib/server/core/tasks/task-operation";
import type { Tx } from "@/lib/server/platform/db";
import { lockLedger } from "@/lib/server/platform/db/locks";
import { storeNotes, withNoteDigests } from "./example-notes";
import { latestRubricVersion, readRubric } from "./find-rubrics";
import { findExamples, setExamplesAside } from "./rubric-examples";

/** Saves a rubric, or its next version. Sending the version in force again changes nothing. */
export const saveRubric = taskOperation("tasks.edit", (context, { basedOn, ...rubric }: RubricEdit) =>
  governGold(context, async (tx, task) => {
    const { ref } = rubric;
    const version = latestRubricVersion(task, ref);
    refuseIfStale(`The rubric ${ref}`, basedOn, version);
    const stored = withNoteDigests(rubric);
    const current = await tx.orm.rubric.findFirst({ where: { taskId: task.id, ref, version } });
    if (current && digestOf(current.body) === digestOf(stored)) return readRubric(tx, current);
    await findExamples(tx, task, rubric);
    // A rubric that nothing is judged by yet changes nothing that is governed, as when a new adviser is prepared.
    // Its examples do, since they leave the rates.
    if (rubric.examples?.length || usersOf(task, rubric).length) refuseIfGoverned(task, "a rubric");
    await storeNotes(tx, task.id, rubric);
    return writeRubric(tx, context, task, stored);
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
  const version = latestRubricVersion(task, ref) + 1;
  const users = usersOf(task, body);
  // While no evaluator names the rubric, any property may come to be judged by it.
  const properties = (users.length ? users : task.evaluators).map(({ property }) => property);
  await setExamplesAside(tx, task, body, properties);
  // Its notes are digests by now, unless it comes from a motion that 0.1.0 froze.
  await storeNotes(tx, task.id, body);
  const data = { taskId: task.id, ref, version, body, createdAt: context.now };
  const row = await tx.orm.rubric.create({ data });
  await record(tx, context, task.name, { type: "rubric.saved", ref, version, sha256: digestOf(body) });
  return readRubric(tx, row);
}
