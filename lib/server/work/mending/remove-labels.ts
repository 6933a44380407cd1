import { groupBy } from "@/lib/common/collections";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { settleGold } from "@/lib/server/evidence/gold/settle-gold";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf, unnest } from "@/lib/server/platform/db/unnest";
import { deleteRows, type Dependents } from "./dependent-rows";
import { ofCases } from "./imported-rows";

type Label = {
  id: number;
  caseId: number;
  property: string;
  verdict: string;
  importId: string | null;
  supersedesId: number | null;
  adjudication: boolean;
  voided: boolean;
};

type Removal = { task: Task; importId: string; dependents: Dependents; gone: number[]; staying: number[] };

/** Removes an import's labels from the cases that stay, and every label from those that go, and settles their gold. */
export async function removeLabels(tx: Tx, { task, importId, dependents, gone, staying }: Removal) {
  const onStaying = await labelsOf(tx, staying);
  const own = onStaying.filter((it) => it.importId === importId);
  const passedOn = await passOnRepeated(tx, importId, onStaying);
  const going = own.filter(({ id }) => !passedOn.has(id));
  const goingByCase = groupBy(going, (it) => it.caseId);
  const rulings = onStaying.filter(
    ({ id, caseId, property, adjudication }) =>
      adjudication && goingByCase.get(caseId)?.some((it) => it.property === property && it.id < id),
  );
  const { removed, relinked, repeats } = closeGaps(onStaying, [...going, ...rulings]);

  if (repeats.length) {
    const pairs = unnest(repeats, { id: ["int", (it) => it.id], kept: ["int", (it) => it.kept] });
    await tx.execute`INSERT INTO label_resends (label_id, import_id, user_id, created_at)
      SELECT t.kept, r.import_id, r.user_id, r.created_at FROM ${pairs}, LATERAL (
        SELECT import_id, user_id, created_at FROM labels WHERE id = t.id UNION ALL
        SELECT import_id, user_id, created_at FROM label_resends WHERE label_id = t.id) r ON CONFLICT DO NOTHING`;
  }
  const ids = arrayOf([...removed, ...(await labelsOf(tx, gone)).map(({ id }) => id)], "int");
  await tx.execute`INSERT INTO removed_voids (label_id, task_id, ledger_seq)
    SELECT label_id, ${task.id}::int, ledger_seq FROM label_voids WHERE label_id = ANY(${ids}) AND NOT implied`;
  await deleteRows(tx, dependents, "labels", "id", ids);
  if (relinked.length) {
    const links = unnest(relinked, { id: ["int", (it) => it.id], earlier: ["int", (it) => it.supersedesId] });
    await tx.execute`UPDATE labels l SET supersedes_id = t.earlier FROM ${links} WHERE l.id = t.id`;
  }

  // The gold of a case that goes is deleted with it, but a class's count of disagreements must learn of that.
  const overlapped = await tx.query<Pick<Label, "caseId" | "property">[]>`
    SELECT case_id AS "caseId", property FROM ${ofCases("overlapped_cases", "o", gone)}`;
  for (const [property, changed] of groupBy([...own, ...overlapped], (it) => it.property)) {
    const caseIds = [...new Set(changed.map(({ caseId }) => caseId))];
    await tx.execute`DELETE FROM challenges c WHERE case_id = ANY(${arrayOf(caseIds, "int")}) AND property = ${property}
      AND NOT EXISTS (SELECT FROM labels l WHERE (l.case_id, l.property) = (c.case_id, c.property) AND l.id <= c.after_label_id)`;
    await settleGold(tx, task, property, caseIds);
    // A case that was drawn while it had the import's label now gets its label from the queue, like any other.
    await tx.execute`UPDATE draws d SET prelabelled = false WHERE case_id = ANY(${arrayOf(caseIds, "int")}) AND prelabelled
      AND sample_id IN (SELECT id FROM samples WHERE task_id = ${task.id} AND property = ${property})
      AND NOT EXISTS (SELECT FROM gold g WHERE g.case_id = d.case_id AND g.property = ${property})`;
  }
}

const labelsOf = (tx: Tx, caseIds: number[]) => tx.query<Label[]>`
  SELECT l.id, l.case_id AS "caseId", l.property, l.verdict, l.adjudication, l.import_id AS "importId", l.supersedes_id AS "supersedesId",
    EXISTS (SELECT FROM label_voids WHERE label_id = l.id OFFSET 0) AS voided
  FROM ${ofCases("labels", "l", caseIds)} ORDER BY l.id`;

/** Hands each label of the import that a later import gave too to the first such import, and returns their ids. */
async function passOnRepeated(tx: Tx, importId: string, labels: Label[]) {
  const idsOf = (some: Label[]) =>
    arrayOf(
      some.map(({ id }) => id),
      "int",
    );
  await tx.execute`DELETE FROM label_resends WHERE label_id = ANY(${idsOf(labels)}) AND import_id = ${importId}`;
  const rows = await tx.query<{ id: number }[]>`
    WITH heirs AS (
      SELECT DISTINCT ON (r.label_id) r.* FROM label_resends r JOIN imports i ON i.id = r.import_id
      WHERE r.label_id = ANY(${idsOf(labels.filter((it) => it.importId === importId))}) ORDER BY r.label_id, i.seq),
    taken AS (DELETE FROM label_resends r USING heirs h WHERE (r.label_id, r.import_id) = (h.label_id, h.import_id))
    UPDATE labels l SET (import_id, user_id, created_at) = (h.import_id, h.user_id, h.created_at)
    FROM heirs h WHERE l.id = h.label_id RETURNING l.id`;
  return new Set(rows.map(({ id }) => id));
}

/**
 * A label that superseded a removed one now supersedes what that one did. If the two then agree, the later one would
 * never have been stored, and becomes a repeat of the earlier. `labels` is oldest first.
 */
function closeGaps(labels: Label[], going: Label[]) {
  const byId = new Map(labels.map((it) => [it.id, it]));
  /** For each removed label, the one that stands in its place. */
  const standIns = new Map<number, number | null>();
  const goingIds = new Set(going.map(({ id }) => id));
  const relinked: Pick<Label, "id" | "supersedesId">[] = [];
  const repeats: { id: number; kept: number }[] = [];
  for (const { id, supersedesId: was, verdict, importId, voided } of labels) {
    const supersedesId = was !== null && standIns.has(was) ? standIns.get(was)! : was;
    const earlier = supersedesId === null ? undefined : byId.get(supersedesId);
    if (goingIds.has(id)) standIns.set(id, supersedesId);
    else if (supersedesId === was) continue;
    else if (importId && earlier?.verdict === verdict && !voided && !earlier.voided) {
      standIns.set(id, earlier.id);
      repeats.push({ id, kept: earlier.id });
    } else relinked.push({ id, supersedesId });
  }
  return { removed: [...standIns.keys()], relinked, repeats };
}
