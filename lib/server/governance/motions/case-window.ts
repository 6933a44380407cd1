import { invalid, quote } from "@/lib/common/problem";
import { windowStart } from "@/lib/rules/governance/window";
import type { WindowFacts } from "@/lib/schemas/motion-evidence";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { Prisma } from "@/lib/server/platform/db";
import type { TaskReader } from "./gathered";

const CITED_CASES = 1_000;

/** Where the scope that a request names stands. A task that declares none has the one scope null. */
export function findScope({ name, state }: Task, scope: string | null | undefined) {
  const found = state.positions.find((it) => it.scope === (scope ?? null));
  if (found) return found;
  const declared = state.declaration.scopes?.join(", ");
  if (scope == null) throw invalid("scope_required", `${name} has a position for each scope. Name one of ${declared}.`);
  throw invalid("unknown_scope", `${name} declares no scope ${quote(scope)}. It has ${declared ?? "none"}.`);
}

/** A condition on `cases c`: a scope's traffic, which leaves out a suite's trials, after a time if one is given. */
export const trafficOf = (task: Task, scope: string | null, since: Date | null) =>
  Prisma.sql`c.task_id = ${task.id} AND c.scenario IS NULL
    ${scope === null ? Prisma.empty : Prisma.sql`AND c.scope = ${scope}`}
    ${since ? Prisma.sql`AND c.occurred_at > ${since}` : Prisma.empty}`;

/** A scope's traffic since its position last changed. */
export const sinceLastMove = (task: Task, scope: string | null) =>
  trafficOf(task, scope, task.state.moved.includes(scope) ? new Date(findScope(task, scope).since) : null);

type Span = { cases: number; from: Date | null; to: Date | null; firstId: number | null; ids: string[] };

/**
 * The latest of the cases that meet a condition on `cases c`. A window of time is full once such cases reach back to
 * its start. `members` selects the window's cases, for whatever else is to be counted in it.
 */
export async function readWindow({ db, now }: TaskReader, declared: WindowFacts["declared"], condition: Prisma.Sql) {
  const start = declared.kind === "duration" ? windowStart(declared.size, now) : null;
  const latest = Prisma.sql`ORDER BY c.occurred_at DESC, c.id DESC`;
  const members = Prisma.sql`(SELECT c.* FROM cases c WHERE ${condition}
    ${start ? Prisma.sql`AND c.occurred_at > ${start}` : Prisma.sql`${latest} LIMIT ${declared.size}`})`;
  const [{ cases, from, to, firstId, ids }] = await db.query<[Span]>`
    SELECT count(*)::int AS cases, min(occurred_at) AS "from", max(occurred_at) AS "to",
      (SELECT id FROM ${members} c ORDER BY occurred_at, id LIMIT 1) AS "firstId",
      ARRAY(SELECT external_id FROM ${members} c ${latest} LIMIT ${CITED_CASES}) AS ids
    FROM ${members} c`;
  const reachesBack = async () =>
    (await db.query<unknown[]>`SELECT 1 FROM cases c WHERE ${condition} AND c.occurred_at <= ${start} LIMIT 1`).length >
    0;
  const full = start ? cases > 0 && (await reachesBack()) : cases === declared.size;
  const facts: WindowFacts = {
    declared,
    from: from?.toISOString() ?? null,
    to: to?.toISOString() ?? null,
    cases,
    full,
  };
  /** For a case that is known to meet the rest of the condition. */
  const holds = ({ occurredAt, caseId }: { occurredAt: number; caseId: number }) =>
    from !== null && (occurredAt - from.getTime() || caseId - firstId!) >= 0;
  return { facts, members, ids, holds };
}

/** An evaluator's verdicts that count, on the cases of a window. */
export async function verdictsIn({ db }: TaskReader, members: Prisma.Sql, evaluatorId: number) {
  const [counts] = await db.query<[{ pass: number; fail: number }]>`
    SELECT count(*) FILTER (WHERE v.verdict = 'pass')::int AS pass, count(*) FILTER (WHERE v.verdict = 'fail')::int AS fail
    FROM ${members} c JOIN verdicts v ON v.case_id = c.id AND v.evaluator_id = ${evaluatorId} AND v.counted`;
  return counts;
}
