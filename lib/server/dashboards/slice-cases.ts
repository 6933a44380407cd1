import { Prisma } from "@/lib/db";
import type { Slice } from "@/lib/schemas/dashboard";
import type { Task } from "../tasks/find-task";
import { within } from "./sum-verdicts";

/** A slice's ids among the latest cases of its dates, as a query. The limit comes first, or a rare class would read all. */
export const latestCases = (task: Task, slice: Slice, limit: number) => Prisma.sql`
  SELECT id FROM (
    SELECT id, class, scope, worker FROM cases WHERE task_id = ${task.id}
      AND occurred_at >= ${slice.from?.toISOString() ?? "-infinity"}::text::timestamptz
      AND occurred_at < ${slice.to?.toISOString() ?? "infinity"}::text::timestamptz
    ORDER BY occurred_at DESC, id DESC LIMIT ${limit}) latest
  WHERE ${within(slice)}`;
