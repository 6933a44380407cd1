import { notFound, quote } from "@/lib/common/problem";
import type { Handpick, Handpicked } from "@/lib/schemas/case-list";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { storedCases } from "@/lib/server/evidence/cases/stored-cases";
import { findHumanEvaluator } from "@/lib/server/evidence/gold/write-labels";
import { bumpGoldRevision } from "@/lib/server/evidence/revisions/gold-revision";
import { lockIngest } from "@/lib/server/platform/db/locks";
import { arrayOf } from "@/lib/server/platform/db/unnest";

/**
 * Queues chosen cases for labelling. One that already has gold or waits in the queue is left as it is: asking more of
 * it would take it out of the rates, and by a choice that was not random.
 */
export const handpickCases = taskOperation("samples.draw", ({ db, task }, { cases, properties, overlap }: Handpick) =>
  db.transaction(async (tx): Promise<Handpicked> => {
    for (const property of properties) findHumanEvaluator(task, property);
    await lockIngest(tx, task.name);
    const known = await storedCases(tx, task.id, cases);
    const missing = cases.find((id) => !known.has(id));
    if (missing !== undefined) throw notFound(`${task.name} has no case ${quote(missing)}.`);
    const ids = [...new Set(cases)].map((id) => known.get(id)!.id);
    await bumpGoldRevision(tx, task.id, ids);
    const [counts] = await tx.query<[Handpicked]>`
      WITH picked AS (
        SELECT c.id, c.class, p.property, wanted.place, CASE
          WHEN EXISTS (SELECT FROM gold g WHERE g.case_id = c.id AND g.property = p.property AND g.state <> 'pending')
            THEN 'labelled'
          WHEN NOT EXISTS (SELECT FROM case_texts WHERE case_id = c.id) THEN 'erased'
          WHEN EXISTS (SELECT FROM queue_items q WHERE q.case_id = c.id AND q.property = p.property
            AND (q.handpicked OR q.sample_id IS NOT NULL)) THEN 'waiting'
          ELSE 'new' END AS standing
        FROM unnest(${arrayOf(ids, "int")}) WITH ORDINALITY AS wanted(id, place) JOIN cases c ON c.id = wanted.id,
          unnest(${arrayOf([...new Set(properties)], "text")}) AS p(property)),
      queued AS (
        INSERT INTO queue_items (case_id, property, task_id, class, needed, open, handpicked)
        SELECT id, property, ${task.id}::int, class, ${overlap}::int, true, true FROM picked
        WHERE standing = 'new' ORDER BY place, property
        ON CONFLICT (case_id, property) DO UPDATE SET handpicked = true, open = true)
      SELECT count(*) FILTER (WHERE standing = 'new')::int AS queued,
        count(*) FILTER (WHERE standing = 'waiting')::int AS "alreadyQueued",
        count(*) FILTER (WHERE standing = 'labelled')::int AS "alreadyLabelled",
        count(*) FILTER (WHERE standing = 'erased')::int AS erased
      FROM picked`;
    return counts;
  }),
);
