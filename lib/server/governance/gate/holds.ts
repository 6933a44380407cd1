import { taskPath } from "@/lib/common/paths";
import { goldEvaluator } from "@/lib/rules/declarations";
import { humanEvaluator } from "@/lib/rules/evaluators";
import type { Ruling } from "@/lib/rules/governance/gate";
import { SYSTEM } from "@/lib/rules/permissions";
import { writeEvaluators } from "@/lib/server/core/declarations/add-evaluators";
import { governTask } from "@/lib/server/core/ledger/record";
import { tellWebhooks } from "@/lib/server/core/notifications/notify";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { readSettings } from "@/lib/server/platform/config/settings";
import type { Tx } from "@/lib/server/platform/db";
import type { GatedCase } from "./read-case";

/** A label is recorded under a human evaluator, so a held property that has none is given an advisory one. */
export async function declareHumanEvaluators(context: TaskContext, properties: string[]) {
  const lacking = ({ state }: Task) => properties.filter((it) => !humanEvaluator(state.declaration, it));
  if (!lacking(context.task).length) return;
  await governTask(context, async (tx, task) => {
    // The version is one that no earlier evaluator can have had, since a key keeps its identity for good.
    const version = `gate-${task.state.latestVersion + 1}`;
    const added = lacking(task).map((property) => ({ ...goldEvaluator(property, "advisory"), version }));
    if (added.length) await writeEvaluators(tx, { ...context, actor: SYSTEM }, task, added);
  });
}

/** How many of the task's cases wait for a person now. */
export const countHeldCases = ({ db, task, now }: TaskContext) =>
  db.orm.hold.count({ where: { taskId: task.id, state: "open", expiresAt: { gt: now } } });

/** Takes a case off the front of the queue, and tells the runtime what became of it. */
export async function endHold(tx: Tx, { task, now }: TaskContext, found: GatedCase, { decision, reasons }: Ruling) {
  const state = reasons[0]!.code === "hold_expired" ? "expired" : "ended";
  await tx.execute`
    WITH ended AS (UPDATE holds SET state = ${state} WHERE case_id = ${found.id})
    UPDATE queue_items SET held_until = ${now} WHERE case_id = ${found.id} AND held_until > ${now}`;

  const title = `A held case was ${decision === "allow" ? "allowed" : "blocked"}`;
  const url = readSettings().url + taskPath(task.name, "cases", found.externalId);
  const data = { task: task.name, simulated: task.simulated, title, url, case: found.externalId, decision, reasons };
  const body = JSON.stringify({ type: "gate.answered", timestamp: now.toISOString(), data });
  // Only plain webhooks get this, since one message for each case would flood a chat channel.
  await tellWebhooks(tx, now, task.name, title, (format) => (format === "plain" ? body : null));
}
