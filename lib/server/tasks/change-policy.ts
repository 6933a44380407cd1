import type { Tx } from "@/lib/db";
import { canonicalJson } from "@/lib/json";
import { conflict, invalid } from "@/lib/problem";
import { isGoverned } from "@/lib/rules/declaration-change";
import type { Policy, PolicyChange } from "@/lib/schemas/policy";
import { governTask, record } from "../ledger/record";
import { taskOperation, type Context } from "../operation";
import type { Task } from "./find-task";

export const changePolicy = taskOperation("tasks.edit", (context, change: PolicyChange) =>
  governTask(context, async (tx, task): Promise<Policy> => {
    const policy = { ...task.state.policy, ...change };
    if (canonicalJson(policy) === canonicalJson(task.state.policy)) return policy;
    refuseIfGoverned(task, "its policy");
    await writePolicy(tx, context, task, policy);
    return policy;
  }),
);

export function refuseIfGoverned(task: Task, what: string) {
  if (!isGoverned(task.state)) return;
  const message = `${task.name} has a blocking grader or is past hitl, so changing ${what} takes a motion.`;
  throw conflict("motion_required", message);
}

export async function writePolicy(tx: Tx, context: Context, task: Task, policy: Policy) {
  if (policy.quorum > task.state.policy.quorum) await refuseUnreachableQuorum(tx, task, policy.quorum);
  await record(tx, context, task.name, { type: "policy.changed", version: task.state.policyVersion + 1, policy });
}

export async function refuseUnreachableQuorum(db: Tx, task: Task, quorum: number) {
  const governors = await db.user.count({
    where: {
      removedAt: null,
      roles: { has: "governor" },
      OR: [{ tasks: { isEmpty: true } }, { tasks: { has: task.name } }],
    },
  });
  if (quorum <= governors) return;
  throw invalid("quorum_too_high", `A quorum of ${quorum} needs as many governors, and ${task.name} has ${governors}.`);
}
