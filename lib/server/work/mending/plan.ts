import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatList } from "@/lib/common/format";
import { isBlockingJudge } from "@/lib/rules/evaluators";
import type { MendingEvent } from "@/lib/schemas/ledger/mending-events";
import type { MendingPreview } from "@/lib/schemas/mending";
import type { Context } from "@/lib/server/core/access/operation";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Tx } from "@/lib/server/platform/db";

/** Planning only reads, inside a transaction or outside one. */
export type Planner = { db: Tx; task: Task; byMotion?: boolean };

type Unsigned<Event> = Event extends unknown ? Omit<Event, "reason" | "motion"> : never;

/** What a mending would do, and how to start it. */
export type Plan = MendingPreview & {
  /** Its ledger entry. Null if it is refused. */
  event: Unsigned<MendingEvent> | null;
  /** What changes in the transaction of the entry. Anything long is left to `finishMending`. */
  apply?: (tx: Tx, context: Context) => Promise<unknown>;
};

export const NO_OBSTACLE = { lostWork: [], motionBecause: null, decisions: [], refusal: null };

export const refused = (summary: string, code: string, message: string): Plan => ({
  ...NO_OBSTACLE,
  summary,
  effects: [],
  refusal: { code, message },
  event: null,
});

/** Why removing evidence takes a motion, given the decisions that cited it and the evaluators whose evidence it is. */
export function whyMotion(task: Task, decisions: number[], affected: string[]): string | null {
  if (decisions.length) {
    const which = `${decisions.length > 1 ? "Decisions" : "Decision"} ${formatList(decisions.map(String))}`;
    return `${which} cited what this would remove.`;
  }
  const judges = task.evaluators.filter((it) => isBlockingJudge(it) && affected.includes(it.key));
  return judges.length
    ? `It would remove evidence on ${formatList(judges.map((it) => evaluatorName(it.key)))}, which can stop cases.`
    : null;
}

/** Two long changes to one task's evidence would each work from rows that the other is changing. */
export async function whyBusy({ db, task }: Planner): Promise<string | null> {
  if (await db.orm.mending.count({ where: { taskId: task.id } }))
    return `An earlier change to ${task.name} is still being carried out. Try again when it has finished.`;
  if (await db.orm.import.count({ where: { task: task.name, status: "running" } }))
    return `An import into ${task.name} is running. Try again when it has finished.`;
  return null;
}
