import type { Tx } from "@/lib/db";
import { notFound, quote } from "@/lib/problem";
import { reaches } from "@/lib/rules/permissions";
import { LEASE_MS } from "@/lib/rules/review";
import { rowIdSchema } from "@/lib/schemas/common";
import { lockReading } from "../locks";
import type { Context } from "../operation";
import { loadTask, type Task } from "../tasks/find-task";

export type AssignmentRow = Awaited<ReturnType<Tx["assignment"]["findUniqueOrThrow"]>>;

export const leaseFrom = (now: Date) => ({ state: "held" as const, expiresAt: new Date(now.getTime() + LEASE_MS) });

/** Another person's assignment is not found. */
export async function findAssignment({ db, actor }: Context, given: string) {
  const id = rowIdSchema.safeParse(given).data ?? 0;
  const [found] = await db.$queryRaw<{ caseId: number; task: string }[]>`
    SELECT a.case_id AS "caseId", t.name AS task FROM assignments a JOIN tasks t ON t.id = a.task_id
    WHERE a.id = ${id} AND a.user_id = ${actor.id}`;
  if (!found || !reaches(actor, found.task)) throw notFound(`You have no assignment ${quote(given)}.`);
  return { id, caseId: found.caseId, task: (await loadTask(db, found.task))! };
}

/** Runs a change to one of the person's assignments, while no one else can take or label its case. */
export async function changeAssignment<T>(
  context: Context,
  given: string,
  change: (tx: Tx, assignment: AssignmentRow, task: Task) => Promise<T>,
) {
  const { id, caseId, task } = await findAssignment(context, given);
  return context.db.$transaction(async (tx) => {
    await lockReading(tx, caseId);
    return change(tx, await tx.assignment.findUniqueOrThrow({ where: { id } }), task);
  });
}
