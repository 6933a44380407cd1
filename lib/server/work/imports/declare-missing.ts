import { advisoryEvaluator, goldEvaluator, starterDeclaration } from "@/lib/rules/declarations";
import { humanEvaluator } from "@/lib/rules/evaluators";
import { declarationSchema } from "@/lib/schemas/declaration";
import { keyOf } from "@/lib/schemas/evaluator-key";
import { parseInput } from "@/lib/schemas/faults";
import type { Mapping } from "@/lib/schemas/import";
import type { Context } from "@/lib/server/core/access/operation";
import { writeEvaluators } from "@/lib/server/core/declarations/add-evaluators";
import { writeDeclaration } from "@/lib/server/core/declarations/declare-task";
import { loadTask } from "@/lib/server/core/tasks/find-task";
import type { Tx } from "@/lib/server/platform/db";
import { lockLedger } from "@/lib/server/platform/db/locks";
import type { Needs } from "./check-import";

export const labelledProperties = ({ labels = [], property }: Mapping) => [
  ...new Set(labels.map((label) => label.property ?? property)),
];

/** Declares the task, or the advisory evaluators that it lacks. */
export async function declareMissing(tx: Tx, context: Context, importId: string, mapping: Mapping, needs: Needs) {
  await lockLedger(tx);
  const task = await loadTask(tx, mapping.task);
  const declaration = task?.state.declaration ?? starterDeclaration(mapping.task, mapping.property);
  const declared = new Set(declaration.evaluators.map(keyOf));
  const added = [
    ...labelledProperties(mapping)
      .filter((property) => !humanEvaluator(declaration, property))
      .map((property) => goldEvaluator(property, "advisory")),
    ...needs.judges.filter((judge) => !declared.has(keyOf(judge))).map(advisoryEvaluator),
  ];
  if (task && !added.length) return;
  // A key that an earlier declaration had keeps the time, and the import, of its first registration.
  const earlier = task ? await tx.orm.evaluator.findMany({ where: { taskId: task.id }, select: { id: true } }) : [];
  if (task) await writeEvaluators(tx, context, task, added);
  else {
    const first = { ...declaration, evaluators: [...declaration.evaluators, ...added] };
    if (needs.scopes.length) first.scopes = needs.scopes;
    await writeDeclaration(tx, context, parseInput(declarationSchema, first, "invalid_declaration"));
  }
  await tx.orm.evaluator.updateMany({
    where: { task: { name: mapping.task }, id: { notIn: earlier.map(({ id }) => id) } },
    data: { importId },
  });
  const declaredVersion = (task?.state.latestVersion ?? 0) + 1;
  await tx.orm.import.updateMany({ where: { id: importId }, data: { declaredVersion } });
}
