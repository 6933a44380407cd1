import { notFound } from "@/lib/common/problem";
import type { HistoryItem, LabelledCase } from "@/lib/schemas/review";
import { operation } from "@/lib/server/core/access/operation";
import { previewCases } from "@/lib/server/evidence/cases/preview";
import { blindCase, ownLabels, assignedCaseOf } from "./assigned-case";
import { findAssignment } from "./assignments";
import { tasksToReview } from "./queue";

type Page = { task?: string; limit: number; cursor?: number };
type Row = {
  assignment: number;
  task: string;
  case: string;
  caseId: number;
  input: string | null;
  output: string | null;
  labelledAt: Date;
  labelIds: number[];
};

const PREVIEW_LENGTH = 400;

/** The person's own labels, the newest assignment first. */
export const listHistory = operation("review.label", async (context, { task, limit, cursor }: Page) => {
  const { db, actor } = context;
  const taskIds = (await tasksToReview(context, task)).map(({ id }) => id);
  const rows = await db.query<Row[]>`
    SELECT a.id AS assignment, a.case_id AS "caseId", a.labelled_at AS "labelledAt", a.label_ids AS "labelIds",
      (SELECT name FROM tasks WHERE id = a.task_id) AS task,
      (SELECT external_id FROM cases WHERE id = a.case_id) AS "case",
      left(t.input, ${PREVIEW_LENGTH}::int) AS input, left(t.output, ${PREVIEW_LENGTH}::int) AS output
    FROM assignments a LEFT JOIN LATERAL (SELECT * FROM case_texts WHERE case_id = a.case_id OFFSET 0) t ON true
    WHERE a.user_id = ${actor.id} AND a.state = 'labelled' AND a.task_id = ANY(${taskIds}::int[])
      AND a.id < ${cursor ?? 2 ** 31 - 1}
    ORDER BY a.id DESC LIMIT ${limit + 1}`;
  const page = await previewCases(db, rows.slice(0, limit), PREVIEW_LENGTH);
  const labels = await ownLabels(
    db,
    page.flatMap(({ labelIds }) => labelIds),
  );
  const assignments = page.map(({ caseId: _, labelIds, labelledAt, ...row }): HistoryItem => ({
    ...row,
    labelledAt: labelledAt.toISOString(),
    labels: labels
      .filter(({ id, withdrawn }) => labelIds.includes(id) && !withdrawn)
      .map(({ said, voided }) => ({ ...said, voided })),
  }));
  return { assignments, nextCursor: rows.length > limit ? String(page.at(-1)!.assignment) : null };
});

/** A case that the person has labelled, with their labels, so that they can correct them. */
export const getLabelledCase = operation(
  "review.label",
  async (context, input: { assignment: string }): Promise<LabelledCase> => {
    const { db } = context;
    const { id, task } = await findAssignment(context, input.assignment);
    const assignment = await db.orm.assignment.findUniqueOrThrow({ where: { id } });
    if (assignment.state !== "labelled") throw notFound("You have no label on this case.");
    const labels = (await ownLabels(db, assignment.labelIds)).filter((it) => !it.withdrawn);
    return { ...(await assignedCaseOf(db, task, assignment)), labels: labels.map(({ said }) => said) };
  },
);

/** The cases that an assignment's rubrics show as examples. They can be large, so they come only when asked for. */
export const listExamples = operation("review.label", async (context, input: { assignment: string }) => {
  const { db } = context;
  const { id, task } = await findAssignment(context, input.assignment);
  const { properties } = await assignedCaseOf(db, task, await db.orm.assignment.findUniqueOrThrow({ where: { id } }));
  const named = properties.flatMap(({ rubric }) => rubric?.examples?.map((example) => example.case) ?? []);
  const found = await db.orm.case.findMany({
    where: { taskId: task.id, externalId: { in: named } },
    select: { id: true },
  });
  return { cases: await Promise.all(found.map((it) => blindCase(db, it.id))) };
});
