import type { Listener } from "@/lib/server/core/events/events";
import { record } from "@/lib/server/core/ledger/record";
import { bumpGoldRevision } from "@/lib/server/evidence/revisions/gold-revision";

/** Makes working labels, for good, of the sealed ones that the task's new share no longer covers. */
export const unsealAboveShare: Listener<"holdout.lowered"> = async (tx, { task, share, actor, now }) => {
  const unsealed = await tx.query<{ caseId: number }[]>`
    UPDATE seals SET unsealed_at = ${now} WHERE task_id = ${task.id} AND unsealed_at IS NULL AND lot >= ${share}
    RETURNING case_id AS "caseId"`;
  const caseIds = [...new Set(unsealed.map(({ caseId }) => caseId))];
  if (!caseIds.length) return;
  await bumpGoldRevision(tx, task.id, caseIds);
  await record(tx, { actor, now }, task.name, { type: "labels.unsealed", cases: caseIds.length, share });
};
