import { notFound, quote } from "@/lib/common/problem";
import { reaches } from "@/lib/rules/permissions";
import { LEASE_MS } from "@/lib/rules/review";
import { rowIdSchema } from "@/lib/schemas/common";
import type { Context } from "@/lib/server/core/access/operation";
import { loadTask, type Task } from "@/lib/server/core/tasks/find-task";
import { pipeline, PREPARED, Prisma, queryStatement, type Tx } from "@/lib/server/platform/db";
import { caseLock } from "@/lib/server/platform/db/locks";
import { arrayOf } from "@/lib/server/platform/db/unnest";

export type AssignmentRow = Prisma.AssignmentModel;

export const leaseFrom = (now: Date) => ({ state: "held" as const, expiresAt: new Date(now.getTime() + LEASE_MS) });

const COLUMNS =
  Prisma.raw(`id, user_id AS "userId", task_id AS "taskId", case_id AS "caseId", properties, state, urgent,
  follow_up AS "followUp", skipped_at AS "skippedAt", label_ids AS "labelIds", expires_at AS "expiresAt", labelled_at AS "labelledAt", last_answer AS "lastAnswer", rubrics`);

export const selectAssignments = (where: Prisma.Sql) =>
  queryStatement<AssignmentRow[]>`${PREPARED} SELECT ${COLUMNS} FROM assignments WHERE ${where} ORDER BY id`;

/** An assignment as it stands once no one else can take or label its case. */
export async function lockAssignment(tx: Tx, { id, caseId }: Pick<AssignmentRow, "id" | "caseId">) {
  const [, [assignment]] = await pipeline(tx, [caseLock(caseId), selectAssignments(Prisma.sql`id = ${id}`)]);
  return assignment!;
}

/** Writes a whole assignment, as a new one if it has no id. Needs `caseLock`. */
export async function saveAssignment(tx: Tx, { id, ...it }: Omit<AssignmentRow, "id" | "skippedAt"> & { id?: number }) {
  const columns = Prisma.raw(
    "(user_id, task_id, case_id, properties, state, urgent, follow_up, label_ids, expires_at, labelled_at, last_answer, rubrics)",
  );
  const values = Prisma.sql`(${it.userId}, ${it.taskId}, ${it.caseId}, ${arrayOf(it.properties, "text")}, ${it.state},
    ${it.urgent}, ${it.followUp}, ${arrayOf(it.labelIds, "int")}, ${it.expiresAt}, ${it.labelledAt}, ${it.lastAnswer}, ${JSON.stringify(it.rubrics)}::jsonb)`;
  const write = id
    ? Prisma.sql`UPDATE assignments SET ${columns} = ${values} WHERE id = ${id}`
    : Prisma.sql`INSERT INTO assignments ${columns} VALUES ${values}`;
  const [saved] = await tx.query<[AssignmentRow]>`${PREPARED} ${write} RETURNING ${COLUMNS}`;
  return saved;
}

/** Another person's assignment is not found. */
export async function findAssignment({ db, actor }: Context, given: string) {
  const id = rowIdSchema.safeParse(given).data ?? 0;
  const [found] = await db.query<{ caseId: number; task: string }[]>`
    ${PREPARED} SELECT a.case_id AS "caseId", t.name AS task FROM assignments a JOIN tasks t ON t.id = a.task_id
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
  const found = await findAssignment(context, given);
  return context.db.transaction(async (tx) => change(tx, await lockAssignment(tx, found), found.task));
}
