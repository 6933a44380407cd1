import { groupOf } from "@/lib/rules/calibration/groups";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Tx } from "@/lib/server/platform/db";
import { readGrouping } from "./case-groups";

type NewSources = {
  /** The cases that gave it an example, training data or a threshold. Their groups count toward none of its rates. */
  caseIds: number[];
  /** True if the console built it from those cases alone. Every other group is then fresh, if it is for each stage. */
  readNothingElse?: boolean;
  /** The keys of the declared evaluators whose verdicts or scores it uses. What they were built from, it was too. */
  stages?: string[];
};

/** Adds to the record of what a draft was built from. Call it before the draft is registered, or as it is. */
export async function recordSources(tx: Tx, task: Task, runnableId: number, sources: NewSources) {
  const before = await tx.orm.versionSources.findUnique({ where: { runnableId } });
  // Both names of each group are kept, so that a change to the task's `groupBy` loses none.
  const groups = (await readGrouping(tx, task, sources.caseIds)).flatMap((it) => [
    groupOf(it, true),
    groupOf(it, false),
  ]);
  const data = {
    groups: [...new Set([...(before?.groups ?? []), ...groups])],
    readNothingElse: sources.readNothingElse ?? before?.readNothingElse ?? false,
    stages: [...new Set([...(before?.stages ?? []), ...(sources.stages ?? [])])],
  };
  await tx.orm.versionSources.upsert({ where: { runnableId }, create: { runnableId, ...data }, update: data });
}
