import { LIMITS } from "@/lib/common/limits";
import { advisoryEvaluator } from "@/lib/rules/declarations";
import { can, type Actor } from "@/lib/rules/permissions";
import { nameSchema } from "@/lib/schemas/common";
import type { Evaluator } from "@/lib/schemas/declaration";
import { writeEvaluators } from "@/lib/server/core/declarations/add-evaluators";
import { loadTask, type Task } from "@/lib/server/core/tasks/find-task";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { incrementGoldRevision } from "@/lib/server/evidence/revisions/gold-revision";
import type { Tx } from "@/lib/server/platform/db";
import { lockIngest, lockLedger } from "@/lib/server/platform/db/locks";

const JUDGES = ["llm_judge", "classifier"] as const;

/** How many more evaluators this sender may add to the task by sending their verdicts. */
export const roomForJudges = (actor: Actor, task: Task) =>
  can(actor, "imports.run") && task.state.status === "active"
    ? Math.max(0, LIMITS.telemetryEvaluators - task.evaluators.length)
    : 0;

/** The advisory judges to declare for those of these keys that are new, and that name a property of the task. */
export function newVersions(actor: Actor, task: Task, keys: Iterable<string>): Evaluator[] {
  const unknown = [...keys].filter((key) => !task.evaluators.some((it) => it.key === key));
  return unknown.flatMap((key) => versionFor(task, key) ?? []).slice(0, roomForJudges(actor, task));
}

/** A new version judges what the one before it did, by the same rubric. */
function versionFor({ state: { declaration } }: Task, key: string): Evaluator | undefined {
  for (const { property } of declaration.evaluators) {
    const technique = JUDGES.find((it) => key.startsWith(`${property}:${it}:`));
    if (!technique) continue;
    const version = key.slice(`${property}:${technique}:`.length);
    if (nameSchema.safeParse(version).data !== version) continue;
    const earlier = declaration.evaluators.findLast((it) => it.property === property && it.technique === technique);
    const { target, evaluation_basis } = earlier ?? advisoryEvaluator({ property, technique, version });
    return { ...advisoryEvaluator({ property, technique, version }), target, evaluation_basis };
  }
  return undefined;
}

/** Declares them in the batch's own transaction, so that a batch which is refused declares nothing. */
export async function declareNewVersions(tx: Tx, context: TaskContext, keys: Set<string>) {
  const { actor, task: seen } = context;
  if (!newVersions(actor, seen, keys).length) return;
  // The batch will take the first two of these locks, and they must come before the ledger's.
  await lockIngest(tx, seen.name);
  await tx.run(incrementGoldRevision(seen.id));
  await lockLedger(tx);
  const task = (await loadTask(tx, seen.name))!;
  const added = newVersions(actor, task, keys);
  if (added.length) await writeEvaluators(tx, context, task, added);
}
