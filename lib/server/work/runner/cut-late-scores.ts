import type { Listener } from "@/lib/server/core/events/events";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { findRunnable } from "./find-runnable";
import { nextAttempt, type Pending } from "./pending-cases";
import { storeJudgements } from "./store-judgements";
import { cutScores, isThresholdVersion } from "./threshold-method";

const ANY_TIME = new Date("9999-01-01");

/** A score can come after the runner has passed its case, so each threshold version follows it here, as it is stored. */
export const cutLateScores: Listener<"verdicts.added"> = async (tx, { task, caseIds, now }) => {
  const keys = task.evaluators.filter(isThresholdVersion).map(({ key }) => key);
  if (!keys.length) return;
  const where = { taskId: task.id, key: { in: keys }, status: "registered", paused: false };
  for (const { id } of await tx.orm.runnable.findMany({ where, select: { id: true } })) {
    const runnable = await findRunnable(tx, task, id);
    const { method } = runnable;
    if (method.kind !== "threshold" || !task.evaluators.some(({ key }) => key === method.of)) continue;
    const due = await tx.query<Pending[]>`
      SELECT * FROM (SELECT page.id, c.external_id AS "externalId", c.scenario IS NOT NULL AS "isTrial", 0 AS bytes,
          ${nextAttempt(task, runnable, ANY_TIME)} AS attempt
        FROM unnest(${arrayOf(caseIds, "int")}) AS page(id), LATERAL (SELECT * FROM cases WHERE id = page.id OFFSET 0) c) cases
      WHERE attempt IS NOT NULL`;
    const judgementOf = await cutScores(
      tx,
      task,
      method,
      due.map((it) => it.id),
    );
    const judged = due
      .map((pending) => ({ ...pending, judgement: judgementOf(pending.id), at: now }))
      // An error is passed on once. The next attempt waits for a score.
      .filter(({ attempt, judgement }) => attempt === 1 || judgement.verdict !== "error");
    await storeJudgements(tx, task, runnable, judged, now);
  }
};
