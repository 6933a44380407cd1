import { Prisma } from "@/lib/server/platform/db";

export const raterOf = (userId: string) => `user:${userId}`;

/** Who may label a task, as a condition on `users u`. */
export const mayReview = (task: Prisma.Sql) => Prisma.sql`
  u.removed_at IS NULL AND 'reviewer' = ANY(u.roles) AND (coalesce(cardinality(u.tasks), 0) = 0 OR ${task} = ANY(u.tasks))`;

/** Whether the queue could give the item `q` to someone who is not among these raters and has not skipped it. */
export const hasAnotherReader = (task: Prisma.Sql, raters = Prisma.sql`q.raters`) => Prisma.sql`
  (EXISTS (SELECT FROM case_texts WHERE case_id = q.case_id OFFSET 0) AND EXISTS (
    SELECT FROM users u WHERE ${mayReview(task)} AND 'user:' || u.id <> ALL(${raters})
      AND NOT EXISTS (SELECT FROM assignments WHERE case_id = q.case_id AND user_id = u.id AND state = 'skipped')
      AND coalesce((SELECT bool_or(r.user_id = u.id) FROM class_reviewers r
        WHERE r.task_id = q.task_id AND r.class = q.class
          AND r.user_id IN (SELECT u.id FROM users u WHERE ${mayReview(task)})), true)))`;
