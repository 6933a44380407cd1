import { evaluatorName } from "@/lib/common/evaluator-name";
import { conflict } from "@/lib/common/problem";
import { isJudge, isMutable } from "@/lib/rules/evaluators";
import type { Finding } from "@/lib/rules/monitors/finding";
import type { Mute } from "@/lib/schemas/alert";
import { operation } from "@/lib/server/core/access/operation";
import { closeAlerts } from "@/lib/server/core/alerts/close-alerts";
import type { Events } from "@/lib/server/core/events/events";
import { governTask } from "@/lib/server/core/ledger/record";
import { findEvaluator, visibleTasks, type Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";

export async function findMutes(db: Tx, tasks: Task[]): Promise<Mute[]> {
  const names = new Map(tasks.map(({ id, name }) => [id, name]));
  const rows = await db.query<{ taskId: number; key: string; at: Date; by: string }[]>`
    SELECT task_id AS "taskId", key, muted_at AS at, muted_by AS by FROM evaluators
    WHERE muted_at IS NOT NULL AND task_id = ANY(${arrayOf([...names.keys()], "int")}) ORDER BY id`;
  return rows.map(({ taskId, key, at, by }) => ({
    task: names.get(taskId)!,
    evaluator: key,
    at: at.toISOString(),
    by,
  }));
}

export const listMutes = operation("read", async (context) => ({
  mutes: await findMutes(context.db, await visibleTasks(context)),
}));

export const listTaskMutes = taskOperation("read", async ({ db, task }) => ({ mutes: await findMutes(db, [task]) }));

/** Closes a judge's alerts and opens no more. It is still measured. Muting it again changes nothing. */
export const muteJudge = taskOperation("alerts.manage", (context, { key }: { key: string }) =>
  governTask(context, async (tx, task): Promise<Mute> => {
    const { actor, now } = context;
    const judge = findEvaluator(task, key);
    const name = evaluatorName(judge);
    if (!isMutable(judge)) {
      const why = isJudge(judge) ? "has authority to block cases" : "is not a judge";
      throw conflict("cannot_mute", `${name} ${why}, so its alerts cannot be muted.`);
    }
    const data = { mutedAt: now, mutedBy: actor.name };
    await tx.orm.evaluator.updateMany({ where: { id: judge.id, mutedAt: null }, data });
    const because = `${actor.name} muted the judge. What the alert found may still be true.`;
    await closeAlerts(tx, { task, now }, { evaluator: key }, { because, quiet: true });
    return (await findMutes(tx, [task])).find(({ evaluator }) => evaluator === key)!;
  }),
);

export const unmuteJudge = taskOperation("alerts.manage", (context, { key }: { key: string }) =>
  governTask(context, (tx, task) => endMutes(tx, task.id, { equals: findEvaluator(task, key).key })),
);

/** A mute lasts only while its judge is declared and has no authority. It does not return if the judge loses it again. */
export const endLapsedMutes = (tx: Tx, { taskId, advisory }: Events["declaration.changed"]) =>
  endMutes(tx, taskId, { notIn: advisory });

async function endMutes(tx: Tx, taskId: number, key: { equals: string } | { notIn: string[] }) {
  const where = { taskId, key, mutedAt: { not: null } };
  const { count } = await tx.orm.evaluator.updateMany({ where, data: { mutedAt: null, mutedBy: null } });
  // No gold has this revision, so the task is checked within a minute, and what was muted opens then.
  if (count) await tx.orm.monitorRun.updateMany({ where: { taskId }, data: { revision: -1 } });
}

/** The findings that may alert: not those of a muted judge, nor of one that was retired while the monitors ran. */
export async function withoutMuted(tx: Tx, task: Task, findings: Finding[]) {
  const muted = new Set((await findMutes(tx, [task])).map(({ evaluator }) => evaluator));
  const heard = new Set(task.evaluators.map(({ key }) => key).filter((key) => !muted.has(key)));
  return findings.filter(({ evaluator }) => evaluator === null || heard.has(evaluator));
}
