import { notFound, quote } from "@/lib/common/problem";
import type { GateDecision, GateReason } from "@/lib/schemas/gate";
import type { Outcome } from "@/lib/schemas/ingest";
import type { StoredStanding } from "@/lib/schemas/standing";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { storedStandings } from "@/lib/server/evidence/calibration/standings";
import { PREPARED, Prisma } from "@/lib/server/platform/db";
import { groupCalls } from "@/lib/server/platform/db/group-calls";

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
  /** Whether it has an item in the review queue, open or not. */
  isQueued: boolean;
  last: { number: number; decision: GateDecision; enforced: boolean; reasons: GateReason[] } | null;
};

const blockingIds = ({ evaluators }: Task) =>
  evaluators.filter(({ authority }) => authority === "blocking").map(({ id }) => id);

/** All that the gate reads of these cases, in one round trip of indexed reads that wait for no lock. */
function selectGatedCases(context: TaskContext, externalIds: string[]) {
  const { db, task } = context;
  // The ids go as JSON, so that one prepared plan serves a group of any size. `lookUpCases` explains how they are found.
  return db.query<GatedCase[]>`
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
            AND v.verdict = 'fail' AND v.evaluator_id = ANY(${blockingIds(task)}::int[]))) AS "mayHaveFailed",
      (SELECT json_agg(json_build_object('property', property, 'verdict', state, 'at', settled_at))
        FROM working_gold WHERE case_id = c.id AND state IN ('pass', 'fail', 'ambiguous')) AS gold,
      ARRAY(SELECT property FROM seals WHERE case_id = c.id AND unsealed_at IS NULL) AS sealed,
      ${storedStandings(context, { className: Prisma.sql`c.class` })} AS standings,
      ARRAY(SELECT property FROM disagreements
        WHERE task_id = c.task_id AND class = coalesce(c.class, '') AND persistent ORDER BY property) AS disagreements,
      CASE WHEN h.case_id IS NOT NULL
        THEN json_build_object('properties', h.properties, 'state', h.state, 'expiresAt', h.expires_at) END AS hold,
      EXISTS (SELECT FROM queue_items WHERE case_id = c.id OFFSET 0) AS "isQueued",
      (SELECT json_build_object('number', number, 'decision', decision, 'enforced', enforced, 'reasons', reasons)
        FROM gate_answers WHERE case_id = c.id ORDER BY number DESC LIMIT 1) AS last
    FROM json_array_elements_text(${JSON.stringify(externalIds)}::json) AS wanted(id)
      CROSS JOIN LATERAL (SELECT * FROM cases WHERE external_id = wanted.id AND task_id + 0 = ${task.id} LIMIT 1) c
      LEFT JOIN LATERAL (SELECT * FROM holds WHERE case_id = c.id LIMIT 1) h ON true`;
}

const readInGroup = groupCalls<{ context: TaskContext; externalId: string }, GatedCase | undefined>({
  // Everything that the statement takes from the task.
  keyOf: ({ context: { task } }) => [task.id, task.state.policyVersion, ...blockingIds(task)].join(),
  async run(_db, calls) {
    // By the latest clock, a status is never younger than it is for any of the callers.
    const { context } = calls.reduce((latest, it) => (it.context.now > latest.context.now ? it : latest));
    const rows = await selectGatedCases(context, [...new Set(calls.map(({ externalId }) => externalId))]);
    const byId = new Map(rows.map((row) => [row.externalId, row]));
    return calls.map(({ externalId }) => byId.get(externalId));
  },
});

export async function readGatedCase(context: TaskContext, externalId: string): Promise<GatedCase> {
  const found = await readInGroup(context.db, { context, externalId });
  if (!found) throw notFound(`${context.task.name} has no case ${quote(externalId)}.`);
  return found;
}
