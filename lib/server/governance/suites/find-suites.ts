import { z } from "zod";
import { notFound, quote } from "@/lib/common/problem";
import { refuseIfStale } from "@/lib/common/stale-version";
import { openedRegressionSchema } from "@/lib/schemas/stored";
import { newSuiteSchema, type Suite } from "@/lib/schemas/suite";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Tx } from "@/lib/server/platform/db";

const storedSuiteSchema = z.object({
  body: newSuiteSchema,
  version: z.int(),
  regressions: z.array(openedRegressionSchema),
  createdAt: z.date(),
});
export type StoredSuite = z.infer<typeof storedSuiteSchema>;

export const toSuite = ({ body, version, createdAt }: StoredSuite): Suite => ({
  ...body,
  version,
  createdAt: createdAt.toISOString(),
});

/** The newest version of each suite that is not retired, by name. */
export async function suitesInForce(db: Tx, task: Task) {
  const rows = await db.query<unknown[]>`
    SELECT s.body, s.version, s.regressions, s.created_at AS "createdAt"
    FROM suites s JOIN (SELECT name, max(version) AS version FROM suites WHERE task_id = ${task.id} GROUP BY name) newest
      USING (name, version)
    WHERE s.task_id = ${task.id} AND NOT s.retired ORDER BY s.name`;
  return rows.map((row) => storedSuiteSchema.parse(row));
}

export async function findSuite(db: Tx, task: Task, name: string): Promise<StoredSuite> {
  const suites = await suitesInForce(db, task);
  const found = suites.find(({ body }) => body.name === name);
  if (found) return found;
  const known = suites.length ? ` It has ${suites.map(({ body }) => body.name).join(", ")}.` : "";
  throw notFound(`${task.name} has no suite ${quote(name)}.${known}`);
}

export async function refuseStaleSuite(db: Tx, task: Task, name: string, basedOn: number | undefined) {
  if (basedOn === undefined) return;
  const current = (await suitesInForce(db, task)).find(({ body }) => body.name === name);
  refuseIfStale(`The suite ${name}`, basedOn, current?.version ?? 0);
}
