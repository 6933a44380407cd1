import { conflict, invalid, quote } from "@/lib/common/problem";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { visibilityOf } from "@/lib/server/evidence/cases/visibility";
import { mainProperty } from "@/lib/server/evidence/gold/label-sources";

/** The property that notes and tags are about: the one named, or else the first that has labels. */
export async function annotatedProperty({ db, task }: TaskContext, named: string | undefined): Promise<string> {
  const declared = [...new Set(task.evaluators.map((it) => it.property))];
  if (named === undefined) return (await mainProperty(db, task)) ?? declared[0]!;
  if (declared.includes(named)) return named;
  throw invalid(
    "unknown_property",
    `${task.name} declares no property ${quote(named)}. It has ${declared.join(", ")}.`,
  );
}

/** Whoever holds a case for review sees none of its notes and tags, and so cannot change them. */
export async function refuseIfHeld(
  context: Parameters<typeof visibilityOf>[0],
  cases: Iterable<[externalId: string, { id: number }]>,
) {
  const { held } = await visibilityOf(context);
  for (const [externalId, { id }] of cases) {
    if (held.has(id))
      throw conflict("case_held", `You hold the case ${quote(externalId)} for review. Label or skip it first.`);
  }
}
