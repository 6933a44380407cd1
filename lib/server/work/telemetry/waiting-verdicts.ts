import { toStoredText } from "@/lib/common/json";
import { LIMITS } from "@/lib/common/limits";
import { storedString } from "@/lib/schemas/stored";
import { loadTask } from "@/lib/server/core/tasks/find-task";
import type { Db, Tx } from "@/lib/server/platform/db";
import { lockIngest } from "@/lib/server/platform/db/locks";
import { arrayOf, unnest } from "@/lib/server/platform/db/unnest";
import { defineJob, noPayload } from "@/lib/server/platform/jobs/define-job";
import { joinVerdicts, type UnmatchedVerdict } from "./join-verdicts";
import { countTelemetry, forgetOldCounts, oldestWaiting } from "./telemetry-counts";

/** Keeps verdicts until their cases come. Past the task's limits the oldest go, and it says how many those were. */
export async function keepWaiting(tx: Tx, taskId: number, verdicts: UnmatchedVerdict[], now: Date): Promise<number> {
  if (!verdicts.length) return 0;
  const rows = unnest(verdicts, {
    subjects: ["json", (it) => JSON.stringify(it.subjects)],
    evaluator: ["text", (it) => it.evaluator],
    verdict: ["text", (it) => it.verdict],
    score: ["float8", (it) => it.score],
    reason: ["text", (it) => toStoredText(it.reason)],
    at: ["timestamptz", (it) => it.at],
  });
  await tx.execute`
    INSERT INTO waiting_verdicts (task_id, subjects, evaluator, verdict, score, reason, at, received_at)
    SELECT ${taskId}, ARRAY(SELECT json_array_elements_text(subjects)), evaluator, verdict, score, reason, at, ${now}
    FROM ${rows}`;
  return tx.execute`
    DELETE FROM waiting_verdicts WHERE task_id = ${taskId} AND id <= (
      SELECT max(id) FROM (
        SELECT id, count(*) OVER newer AS verdicts, sum(octet_length(reason)) OVER newer AS bytes
        FROM waiting_verdicts WHERE task_id = ${taskId} WINDOW newer AS (ORDER BY id DESC)) t
      WHERE verdicts > ${LIMITS.waitingVerdicts} OR bytes > ${LIMITS.requestBytes})`;
}

/** Takes out the verdicts that wait for a case of one of these names. */
export async function takeWaiting(tx: Tx, taskId: number, names: string[], now: Date): Promise<UnmatchedVerdict[]> {
  if (!names.length) return [];
  const rows = await tx.query<UnmatchedVerdict[]>`
    DELETE FROM waiting_verdicts WHERE task_id = ${taskId} AND received_at > ${oldestWaiting(now)}
      AND EXISTS (SELECT FROM unnest(subjects) AS name WHERE name IN (SELECT unnest(${arrayOf(names, "text")})))
    RETURNING subjects, evaluator, verdict, score, reason, at`;
  return rows.map((row) => ({ ...row, reason: storedString(row.reason) }));
}

/** A case that came through the API or an import may be erased before its waiting verdicts have joined it. */
export async function eraseWaitingReasons(tx: Tx, caseIds: number[]) {
  await tx.execute`
    UPDATE waiting_verdicts SET reason = NULL WHERE id IN (
      SELECT w.id FROM waiting_verdicts w, unnest(w.subjects) AS name, cases c
      WHERE c.id = ANY(${arrayOf(caseIds, "int")}) AND c.task_id = w.task_id AND c.external_id = name)`;
}

const NEVER_CAME = "Evaluations were dropped, since the spans that they name did not make a case within 12 hours.";

async function forgetExpired(db: Db, now: Date) {
  const where = { receivedAt: { lte: oldestWaiting(now) } };
  const expired = await db.query<{ id: number; name: string }[]>`
    SELECT id, name FROM tasks WHERE id IN (SELECT task_id FROM waiting_verdicts WHERE received_at <= ${oldestWaiting(now)})`;
  for (const { id: taskId, name } of expired) {
    await db.transaction(async (tx) => {
      await lockIngest(tx, name);
      const { count } = await tx.orm.waitingVerdict.deleteMany({ where: { ...where, taskId } });
      if (count) await countTelemetry(tx, taskId, {}, [{ kind: "warning", message: NEVER_CAME, count }], now);
    });
  }
  await db.execute`
    DELETE FROM waiting_fragments WHERE (task_id, span) IN (
      SELECT task_id, span FROM waiting_fragments WHERE received_at <= ${oldestWaiting(now)})`;
  await db.orm.spanLink.deleteMany({ where });
  await forgetOldCounts(db, now);
}

/** Forgets what has waited too long, and joins verdicts to cases that came by another way than telemetry. */
export const sweepWaitingVerdicts = defineJob({
  name: "sweep-waiting-verdicts",
  lane: "upkeep",
  payload: noPayload,
  cron: "* * * * *",
  async run({ db, now }) {
    await forgetExpired(db, now);
    const arrived = await db.query<{ task: string; ids: string[] }[]>`
      SELECT t.name AS task, array_agg(DISTINCT wanted.id) AS ids
      FROM waiting_verdicts w JOIN tasks t ON t.id = w.task_id, unnest(w.subjects) AS wanted(id),
        LATERAL (SELECT FROM cases WHERE external_id = wanted.id AND task_id + 0 = w.task_id OFFSET 0) c
      GROUP BY t.name`;
    for (const { task: name, ids } of arrived) {
      await db.transaction(async (tx) => {
        await lockIngest(tx, name);
        const task = (await loadTask(tx, name))!;
        await joinVerdicts(tx, task, await takeWaiting(tx, task.id, ids, now), now);
      });
    }
  },
});
