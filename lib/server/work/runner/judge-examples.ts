import { conflict, quote } from "@/lib/common/problem";
import { missingExample, type Example } from "@/lib/rules/runner/judge-prompt";
import type { JudgeMethod } from "@/lib/schemas/method";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { storedCases } from "@/lib/server/evidence/cases/stored-cases";
import { sealedProperties } from "@/lib/server/evidence/holdout/seals";
import { isDigest, withNoteTexts } from "@/lib/server/evidence/rubrics/example-notes";
import { findExamples } from "@/lib/server/evidence/rubrics/rubric-examples";
import type { Tx } from "@/lib/server/platform/db";
import { methodFault } from "./method-handler";
import { readSubjects } from "./read-subjects";

/** The examples that a judge has of its own, beside its rubric's. It throws a problem if one has been erased. */
export async function ownExamples(db: Tx, task: Task, method: JudgeMethod): Promise<Example[]> {
  if (!method.examples?.length) return [];
  const caseIds = await findExamples(db, task, method);
  const subjects = await readSubjects(db, caseIds);
  const { examples = [] } = await withNoteTexts(db, task.id, method);
  return examples.map((example, at) => {
    const subject = subjects.get(caseIds[at]!);
    if (!subject) throw conflict("example_erased", missingExample(null, example.case));
    // A prompt that is being tried has not been stored, and so still has the text of its new notes.
    const given = method.examples![at]!.note;
    return { ...example, subject, note: given && !isDigest(given) ? given : example.note };
  });
}

/** Refuses an example that is no case of the task, has been erased, or belongs to the test set. */
export async function checkExamples(db: Tx, task: Task, property: string, { examples = [] }: JudgeMethod) {
  if (!examples.length) return;
  const cases = await storedCases(
    db,
    task.id,
    examples.map((it) => it.case),
  );
  for (const [at, { case: id }] of examples.entries()) {
    const fault = (code: string, message: string) => methodFault(`examples/${at}/case`, code, message);
    const caseId = cases.get(id)?.id;
    if (!caseId) throw fault("unknown_case", `${task.name} has no case ${quote(id)}.`);
    if (!(await db.orm.caseText.count({ where: { caseId } })))
      throw fault("example_erased", `The text of case ${quote(id)} has been erased, so it cannot be an example.`);
    if ((await sealedProperties(db, caseId)).includes(property))
      throw fault("sealed_example", `Case ${quote(id)} is in the test set, so it cannot be an example.`);
  }
}
