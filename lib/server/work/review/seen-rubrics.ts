import { z } from "zod";
import { humanEvaluator } from "@/lib/rules/evaluators";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { findRubrics, latestRubricVersion } from "@/lib/server/evidence/rubrics/find-rubrics";
import type { Tx } from "@/lib/server/platform/db";
import type { AssignmentRow } from "./assignments";

/** The rubric that a reviewer was shown for a property. Version 0 is none. */
const seenSchema = z.object({ property: z.string(), ref: z.string(), version: z.int() });
export type Seen = z.infer<typeof seenSchema>;

export function inForceFor(task: Task, property: string): Seen {
  const ref = humanEvaluator(task.state.declaration, property)?.evaluation_basis.ref ?? "";
  return { property, ref, version: latestRubricVersion(task, ref) };
}

/** What the assignment was last shown with or, where it does not say, what is in force. */
export function seenIn(task: Task, { rubrics }: Pick<AssignmentRow, "rubrics">, properties: string[]): Seen[] {
  const shown = seenSchema.array().parse(rubrics);
  return properties.map((property) => shown.find((it) => it.property === property) ?? inForceFor(task, property));
}

/** Each one's rubric, in order. */
export async function rubricsOf(db: Tx, task: Task, seen: Seen[]) {
  const wanted = seen.flatMap(({ ref, version }) => (version ? { ref, version } : []));
  const found = await findRubrics(db, task, wanted);
  return seen.map(({ ref, version }) => found.find((it) => it.ref === ref && it.version === version) ?? null);
}
