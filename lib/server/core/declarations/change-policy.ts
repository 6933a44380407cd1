import { canonicalJson } from "@/lib/common/json";
import { conflict, invalid } from "@/lib/common/problem";
import { refuseIfStale } from "@/lib/common/stale-version";
import { isGoverned } from "@/lib/rules/declaration-change";
import { quorumFault } from "@/lib/rules/governance/eligibility";
import type { Policy, PolicyChange } from "@/lib/schemas/policy";
import type { Context } from "@/lib/server/core/access/operation";
import { record } from "@/lib/server/core/ledger/record";
import { governorsOf } from "@/lib/server/core/people/voters";
import { loadTask, type Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import type { Tx } from "@/lib/server/platform/db";
import { lockLedger } from "@/lib/server/platform/db/locks";

export const changePolicy = taskOperation(
  "tasks.edit",
  (context, { basedOn, ...change }: PolicyChange & { basedOn?: number }) =>
    context.db.transaction(async (tx) => {
      // A lower `holdoutShare` unseals gold, whose lock comes before the ledger's.
      await tx.execute`SELECT FROM task_revisions WHERE task_id = ${context.task.id} FOR NO KEY UPDATE`;
      await lockLedger(tx);
      const task = (await loadTask(tx, context.task.name))!;
      refuseIfStale("The policy", basedOn, task.state.policyVersion);
      return writePolicy(tx, context, task, change);
    }),
);

/** `task` must have been read under the ledger's lock. */
export async function writePolicy(tx: Tx, context: Context, task: Task, change: PolicyChange): Promise<Policy> {
  const policy = { ...task.state.policy, ...change };
  if (canonicalJson(policy) === canonicalJson(task.state.policy)) return policy;
  refuseIfGoverned(task, "its policy");
  const fault = quorumFault(task.state.policy, policy, (await governorsOf(tx, task.name)).length);
  if (fault) throw invalid("quorum_too_high", fault);
  await record(tx, context, task.name, { type: "policy.changed", version: task.state.policyVersion + 1, policy });
  return policy;
}

export function refuseIfGoverned(task: Task, what: string) {
  if (!isGoverned(task.state)) return;
  const message = `${task.name} has a judge that can stop cases, or runs without a person's approval, so changing ${what} takes a motion.`;
  throw conflict("motion_required", message);
}
