import { canonicalJson } from "@/lib/common/json";
import { conflict, invalid } from "@/lib/common/problem";
import { isGoverned } from "@/lib/rules/declaration-change";
import { quorumFault } from "@/lib/rules/governance/eligibility";
import type { Policy, PolicyChange } from "@/lib/schemas/policy";
import { governTask, record } from "@/lib/server/core/ledger/record";
import { governorsOf } from "@/lib/server/core/people/voters";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";

export const changePolicy = taskOperation("tasks.edit", (context, change: PolicyChange) =>
  governTask(context, async (tx, task): Promise<Policy> => {
    const policy = { ...task.state.policy, ...change };
    if (canonicalJson(policy) === canonicalJson(task.state.policy)) return policy;
    refuseIfGoverned(task, "its policy");
    const fault = quorumFault(task.state.policy, policy, (await governorsOf(tx, task.name)).length);
    if (fault) throw invalid("quorum_too_high", fault);
    await record(tx, context, task.name, { type: "policy.changed", version: task.state.policyVersion + 1, policy });
    return policy;
  }),
);

export function refuseIfGoverned(task: Task, what: string) {
  if (!isGoverned(task.state)) return;
  const message = `${task.name} has a blocking judge or is past hitl, so changing ${what} takes a motion.`;
  throw conflict("motion_required", message);
}
