import type { Tx } from "@/lib/db";
import { digestOf } from "@/lib/digest";
import type { NewRubric, Rubric } from "@/lib/schemas/rubric";
import { governTask, record } from "../ledger/record";
import { taskOperation, type Context } from "../operation";
import { refuseIfGoverned } from "../tasks/change-policy";
import type { Task } from "../tasks/find-task";
import { rubricsInForce, toRubric } from "./find-rubrics";

/** Saves a rubric, or its next version. Sending the version in force again changes nothing. */
export const saveRubric = taskOperation("tasks.edit", (context, rubric: NewRubric) =>
  governTask(context, async (tx, task) => {
    const current = (await rubricsInForce(tx, task)).get(rubric.ref);
    if (current && digestOf({ ...current, version: undefined, createdAt: undefined }) === digestOf(rubric))
      return current;
    // A rubric that nothing is judged by yet changes nothing that is governed, as when a new adviser is prepared.
    if (current || task.evaluators.some((it) => it.evaluation_basis.ref === rubric.ref))
      refuseIfGoverned(task, "a rubric");
    return writeRubric(tx, context, task, rubric);
  }),
);

export async function writeRubric(tx: Tx, context: Context, task: Task, body: NewRubric): Promise<Rubric> {
  const { ref } = body;
  const version = (task.state.rubrics.find((it) => it.ref === ref)?.version ?? 0) + 1;
  const row = await tx.rubric.create({ data: { taskId: task.id, ref, version, body, createdAt: context.now } });
  await record(tx, context, task.name, { type: "rubric.saved", ref, version, sha256: digestOf(body) });
  return toRubric(row);
}
