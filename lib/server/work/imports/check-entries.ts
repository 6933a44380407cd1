import { quote } from "@/lib/common/problem";
import type { Entry } from "@/lib/importers/map-row";
import type { CaseField, ImportProblem, Mapping } from "@/lib/schemas/import";
import type { NewCase } from "@/lib/schemas/ingest";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { storedCases } from "@/lib/server/evidence/cases/stored-cases";
import { planBatch } from "@/lib/server/evidence/ingest/write-batch";
import type { Tx } from "@/lib/server/platform/db";

export const toBatch = (entries: Entry[]) => ({
  cases: entries.flatMap((entry) => entry.case ?? []),
  verdicts: entries.flatMap(({ id, verdicts }) => verdicts.map(({ given }) => ({ case: id, ...given }))),
});

/** Sorts entries by whether they have a case to belong to: their own, a stored one, or one earlier in the file. */
export async function joinEntries(db: Tx, task: Task, entries: Entry[]) {
  const ids = entries.filter((entry) => !entry.case).map(({ id }) => id);
  const stored = ids.length ? await storedCases(db, task.id, ids) : new Map<string, never>();
  const belongs = (entry: Entry) => entry.case || entry.caseInFile || stored.has(entry.id);
  return { stored, joined: entries.filter(belongs), orphans: entries.filter((entry) => !belongs(entry)) };
}

/** What storing these entries would run into, by row and column. It only reads. */
export async function checkEntries(db: Tx, task: Task, mapping: Mapping, entries: Entry[], now: Date) {
  const { stored, joined, orphans } = await joinEntries(db, task, entries);
  const problems: ImportProblem[] = orphans
    .filter(({ optional }) => !optional)
    .map(({ row, id }) => {
      const first = mapping.format === "langfuse" ? "Import the traces first." : "Import the cases first.";
      return { row, column: mapping.id ?? null, message: `${task.name} has no case ${quote(id)}. ${first}` };
    });

  const batch = toBatch(joined);
  const withCase = joined.filter((entry) => entry.case);
  // A case from an earlier chunk is not stored while the file is being checked, so a blank one stands in for it.
  const own = new Set(withCase.map(({ id }) => id));
  const standIns = joined.filter(({ id }) => !own.has(id) && !stored.has(id));
  batch.cases.push(...standIns.map(({ id }): NewCase => ({ id, input: "", output: "" })));
  const verdicts = joined.flatMap(({ row, verdicts }) => verdicts.map(({ column }) => ({ row, column })));

  for (const { path, code, message } of (await planBatch(db, task, batch, now)).faults) {
    const [, list, index, field] = path.split("/");
    const place =
      list === "verdicts"
        ? verdicts[Number(index)]!
        : {
            row: withCase[Number(index)]!.row,
            column: mapping[(field ?? FIELD_AT_FAULT[code] ?? "id") as CaseField] ?? null,
          };
    problems.push({ ...place, message: message.replace(/ The next attempt is \d+\.$/, NEW_VERSION) });
  }
  return { problems, leftOut: orphans.filter(({ optional }) => optional).length };
}

const FIELD_AT_FAULT: Record<string, CaseField> = { too_large: "output" };
const NEW_VERSION = " If the judge was run again or has changed, import it under a new version.";
