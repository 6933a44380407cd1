import { quote } from "@/lib/common/problem";
import { refuse } from "@/lib/schemas/faults";
import type { NewRubric, WithExamples } from "@/lib/schemas/rubric";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { storedCases } from "@/lib/server/evidence/cases/stored-cases";
import { bumpGoldRevision } from "@/lib/server/evidence/revisions/gold-revision";
import type { Tx } from "@/lib/server/platform/db";

/** The rows of the cases that a rubric shows as examples, in its order. It throws unless each is a case of the task. */
export async function findExamples(db: Tx, task: Task, { examples = [] }: WithExamples): Promise<number[]> {
  if (!examples.length) return [];
  const cases = await storedCases(
    db,
    task.id,
    examples.map((it) => it.case),
  );
  const faults = examples.flatMap((it, index) => {
    const message = `${task.name} has no case ${quote(it.case)}. An example is a case that was sent.`;
    return cases.has(it.case) ? [] : { code: "unknown_case", path: `/examples/${index}/case`, message };
  });
  if (faults.length) throw refuse("unknown_case", faults);
  return examples.map((it) => cases.get(it.case)!.id);
}

/** Takes a rubric's examples out of the rates of these properties, for good. Hold the task's gold lock first. */
export async function setExamplesAside(tx: Tx, task: Task, rubric: NewRubric, properties: string[]) {
  const caseIds = await findExamples(tx, task, rubric);
  const data = caseIds.flatMap((caseId) => [...new Set(properties)].map((property) => ({ caseId, property })));
  const { count } = await tx.orm.rubricExample.createMany({ data, skipDuplicates: true });
  if (count) await bumpGoldRevision(tx, task.id, caseIds);
}
