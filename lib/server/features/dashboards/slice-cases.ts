import type { Slice } from "@/lib/schemas/dashboard";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { within } from "@/lib/server/evidence/traffic/sum-verdicts";
import { Prisma } from "@/lib/server/platform/db";

/** A slice's ids among the latest cases of its dates, as a query. The limit comes first, or a rare class would read all. */
export const latestCases = (task: Task, slice: Slice, limit: number) => Prisma.sql`
  SELECT id FROM (
    SELECT id, class, scope, worker FROM cases WHERE task_id = ${task.id}
      AND occurred_at >= ${slice.from?.toISOString() ?? "-infinity"}::text::timestamptz
      AND occurred_at < ${slice.to?.toISOString() ?? "infinity"}::text::timestamptz
    ORDER BY occurred_at DESC, id DESC LIMIT ${limit}) latest
  WHERE ${within(slice)}`;
