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

/** The owner who answers for an import's labels. An import key acts for its maker. */
export const answeringOwner = (actor: Actor) => (actor.kind === "key" ? actor.createdById : actor.id);

/** Stores one chunk of a file, and counts what was new. `rowIds` gives the row of each of its cases, by id. */
export async function writeEntries(tx: Tx, context: Context, task: Task, importId: string, entries: Entry[]) {
  const { stored, joined } = await joinEntries(tx, task, entries);
  const { known, cases, verdicts } = await writeBatch(tx, task, toBatch(joined), context.now);
  const rowIds = new Map([...stored, ...known].map(([externalId, { id }]) => [externalId, id]));
  const given = joined.flatMap(({ id, labels }) =>
    rowIds.has(id) ? labels.map((label) => ({ ...label, caseId: rowIds.get(id)! })) : [],
  );
  let created = 0;
  for (const [property, labels] of groupBy(given, (label) => label.property)) {
    const author = { userId: answeringOwner(context.actor), sighted: false, importId };
    const news = (await newLabels(tx, property, labels)).map((label) => ({ ...label, ...author }));
    await writeLabels(tx, task, property, news, context.now);
    created += news.length;
  }
  return { rowIds, cases, verdicts, labels: { created, unchanged: given.length - created } };
}

/**
 * A column counts as one rater: a label that it already gave is dropped, and a changed one supersedes the earlier one.
 */
export async function newLabels(tx: Tx, property: string, labels: (EntryLabel & { caseId: number })[]) {
  const caseIds = [...new Set(labels.map(({ caseId }) => caseId))];
  const live = await tx.query<{ id: number; caseId: number; rater: string; verdict: string }[]>`
    SELECT l.id, l.case_id AS "caseId", l.rater, l.verdict FROM unnest(${arrayOf(caseIds, "int")}) AS wanted(id),
      LATERAL (SELECT * FROM live_labels WHERE case_id = wanted.id AND property = ${property} OFFSET 0) l`;
  const raterKey = ({ caseId, rater }: { caseId: number; rater: string }) => `${caseId} ${looseName(rater)}`;
  const said = new Map(live.map((label) => [raterKey(label), label]));
  return [...new Map(labels.map((label) => [raterKey(label), label]))].flatMap(([key, label]) => {
    const earlier = said.get(key);
    if (earlier?.verdict === label.verdict) return [];
    return { ...label, rater: earlier?.rater ?? label.rater, supersedesId: earlier?.id };
  });
}
