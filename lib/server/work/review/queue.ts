import { humanEvaluator } from "@/lib/rules/evaluators";
import type { Queue } from "@/lib/schemas/review";
import type { Context } from "@/lib/server/core/access/operation";
import { findTask, visibleTasks, type Task } from "@/lib/server/core/tasks/find-task";
import { hasAnotherReader, mayReview, raterOf } from "@/lib/server/evidence/gold/readers";
import { mapResult, PREPARED, Prisma, queryStatement, type Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";

/** The one task that was named, or all that the person may see. */
export const tasksToReview = async (context: Context, task?: string | null) =>
  task ? [await findTask(context, task)].filter(({ state }) => !state.archived) : visibleTasks(context);

export const labelledProperties = ({ evaluators, state }: Task) => [
  ...new Set(evaluators.map((it) => it.property).filter((it) => humanEvaluator(state.declaration, it))),
];

/** How many more people an open item `q` is for. Reads beyond those that were planned go to one person at a time. */
export const FREE_SLOTS = Prisma.sql`greatest(1, q.needed - cardinality(q.raters))`;

/**
 * The queue as one person sees it, in parts of SQL over `queue_items q` and `scope t`. All but `readable` look only at
 * the item's own row and at small sets, so that passing over thousands of items costs little.
 */
function queueOf({ actor, now }: Context, tasks: Task[]) {
  const scope = JSON.stringify(tasks.map((it) => ({ id: it.id, name: it.name, properties: labelledProperties(it) })));
  const open = Prisma.sql`q.task_id = t.id AND q.open AND q.property = ANY(t.properties)`;
  return {
    sets: Prisma.sql`
      scope AS MATERIALIZED (
        SELECT s.id, s.name, s.properties, ARRAY(
          SELECT r.class FROM class_reviewers r JOIN users u ON u.id = r.user_id
          WHERE r.task_id = s.id AND ${mayReview(Prisma.sql`s.name`)}
          GROUP BY r.class HAVING NOT bool_or(u.id = ${actor.id})) AS barred
        FROM jsonb_to_recordset(${scope}::jsonb) AS s(id int, name text, properties text[])),
      taken AS MATERIALIZED (
        SELECT a.case_id, p.property FROM assignments a, unnest(a.properties) AS p(property),
          LATERAL (SELECT ${FREE_SLOTS} AS slots FROM queue_items q
            WHERE case_id = a.case_id AND property = p.property OFFSET 0) item
        WHERE a.state = 'held' AND a.expires_at > ${now} AND a.user_id <> ${actor.id}
        GROUP BY a.case_id, p.property, item.slots HAVING count(*) >= item.slots)`,
    open,
    wanted: Prisma.sql`${open}
      AND (q.sample_id IS NOT NULL OR q.handpicked OR q.follow_up OR q.held_until IS NULL OR q.held_until > ${now})`,
    readable: Prisma.sql`EXISTS (SELECT FROM case_texts WHERE case_id = q.case_id OFFSET 0)`,
    mine: Prisma.sql`(${raterOf(actor.id)} <> ALL(q.raters) AND (q.class IS NULL OR q.class <> ALL(t.barred)))`,
    skipped: Prisma.sql`(q.case_id IN (SELECT case_id FROM assignments WHERE user_id = ${actor.id} AND state = 'skipped'))`,
    taken: Prisma.sql`((q.case_id, q.property) IN (SELECT * FROM taken))`,
    urgent: Prisma.sql`q.held_until > ${now}`,
  };
}

export type Candidate = { caseId: number; taskId: number; urgent: boolean; followUp: boolean };

/** Enough that people who ask at the same moment each find one that no other is taking. */
const CANDIDATES = 24;

/**
 * The first cases that the person could take: the holds that expire soonest, and the follow-up reads and the rest, each
 * in their shuffled order.
 */
export function firstInQueue(db: Tx, context: Context, tasks: Task[], except: number[]) {
  const { sets, wanted, readable, mine, skipped, taken, urgent } = queueOf(context, tasks);
  const first = (kind: Prisma.Sql, order: string) => Prisma.sql`(
    SELECT q.case_id AS "caseId", q.task_id AS "taskId", (${urgent}) IS TRUE AS urgent, q.follow_up AS "followUp"
    FROM scope t, LATERAL (
      SELECT * FROM (
        SELECT * FROM queue_items q
        WHERE ${wanted} AND ${kind} AND ${mine} AND ${skipped} IS NOT TRUE AND ${taken} IS NOT TRUE
          AND q.case_id <> ALL(${arrayOf(except, "int")})
        ORDER BY ${Prisma.raw(order)} OFFSET 0) q
      WHERE ${readable} LIMIT ${CANDIDATES}) q
    ORDER BY ${Prisma.raw(order)} LIMIT ${CANDIDATES})`;
  return db.query<Candidate[]>`${PREPARED} WITH ${sets}
    ${first(urgent, "q.held_until, q.place")}
    UNION ALL ${first(Prisma.sql`q.follow_up AND (${urgent}) IS NOT TRUE`, "q.place")}
    UNION ALL ${first(Prisma.sql`NOT q.follow_up AND (${urgent}) IS NOT TRUE`, "q.place")}`;
}

/**
 * The properties of a case that the queue would give this person now. One who has taken back a label gets the case again
 * even if that label ended the hold that queued it.
 */
export function selectOpenProperties(context: Context, task: Task, caseId: number, afterUndo = false) {
  const { sets, open, wanted, readable, mine, taken } = queueOf(context, [task]);
  const found = queryStatement<{ property: string }[]>`${PREPARED} WITH ${sets}
    SELECT q.property FROM (SELECT * FROM queue_items WHERE case_id = ${caseId} OFFSET 0) q, scope t
    WHERE ${afterUndo ? open : wanted} AND ${readable} AND ${mine} AND NOT ${taken}`;
  return mapResult(found, (rows) =>
    labelledProperties(task).filter((it) => rows.some(({ property }) => property === it)),
  );
}

type Counts = Pick<Queue, "available" | "urgent" | "skipped" | "heldByOthers" | "forOthers"> & { taskId: number };

/**
 * Every case that still needs a label, counted once under the best standing that any of its properties has. A follow-up
 * read that no one can give is not work that is left.
 */
export function countQueues(db: Tx, context: Context, tasks: Task[]) {
  const { sets, wanted, readable, mine, skipped, taken, urgent } = queueOf(context, tasks);
  return db.query<Counts[]>`WITH ${sets}
    SELECT t.id AS "taskId", counts.* FROM scope t, LATERAL (
      SELECT count(*) FILTER (WHERE standing <= 1)::int AS available, count(*) FILTER (WHERE standing = 0)::int AS urgent,
        count(*) FILTER (WHERE standing = 2)::int AS skipped, count(*) FILTER (WHERE standing = 3)::int AS "heldByOthers",
        count(*) FILTER (WHERE standing = 4)::int AS "forOthers"
      FROM (
        SELECT min(CASE WHEN NOT ${mine} THEN CASE WHEN NOT q.follow_up OR ${hasAnotherReader(Prisma.sql`t.name`)} THEN 4 END
          WHEN ${taken} THEN 3 WHEN ${skipped} THEN 2 WHEN ${urgent} THEN 0 ELSE 1 END) AS standing
        FROM queue_items q WHERE ${wanted} AND ${readable} GROUP BY q.case_id) cases) counts`;
}
