import { conflict, invalid } from "@/lib/common/problem";
import { isJudge } from "@/lib/rules/evaluators";
import type { Actor } from "@/lib/rules/permissions";
import type { Attestation } from "@/lib/schemas/calibration";
import { record } from "@/lib/server/core/ledger/record";
import { findEvaluator, type Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { bumpGoldRevision, markDrawsChanged } from "@/lib/server/evidence/revisions/gold-revision";
import type { Tx } from "@/lib/server/platform/db";
import { ingestLock, lockLedger } from "@/lib/server/platform/db/locks";

/** The keys of the judges that were built in this console. They were tried on its labels, so no one can attest otherwise. */
export async function judgesBuiltHere(db: Tx, task: Task) {
  const built = await db.orm.runnable.findMany({
    where: { taskId: task.id, status: "registered" },
    select: { key: true },
  });
  return built.map(({ key }) => key);
}

/**
 * Records an owner's word that a judge never saw the task's earlier labels, which makes them fresh for it. A word given
 * in an import lasts as long as that import, unless it is given again outside one.
 */
export async function attestUnseen(
  tx: Tx,
  author: { actor: Actor; now: Date },
  task: Task,
  attestation: Attestation,
  importId: string | null = null,
) {
  const judge = findEvaluator(task, attestation.evaluator);
  if (!isJudge(judge)) throw invalid("not_a_grader", `${judge.key} is not a judge, so it needs no fresh labels.`);
  if ((await judgesBuiltHere(tx, task)).includes(judge.key)) {
    throw conflict(
      "built_here",
      `${judge.key} was built in this console, where drafts are tried on the labels. Draw a sample to get fresh ones.`,
    );
  }
  await bumpGoldRevision(tx, task.id, []);
  await lockLedger(tx);
  const open = [{ olderLabelsFresh: false }, ...(importId ? [] : [{ attestingImportId: { not: null } }])];
  const data = { olderLabelsFresh: true, attestingImportId: importId };
  if (!(await tx.orm.evaluator.updateMany({ where: { id: judge.id, OR: open }, data })).count) return;
  await markDrawsChanged(tx, task.id);
  await record(tx, author, task.name, { type: "judge.attested", ...attestation });
}

export const attest = taskOperation("gold.manage", (context, { evaluator, reason }: Attestation) =>
  context.db.transaction(async (tx) => {
    // A batch of verdicts may hold the judge's row while it waits for the gold lock.
    await tx.run(ingestLock(context.task.name));
    await attestUnseen(tx, context, context.task, { evaluator, reason });
  }),
);
