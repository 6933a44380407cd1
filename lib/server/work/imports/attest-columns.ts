import { isJudge } from "@/lib/rules/evaluators";
import { keyOf } from "@/lib/schemas/evaluator-key";
import type { Mapping } from "@/lib/schemas/import";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { attestUnseen, judgesBuiltHere } from "@/lib/server/evidence/calibration/attest";
import { ingestLock } from "@/lib/server/platform/db/locks";
import type { ImportRun } from "./import-run";

/** The keys of the judges that a mapping marks `unseen`. */
export const markedUnseen = (mapping: Mapping) =>
  (mapping.verdicts ?? []).flatMap(({ unseen, technique, version, property = mapping.property }) =>
    unseen ? keyOf({ property, technique, version }) : [],
  );

/** Records the owner's word for each judge that the mapping marks `unseen`, except one that was built in the console. */
export async function attestColumns({ context, mapping, row }: ImportRun, task: Task) {
  const marked = markedUnseen(mapping);
  if (!marked.length) return;
  await context.db.transaction(async (tx) => {
    await tx.run(ingestLock(task.name));
    const builtHere = await judgesBuiltHere(tx, task);
    for (const { key } of task.evaluators.filter(isJudge)) {
      if (!marked.includes(key) || builtHere.includes(key)) continue;
      await attestUnseen(
        tx,
        context,
        task,
        { evaluator: key, reason: `Marked as unseen in the import ${row.id}.` },
        row.id,
      );
    }
  });
}
