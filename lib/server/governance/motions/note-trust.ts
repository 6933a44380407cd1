import type { MotionEvidence } from "@/lib/schemas/motion-evidence";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Tx } from "@/lib/server/platform/db";

/**
 * Keeps what an approved decision means for its judges' later calibration: when one was given authority, and that the
 * older labels which it counted stay fresh.
 */
export async function noteTrust(tx: Tx, task: Task, { facts, basis }: MotionEvidence, now: Date) {
  const trusted = "candidate" in facts ? facts.candidate : "predecessor" in facts ? facts.predecessor : null;
  const taskId = task.id;
  if (trusted) await tx.orm.evaluator.updateMany({ where: { taskId, key: trusted.key }, data: { trustedAt: now } });
  if (basis.policy.freshGold) return;
  const keys = (trusted ? [trusted] : "graders" in facts ? facts.graders : []).map(({ key }) => key);
  await tx.orm.evaluator.updateMany({
    where: { taskId, key: { in: keys } },
    data: { olderLabelsFresh: true, attestingImportId: null },
  });
}
