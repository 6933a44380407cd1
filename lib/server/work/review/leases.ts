import { groupBy } from "@/lib/common/collections";
import { conflict } from "@/lib/common/problem";
import type { AnswerName } from "@/lib/schemas/review";
import { operation, type Context } from "@/lib/server/core/access/operation";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { settleGold } from "@/lib/server/evidence/gold/settle-gold";
import type { Tx } from "@/lib/server/platform/db";
import { idOf, isRepeat, refuseIfOvertaken } from "./answer-order";
import { changeAssignment, leaseFrom, saveAssignment, type AssignmentRow } from "./assignments";
import { selectOpenProperties, tasksToReview } from "./queue";

type Named = { assignment: string };

export const noLongerNeeded = () =>
  conflict("not_needed", "This case no longer needs your label: others hold it or have labelled it, or it was erased.");

export const alreadyLabelled = () => conflict("labelled", "You have labelled this case. Undo the label first.");

/** Holds the case afresh for those of its properties that still have a slot, if any has. Needs `caseLock`. */
export async function renewLease(tx: Tx, context: Context, task: Task, assignment: AssignmentRow) {
  const open = await tx.run(selectOpenProperties(context, task, assignment.caseId, assignment.labelIds.length > 0));
  const properties = assignment.properties.filter((property) => open.includes(property));
  if (!properties.length) return null;
  return saveAssignment(tx, { ...assignment, ...leaseFrom(context.now), properties });
}

export const renewAssignment = operation("review.label", (context, input: Named) =>
  changeAssignment(context, input.assignment, async (tx, assignment, task) => {
    if (assignment.state === "labelled") throw alreadyLabelled();
    const renewed = await renewLease(tx, context, task, assignment);
    if (!renewed) throw noLongerNeeded();
    return { expiresAt: renewed.expiresAt.toISOString() };
  }),
);

/** A skip puts its case in dispute until someone settles it, so the gold follows each change to one. */
export async function settleSkip(tx: Tx, task: Task, { caseId, properties }: AssignmentRow) {
  for (const property of properties) await settleGold(tx, task, property, [caseId]);
}

/** Gives the case to another reviewer and then to the owners, and keeps it out of this person's queue. */
export const skipAssignment = operation("review.label", (context, input: Named & AnswerName) =>
  changeAssignment(context, input.assignment, async (tx, assignment, task) => {
    if (isRepeat(assignment, input)) return;
    await refuseIfOvertaken(tx, assignment, input);
    if (assignment.state === "labelled") throw alreadyLabelled();
    const data = { state: "skipped" as const, skippedAt: assignment.skippedAt ?? context.now, lastAnswer: idOf(input) };
    await tx.orm.assignment.update({ where: { id: assignment.id }, data });
    await settleSkip(tx, task, assignment);
  }),
);

/** Puts the case back for anyone, as when the person leaves the screen. */
export const releaseAssignment = operation("review.label", (context, input: Named) =>
  changeAssignment(context, input.assignment, async (tx, { id }) => {
    await tx.orm.assignment.updateMany({ where: { id, state: "held" }, data: { state: "released" } });
  }),
);

export const restoreSkipped = operation("review.label", async (context, { task }: { task?: string | null }) => {
  for (const own of await tasksToReview(context, task)) {
    await context.db.transaction(async (tx) => {
      const restored = await tx.query<{ caseId: number; property: string }[]>`
        WITH restored AS (UPDATE assignments SET state = 'released'
          WHERE user_id = ${context.actor.id} AND state = 'skipped' AND task_id = ${own.id} RETURNING *)
        SELECT case_id AS "caseId", unnest(properties) AS property FROM restored`;
      for (const [property, rows] of groupBy(restored, (it) => it.property)) {
        await settleGold(
          tx,
          own,
          property,
          rows.map(({ caseId }) => caseId),
        );
      }
    });
  }
});
