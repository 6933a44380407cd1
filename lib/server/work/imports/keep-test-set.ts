import { invalid } from "@/lib/common/problem";
import type { Mapping } from "@/lib/schemas/import";
import { refuseIfGoverned, writePolicy } from "@/lib/server/core/declarations/change-policy";
import { governTask } from "@/lib/server/core/ledger/record";
import { loadTask, type Task } from "@/lib/server/core/tasks/find-task";
import type { ImportRun } from "./import-run";

/** Throws unless an import may give this task the mapping's `holdoutShare`. Unsealing is never a side effect of a file. */
export function checkHoldoutShare(task: Task, { holdoutShare }: Mapping) {
  const current = task.state.policy.holdoutShare;
  if (holdoutShare === undefined || holdoutShare === current) return;
  if (holdoutShare < current) {
    throw invalid(
      "would_unseal",
      `${task.name} has a holdoutShare of ${current}, and a lower one reveals its sealed labels for good. Leave it out of the mapping, or lower it in the task's policy.`,
    );
  }
  refuseIfGoverned(task, "its holdoutShare");
}

/** Sets the mapping's `holdoutShare` before the first row is stored. */
export async function keepTestSet({ context, mapping, row }: ImportRun) {
  const { holdoutShare } = mapping;
  if (!holdoutShare || row.written > 0) return;
  const declared = (await loadTask(context.db, mapping.task))!;
  await governTask({ ...context, task: declared }, async (tx, task) => {
    if (holdoutShare > task.state.policy.holdoutShare) await writePolicy(tx, context, task, { holdoutShare });
  });
}
