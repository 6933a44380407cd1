import { addDays } from "@/lib/common/time";
import type { ReviewerProgress } from "@/lib/schemas/agreement";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { Prisma } from "@/lib/server/platform/db";

type Row = Omit<ReviewerProgress, "name" | "imported" | "lastAt"> & { rater: string; lastAt: Date | null };

/**
 * How much each rater has done, and how often their labels stood where someone else read the case too. Fails and passes
 * are kept apart, since every fail is read again and few passes are. A follow-up read is work done, but its case was
 * not a random one, so it is in neither figure.
 */
export function reviewerProgress({ db, task, now }: TaskContext, property: string, className: string | undefined) {
  const inClass = className
    ? Prisma.sql`(SELECT class FROM cases WHERE id = case_id) = ${className}`
    : Prisma.sql`true`;
  const record = (verdict: string) => Prisma.sql`json_build_object(
    'checked', count(*) FILTER (WHERE verdict = ${verdict} AND gold IN ('pass', 'fail', 'ambiguous')),
    'stood', count(*) FILTER (WHERE verdict = ${verdict} AND gold = verdict))`;
  return db.query<Row[]>`
    SELECT rater, count(created_at)::int AS labels, count(*) FILTER (WHERE created_at > ${addDays(now, -7)})::int AS "lastWeek",
      count(*) FILTER (WHERE verdict = 'skipped')::int AS skipped,
      count(*) FILTER (WHERE verdict = 'cannot-judge')::int AS "cannotJudge", max(created_at) AS "lastAt",
      ${record("pass")} AS passes, ${record("fail")} AS fails
    FROM (
      SELECT rater, verdict, created_at, CASE WHEN reads > 1 AND NOT follow_up
        THEN (SELECT state FROM working_gold WHERE case_id = l.case_id AND property = ${property}) END AS gold
      FROM (SELECT case_id, rater, verdict, created_at, follow_up, adjudication,
          count(*) FILTER (WHERE verdict <> 'cannot-judge') OVER (PARTITION BY case_id) AS reads
        FROM live_labels WHERE task_id = ${task.id} AND property = ${property} AND ${inClass}) l
      WHERE NOT adjudication
      UNION ALL SELECT 'user:' || user_id, 'skipped', NULL, NULL FROM assignments
      WHERE state = 'skipped' AND task_id = ${task.id} AND ${property} = ANY(properties) AND ${inClass} OFFSET 0) answers
    GROUP BY rater ORDER BY labels DESC, rater`;
}
