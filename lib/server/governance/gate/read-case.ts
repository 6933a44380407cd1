import { notFound, quote } from "@/lib/common/problem";
import type { GateDecision, GateReason } from "@/lib/schemas/gate";
import type { Outcome } from "@/lib/schemas/ingest";
import type { StoredStanding } from "@/lib/schemas/standing";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { storedStandings } from "@/lib/server/evidence/calibration/standings";
import { PREPARED, Prisma } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";

export type GatedCase = {
  id: number;
  externalId: string;
  class: string | null;
  scope: string | null;
  worker: string | null;
  subjectDigest: string;
  /** Those that count, or else the first error. One that came after its hold ran out is too late. */
  verdicts: { evaluatorId: number; attempt: number; outcome: Outcome }[] | null;
  /** False if no blocking evaluator can have failed its input and output, on this case or another. */
  mayHaveFailed: boolean;
  gold: { property: string; verdict: "pass" | "fail" | "ambiguous"; at: string }[] | null;
  /** The properties whose labels are kept for the test set, and so are not in `gold`. */
  sealed: string[];
  standings: StoredStanding[];
  /** The properties on which people persistently disagree in its class. */
  disagreements: string[];
  hold: { properties: string[]; state: "open" | "ended" | "expired"; expiresAt: string } | null;
  last: { number: number; decision: GateDecision; enforced: boolean; reasons: GateReason[] } | null;
};

/** All that the gate reads of one case, in one round trip of indexed reads that wait for no lock. */
export async function readGatedCase(context: TaskContext, externalId: string): Promise<GatedCase> {
  const { db, task } = context;
  const blocking = task.evaluators.filter(({ authority }) => authority === "blocking").map(({ id }) => id);
  const [found] = await db.query<GatedCase[]>`
    ${PREPARED} SELECT c.id, c.external_id AS "externalId", c.class, c.scope, c.worker, encode(c.subject_digest, 'hex') AS "subjectDigest",
      (SELECT json_agg(v) FROM (
        SELECT DISTINCT ON (evaluator_id) evaluator_id AS "evaluatorId", attempt, verdict AS outcome FROM verdicts
        WHERE case_id = c.id AND (h.state = 'open' AND received_at >= h.expires_at) IS NOT TRUE
        ORDER BY evaluator_id, counted DESC, attempt) v) AS verdicts,
      coalesce(
        (SELECT true FROM crowded_subjects WHERE task_id = c.task_id AND subject_digest = encode(c.subject_digest, 'hex')),
        EXISTS (SELECT FROM (SELECT id, task_id, subject_digest FROM cases WHERE subject_key = c.subject_key OFFSET 0) twin,
            LATERAL (SELECT evaluator_id, verdict FROM verdicts WHERE case_id = twin.id OFFSET 0) v
          WHERE twin.task_id = c.task_id AND twin.subject_digest = c.subject_digest
            AND v.verdict = 'fail' AND v.evaluator_id = ANY(${arrayOf(blocking, "int")}))) AS "mayHaveFailed",
      (SELECT json_agg(json_build_object('property', property, 'verdict', state, 'at', settled_at))
        FROM working_gold WHERE case_id = c.id AND state IN ('pass', 'fail', 'ambiguous')) AS gold,
      ARRAY(SELECT property FROM seals WHERE case_id = c.id AND unsealed_at IS NULL) AS sealed,
      ${storedStandings(context, { className: Prisma.sql`c.class` })} AS standings,
      ARRAY(SELECT property FROM disagreements
        WHERE task_id = c.task_id AND class = coalesce(c.class, '') AND persistent ORDER BY property) AS disagreements,
      CASE WHEN h.case_id IS NOT NULL
        THEN json_build_object('properties', h.properties, 'state', h.state, 'expiresAt', h.expires_at) END AS hold,
      (SELECT json_build_object('number', number, 'decision', decision, 'enforced', enforced, 'reasons', reasons)
        FROM gate_answers WHERE case_id = c.id ORDER BY number DESC LIMIT 1) AS last
    FROM cases c LEFT JOIN holds h ON h.case_id = c.id
    WHERE c.task_id = ${task.id} AND c.external_id = ${externalId}`;
  if (!found) throw notFound(`${task.name} has no case ${quote(externalId)}.`);
  return found;
}
