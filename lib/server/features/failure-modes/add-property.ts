import { conflict, quote } from "@/lib/common/problem";
import { goldEvaluator } from "@/lib/rules/declarations";
import type { NewProperty } from "@/lib/schemas/failure-modes";
import { parseInput } from "@/lib/schemas/faults";
import { newRubricSchema } from "@/lib/schemas/rubric";
import { writeEvaluators } from "@/lib/server/core/declarations/add-evaluators";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { latestRubricVersion } from "@/lib/server/evidence/rubrics/find-rubrics";
import { governGold, writeRubric } from "@/lib/server/evidence/rubrics/save-rubric";

/** Adds a property that people label, with a rubric of one criterion. They are advisory for it, so it blocks nothing. */
export const addProperty = taskOperation("tasks.edit", (context, { property, criterion }: NewProperty) =>
  governGold(context, async (tx, task) => {
    if (task.evaluators.some((it) => it.property === property))
      throw conflict("property_exists", `${task.name} already has the property ${quote(property)}.`);
    const people = goldEvaluator(property, "advisory");
    const { ref } = people.evaluation_basis;
    if (latestRubricVersion(task, ref) || task.evaluators.some((it) => it.evaluation_basis.ref === ref))
      throw conflict("rubric_exists", `Its rubric would be ${quote(ref)}, which is taken. Choose another name.`);
    await writeRubric(tx, context, task, parseInput(newRubricSchema, { ref, criteria: [criterion] }, "invalid_input"));
    return writeEvaluators(tx, context, task, [people]);
  }),
);
