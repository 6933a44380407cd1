import { Prisma } from "@/lib/db";
import type { Slice } from "@/lib/schemas/dashboard";
import type { Task } from "../tasks/find-task";
import { within } from "./sum-verdicts";

/** The ids of a slice's latest cases, as a query. */
export const latestCases = (task: Task, slice: Slice, limit: number) => Prisma.sql`
  SELECT id FROM cases WHERE task_id = ${task.id} AND ${within(slice)}
    AND occurred_at >= ${slice.from?.toISOString() ?? "-infinity"}::text::timestamptz
    AND occurred_at < ${slice.to?.toISOString() ?? "infinity"}::text::timestamptz
  ORDER BY occurred_at DESC, id DESC LIMIT ${limit}`;
