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
import { Prisma, type Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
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

/**
 * SQL clauses that open a hold and queue its case for review. They follow a CTE named `answered`. They do not touch
 * the task's gold, so they neither wait for an import nor outdate a rate: a case that has gold and no queue item
 * needed one label, and has it. An item that is already labelled is not marked as held, since its labels came through
 * the queue.
 */
export function openHoldClauses(task: Task, found: GatedCase, ask: string[], expiresAt: Date) {
  const properties = arrayOf(ask, "text");
  return Prisma.sql`,
    held AS (
      INSERT INTO holds (case_id, task_id, properties, state, expires_at)
      SELECT case_id, ${task.id}::int, ${properties}, 'open', ${expiresAt}::timestamptz FROM answered
      ON CONFLICT (case_id) DO UPDATE SET state = 'open', expires_at = excluded.expires_at,
        properties = ARRAY(SELECT DISTINCT unnest(holds.properties || excluded.properties))),
    queued AS (
      INSERT INTO queue_items (case_id, property, task_id, class, needed, open, held_until)
      SELECT a.case_id, asked, ${task.id}::int, ${found.class}::text, 1,
        NOT EXISTS (SELECT FROM gold WHERE case_id = a.case_id AND property = asked), ${expiresAt}::timestamptz
      FROM answered a, unnest(${properties}) AS asked
      ON CONFLICT (case_id, property) DO UPDATE SET held_until = excluded.held_until WHERE queue_items.open)`;
}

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
