import { conflict } from "@/lib/common/problem";
import { operation, type Context } from "@/lib/server/core/access/operation";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Tx } from "@/lib/server/platform/db";
import { changeAssignment, leaseFrom, saveAssignment, type AssignmentRow } from "./assignments";
import { selectOpenProperties, tasksToReview } from "./queue";

type Named = { assignment: string };

export const noLongerNeeded = () =>
  conflict("not_needed", "This case no longer needs your label: others hold it or have labelled it, or it was erased.");

export const alreadyLabelled = () => conflict("labelled", "You have labelled this case. Undo the label first.");

/** Holds the case afresh for those of its properties that still have a slot, if any has. Needs `caseLock`. */
export async function renewLease(tx: Tx, context: Context, task: Task, assignment: AssignmentRow) {
  const open = await tx.run(selectOpenProperties(context, task, assignment.caseId));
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

/** Gives the case to others, and keeps it out of this person's queue. */
export const skipAssignment = operation("review.label", (context, input: Named) =>
  changeAssignment(context, input.assignment, async (tx, { id, state }) => {
    if (state === "labelled") throw alreadyLabelled();
    await tx.orm.assignment.update({ where: { id }, data: { state: "skipped" } });
  }),
);

/** Puts the case back for anyone, as when the person leaves the screen. */
export const releaseAssignment = operation("review.label", (context, input: Named) =>
  changeAssignment(context, input.assignment, async (tx, { id }) => {
    await tx.orm.assignment.updateMany({ where: { id, state: "held" }, data: { state: "released" } });
  }),
);

export const restoreSkipped = operation("review.label", async (context, { task }: { task?: string | null }) => {
  const taskIds = (await tasksToReview(context, task)).map(({ id }) => id);
  await context.db.orm.assignment.updateMany({
    where: { userId: context.actor.id, state: "skipped", taskId: { in: taskIds } },
    data: { state: "released" },
  });
});
