import type { Waiting } from "@/lib/schemas/training";
import { findEvaluator } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { demandMayWriteAs } from "@/lib/server/evidence/ingest/receive-batch";

/**
 * The cases that need a verdict of a judge which runs elsewhere: first those that a cascade waits on, then those that a
 * sample drew. A case leaves the list when its verdict comes, so there is no cursor.
 */
export const listWaiting = taskOperation(
  "verdicts.write",
  async (context, { key, limit }: { key: string; limit: number }): Promise<Waiting> => {
    const { db, task } = context;
    const judge = findEvaluator(task, key);
    demandMayWriteAs(context, key);
    const cases = await db.query<Waiting["cases"]>`
      SELECT (SELECT external_id FROM cases WHERE id = wanted.case_id) AS id, min(why) AS why
      FROM (SELECT case_id, 'passed_on' AS why FROM cascade_steps WHERE waits_for = ${judge.id}
        UNION ALL SELECT d.case_id, 'sampled' FROM draws d JOIN samples s ON s.id = d.sample_id
          WHERE s.task_id = ${task.id} AND s.property = ${judge.property}) wanted
      WHERE EXISTS (SELECT FROM case_texts WHERE case_id = wanted.case_id)
        AND (SELECT count(*) < ${task.state.policy.maxAttempts} AND bool_or(counted) IS NOT TRUE
          FROM verdicts WHERE case_id = wanted.case_id AND evaluator_id = ${judge.id})
      GROUP BY case_id ORDER BY min(why), case_id LIMIT ${limit}`;
    return { cases };
  },
);
