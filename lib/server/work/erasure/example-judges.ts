import { missingExample } from "@/lib/rules/runner/judge-prompt";
import type { ExampleJudge } from "@/lib/schemas/erasure";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { Prisma, type Tx } from "@/lib/server/platform/db";

type Shown = { id: number; key: string; ref: string | null; case: string; receivedAt: Date };

/** Each example in the prompt of a registered judge, the oldest case first. */
const shownExamples = (db: Tx, where: Prisma.Sql) => db.query<Shown[]>`
  SELECT j.id, j.key, e.ref, c.external_id AS "case", c.received_at AS "receivedAt" FROM runnables j
  LEFT JOIN rubrics r ON r.task_id = j.task_id AND r.ref = j.method #>> '{rubric,ref}'
    AND r.version::text = j.method #>> '{rubric,version}'
  CROSS JOIN LATERAL (SELECT r.ref, jsonb_array_elements(r.body -> 'examples') AS example
    UNION ALL SELECT NULL, jsonb_array_elements(j.method -> 'examples')) e
  JOIN cases c ON c.task_id = j.task_id AND c.external_id = e.example ->> 'case'
  WHERE j.status = 'registered' AND ${where} ORDER BY c.id`;

/** The judges that an erasure or a retention limit would stop, since their prompts show cases. */
export const listExampleJudges = taskOperation("read", async ({ db, task }): Promise<{ judges: ExampleJudge[] }> => {
  const kept = Prisma.sql`j.task_id = ${task.id} AND EXISTS (SELECT FROM case_texts WHERE case_id = c.id)`;
  const shown = await shownExamples(db, kept);
  return { judges: shown.map((it) => ({ evaluator: it.key, case: it.case, receivedAt: it.receivedAt.toISOString() })) };
});

/** Says on each judge's page, at once, what its next run will find. */
export async function markStoppedJudges(tx: Tx, erased: Prisma.Sql) {
  for (const { id, ref, case: example } of await shownExamples(tx, Prisma.sql`c.id = ANY(${erased})`))
    await tx.orm.runnable.update({ where: { id }, data: { problem: missingExample(ref, example) } });
}
