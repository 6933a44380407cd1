import { marksSchema } from "@/lib/schemas/marked-words";
import { ownLabelSchema, type BlindCase, type OwnLabel, type AssignedCase } from "@/lib/schemas/review";
import type { Rubric } from "@/lib/schemas/rubric";
import { parseStoredText, storedString } from "@/lib/schemas/stored";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { caseContent, type StoredText } from "@/lib/server/evidence/cases/find-case";
import { PREPARED, type Tx } from "@/lib/server/platform/db";
import type { AssignmentRow } from "./assignments";
import { rubricsOf, seenIn } from "./seen-rubrics";

/** The one place where a case is made ready for a reviewer. A field that is not named here does not reach them. */
export async function blindCase(db: Tx, caseId: number): Promise<BlindCase> {
  const [found] = await db.query<[{ externalId: string; class: string | null; kept: boolean } & StoredText]>`
    ${PREPARED} SELECT c.external_id AS "externalId", c.class, t.case_id IS NOT NULL AS kept,
      t.input, t.output, t.reference, t.intent, t.evidence, NULL AS metadata
    FROM cases c LEFT JOIN case_texts t ON t.case_id = c.id WHERE c.id = ${caseId}`;
  const { input, output, reference, intent, evidence, erased } = caseContent(found.kept ? found : null);
  return { id: found.externalId, input, output, reference, intent, evidence, class: found.class, erased };
}

export async function assignedCaseOf(db: Tx, task: Task, assignment: AssignmentRow): Promise<AssignedCase> {
  const { id, caseId, properties, lastAnswer } = assignment;
  const shown = await blindCase(db, caseId);
  const rubrics = await rubricsOf(db, task, seenIn(task, assignment, properties));
  // Where the case is one of the rubric's own examples, its answer is left out.
  const blind = (rubric: Rubric | null) =>
    rubric && { ...rubric, examples: rubric.examples?.filter((example) => example.case !== shown.id) };
  return {
    assignment: id,
    task: task.name,
    simulated: task.simulated,
    lastAnswer,
    case: shown,
    properties: properties.map((property, at) => ({ property, rubric: blind(rubrics[at]!) })),
  };
}

/** The label rows that assignments point to, each with what the person said. */
export async function ownLabels(db: Tx, labelIds: number[]) {
  if (!labelIds.length) return [];
  const rows = await db.orm.label.findMany({
    where: { id: { in: labelIds } },
    include: { text: true, marked: true, void: true },
    orderBy: { id: "asc" },
  });
  return rows.map(({ id, property, verdict, score, criteria, tags, text, marked, void: voided }) => ({
    id,
    voided: voided !== null,
    withdrawn: verdict === "withdrawn",
    said: {
      property,
      verdict: verdict as OwnLabel["verdict"],
      reason: storedString(text?.reason),
      score,
      criteria: ownLabelSchema.shape.criteria.parse(criteria),
      tags,
      marks: parseStoredText(marksSchema, marked?.marks) ?? [],
    },
  }));
}
