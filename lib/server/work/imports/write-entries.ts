import { groupBy } from "@/lib/common/collections";
import { looseName } from "@/lib/importers/columns";
import type { Entry, EntryLabel } from "@/lib/importers/map-row";
import type { Actor } from "@/lib/rules/permissions";
import type { Context } from "@/lib/server/core/access/operation";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { writeLabels } from "@/lib/server/evidence/gold/write-labels";
import { writeBatch } from "@/lib/server/evidence/ingest/write-batch";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { joinEntries, toBatch } from "./check-entries";
import type { ImportRow } from "./find-imports";

/** The owner who answers for an import's labels. An import key acts for its maker. */
export const answeringOwner = (actor: Actor) => (actor.kind === "key" ? actor.createdById : actor.id);

/** Stores one chunk of a file, and counts what was new. `rowIds` gives the row of each of its cases, by id. */
export async function writeEntries(tx: Tx, context: Context, task: Task, own: ImportRow, entries: Entry[]) {
  const { id: importId, seq: importSeq } = own;
  const { stored, joined } = await joinEntries(tx, task, entries);
  const { known, cases, verdicts } = await writeBatch(tx, task, { ...toBatch(joined), importSeq }, context.now);
  const rowIds = new Map([...stored, ...known].map(([externalId, { id }]) => [externalId, id]));
  const caseIds = arrayOf(
    [...new Set(rowIds.values())].sort((a, b) => a - b),
    "int",
  );
  await tx.execute`INSERT INTO import_chunks (import_seq, position, task_id, case_ids)
    VALUES (${importSeq}, ${own.written}, ${task.id}, ${caseIds})`;
  const given = joined.flatMap(({ id, labels }) =>
    rowIds.has(id) ? labels.map((label) => ({ ...label, caseId: rowIds.get(id)! })) : [],
  );
  let created = 0;
  for (const [property, labels] of groupBy(given, (label) => label.property)) {
    const author = { userId: answeringOwner(context.actor), sighted: false, importId };
    const repeated: number[] = [];
    const news = (await newLabels(tx, property, labels, repeated)).map((label) => ({ ...label, ...author }));
    if (repeated.length) {
      await tx.execute`INSERT INTO label_resends (label_id, import_id, user_id, created_at)
        SELECT id, ${importId}::text, ${author.userId}::text, ${context.now}::timestamptz FROM labels
        WHERE id = ANY(${arrayOf(repeated, "int")}) AND import_id IS DISTINCT FROM ${importId} ON CONFLICT DO NOTHING`;
    }
    await writeLabels(tx, task, property, news, context.now);
    created += news.length;
  }
  return { rowIds, cases, verdicts, labels: { created, unchanged: given.length - created } };
}

/**
 * A column counts as one rater: a label that it already gave is dropped, and a changed one supersedes the earlier one.
 * The ids of those that it already gave are added to `repeated`.
 */
export async function newLabels(
  tx: Tx,
  property: string,
  labels: (EntryLabel & { caseId: number })[],
  repeated: number[] = [],
) {
  const caseIds = [...new Set(labels.map(({ caseId }) => caseId))];
  const live = await tx.query<{ id: number; caseId: number; rater: string; verdict: string }[]>`
    SELECT l.id, l.case_id AS "caseId", l.rater, l.verdict FROM unnest(${arrayOf(caseIds, "int")}) AS wanted(id),
      LATERAL (SELECT * FROM live_labels WHERE case_id = wanted.id AND property = ${property} OFFSET 0) l`;
  const raterKey = ({ caseId, rater }: { caseId: number; rater: string }) => `${caseId} ${looseName(rater)}`;
  const said = new Map(live.map((label) => [raterKey(label), label]));
  return [...new Map(labels.map((label) => [raterKey(label), label]))].flatMap(([key, label]) => {
    const earlier = said.get(key);
    if (earlier?.verdict === label.verdict) {
      repeated.push(earlier.id);
      return [];
    }
    return { ...label, rater: earlier?.rater ?? label.rater, supersedesId: earlier?.id };
  });
}
