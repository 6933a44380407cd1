import { conflict, invalid, notFound, quote } from "@/lib/common/problem";
import type { Tagging, TagRename } from "@/lib/schemas/notes";
import { record } from "@/lib/server/core/ledger/record";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { storedCases } from "@/lib/server/evidence/cases/stored-cases";
import { visibilityOf } from "@/lib/server/evidence/cases/visibility";
import { governGold } from "@/lib/server/evidence/rubrics/save-rubric";
import { Prisma, type Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { annotatedProperty, refuseIfHeld } from "./annotating";
import { readTags } from "./read-tags";

const { sql } = Prisma;

// Both take the task's gold lock, so that neither crosses the other, a new label or the removal of a case.

/** Puts tags on cases and takes tags off them, whoever gave those. No verdict changes. */
export const tagCases = taskOperation("gold.manage", async (context, tagging: Tagging) => {
  const property = await annotatedProperty(context, tagging.property);
  return governGold(context, async (tx, task) => {
    const found = await storedCases(tx, task.id, tagging.cases);
    const unknown = tagging.cases.find((id) => !found.has(id));
    if (unknown !== undefined) throw invalid("unknown_case", `${task.name} has no case ${quote(unknown)}.`);
    await refuseIfHeld({ ...context, db: tx }, found);
    const ids = arrayOf(
      [...found.values()].map(({ id }) => id),
      "int",
    );
    if (tagging.remove.length) {
      const these = sql`case_id = ANY(${ids}) AND property = ${property}`;
      await tx.execute`DELETE FROM case_tags WHERE ${these} AND tag = ANY(${arrayOf(tagging.remove, "text")})`;
      await replaceOnLabels(tx, sql`working_labels WHERE ${these}`, tagging.remove, []);
    }
    await tx.execute`
      INSERT INTO case_tags (case_id, property, tag, task_id)
      SELECT case_id, ${property}::text, tag, ${task.id}::int
      FROM unnest(${ids}) AS c(case_id), unnest(${arrayOf(tagging.add, "text")}) AS t(tag)
      ON CONFLICT DO NOTHING`;
    return { cases: found.size };
  });
});

/** Renames a tag on every case, or merges it into another. Sealed labels follow unseen, and are not in the count. */
export const renameTag = taskOperation("gold.manage", async (context, rename: TagRename) => {
  const { from, into, merge, reason } = rename;
  const property = await annotatedProperty(context, rename.property);
  const { held } = await visibilityOf(context);
  if (from === into) throw invalid("same_tag", `The tag is already called ${quote(into)}.`);
  return governGold(context, async (tx, task) => {
    const tagged = await readTags(tx, task.id, property, held);
    const cases = tagged.get(from)?.size;
    if (!cases) throw notFound(`No case of ${task.name} has the tag ${quote(from)} for ${property}.`);
    const merged = tagged.has(into);
    if (merged && !merge)
      throw conflict("tag_exists", `The tag ${quote(into)} is in use. Merge the two, or choose another name.`);
    const these = sql`task_id = ${task.id} AND property = ${property}`;
    await tx.execute`
      WITH moved AS (DELETE FROM case_tags WHERE ${these} AND tag = ${from} RETURNING *)
      INSERT INTO case_tags (case_id, property, tag, task_id) SELECT case_id, property, ${into}::text, task_id FROM moved
      ON CONFLICT DO NOTHING`;
    // A replaced label is renamed too, since it counts again if its successor is voided.
    await replaceOnLabels(tx, sql`labels WHERE ${these}`, [from], [into]);
    await record(tx, context, task.name, { type: "tag.renamed", property, from, into, merged, reason });
    return { cases };
  });
});

/** On those of some labels that have any of the `old` tags, puts `fresh` in their place. */
function replaceOnLabels(tx: Tx, labels: Prisma.Sql, old: string[], fresh: string[]) {
  const gone = arrayOf(old, "text");
  return tx.execute`
    INSERT INTO label_tag_edits (label_id, tags)
    SELECT id, ARRAY(SELECT tag FROM unnest(tags) AS t(tag) WHERE tag <> ALL(${gone})
      UNION SELECT unnest(${arrayOf(fresh, "text")}) ORDER BY 1)
    FROM (SELECT id, coalesce((SELECT e.tags FROM label_tag_edits e WHERE e.label_id = id), tags) AS tags
      FROM ${labels} AND tags <> '{}') shown
    WHERE tags && ${gone}
    ON CONFLICT (label_id) DO UPDATE SET tags = excluded.tags`;
}
