import type { Tx } from "@/lib/db";
import { notFound, quote } from "@/lib/problem";
import type { Outcome } from "@/lib/schemas/evidence";
import type { GateDecision, GateReason } from "@/lib/schemas/gate";
import type { Task } from "../tasks/find-task";

export type GatedCase = {
  id: number;
  externalId: string;
  class: string | null;
  scope: string | null;
  worker: string | null;
  subjectDigest: string;
  verdicts: { evaluatorId: number; attempt: number; outcome: Outcome }[] | null;
  gold: { property: string; verdict: "pass" | "fail"; at: string }[] | null;
  hold: { properties: string[]; state: "open" | "ended" | "expired"; expiresAt: string } | null;
  last: { number: number; decision: GateDecision; enforced: boolean; reasons: GateReason[] } | null;
};

/** All that the gate reads of one case, in one round trip of indexed reads that wait for no lock. */
export async function readGatedCase(db: Tx, task: Task, externalId: string): Promise<GatedCase> {
  const [found] = await db.$queryRaw<GatedCase[]>`
    SELECT c.id, c.external_id AS "externalId", c.class, c.scope, c.worker, encode(c.subject_digest, 'hex') AS "subjectDigest",
      (SELECT json_agg(v) FROM (
        SELECT DISTINCT ON (evaluator_id) evaluator_id AS "evaluatorId", attempt, verdict AS outcome
        FROM verdicts WHERE case_id = c.id ORDER BY evaluator_id, counted DESC, attempt) v) AS verdicts,
      (SELECT json_agg(json_build_object('property', property, 'verdict', state, 'at', settled_at))
        FROM gold WHERE case_id = c.id AND state IN ('pass', 'fail')) AS gold,
      (SELECT json_build_object('properties', properties, 'state', state, 'expiresAt', expires_at)
        FROM holds WHERE case_id = c.id) AS hold,
      (SELECT json_build_object('number', number, 'decision', decision, 'enforced', enforced, 'reasons', reasons)
        FROM gate_answers WHERE case_id = c.id ORDER BY number DESC LIMIT 1) AS last
    FROM cases c WHERE c.task_id = ${task.id} AND c.external_id = ${externalId}`;
  if (!found) throw notFound(`${task.name} has no case ${quote(externalId)}.`);
  return found;
}
