import { quote } from "@/lib/common/problem";
import { aboutFile } from "@/lib/importers/each-file";
import { ROOT_OF_TRACE } from "@/lib/importers/langfuse";
import type { Entry } from "@/lib/importers/map-row";
import type { CaseField, ImportProblem, Mapping } from "@/lib/schemas/import";
import type { NewCase } from "@/lib/schemas/ingest";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { storedCases } from "@/lib/server/evidence/cases/stored-cases";
import { planBatch } from "@/lib/server/evidence/ingest/write-batch";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";

export const toBatch = (entries: Entry[]) => ({
  cases: entries.flatMap((entry) => entry.case ?? []),
  verdicts: entries.flatMap(({ id, verdicts }) => verdicts.map(({ given }) => ({ case: id, ...given }))),
});

/** Sorts entries by whether they have a case to belong to: their own, a stored one, or one earlier in the file. */
export async function joinEntries(db: Tx, task: Task, entries: Entry[]) {
  const find = async () => {
    const ids = entries.filter((entry) => !entry.case).map(({ id }) => id);
    return ids.length ? storedCases(db, task.id, ids) : new Map<string, never>();
  };
  let stored = await find();
  const belongs = (entry: Entry) => entry.case || entry.caseInFile || stored.has(entry.id);
  const ofTraces = entries.filter((entry) => entry.optional === false && !belongs(entry));
  if (ofTraces.length) {
    await pointAtRoots(db, task, ofTraces);
    stored = await find();
  }
  return { stored, joined: entries.filter(belongs), orphans: entries.filter((entry) => !belongs(entry)) };
}

/** Gives Langfuse's scores of a trace to its root observation, where an earlier import stored that as the case. */
async function pointAtRoots(db: Tx, task: Task, scores: Entry[]) {
  const traces = scores.map(({ id }) => id);
  const roots = await db.query<{ trace: string; id: string }[]>`
    SELECT c.group_name AS trace, c.external_id AS id FROM cases c JOIN case_texts t ON t.case_id = c.id
    WHERE c.task_id = ${task.id} AND c.group_name = ANY(${arrayOf(traces, "text")})
      AND strpos(t.metadata, ${`"${ROOT_OF_TRACE}":`}) > 0
    ORDER BY c.id DESC`;
  const ids = new Map(roots.map(({ trace, id }) => [trace, id]));
  for (const score of scores) score.id = ids.get(score.id) ?? score.id;
}

/** What storing these entries would run into, by row and column. It only reads. */
export async function checkEntries(db: Tx, task: Task, mapping: Mapping, entries: Entry[], now: Date) {
  const { stored, joined, orphans } = await joinEntries(db, task, entries);
  const problems: ImportProblem[] = orphans
    .filter(({ optional }) => !optional)
    .map(({ row, file, id }) => {
      const first = mapping.format === "langfuse" ? "Import the traces first." : "Import the cases first.";
      return {
        row,
        column: mapping.id ?? null,
        message: aboutFile(file, `${task.name} has no case ${quote(id)}. ${first}`),
      };
    });

  const batch = toBatch(joined);
  const withCase = joined.filter((entry) => entry.case);
  // A case from an earlier chunk is not stored while the file is being checked, so a blank one stands in for it.
  const own = new Set(withCase.map(({ id }) => id));
  const standIns = joined.filter(({ id }) => !own.has(id) && !stored.has(id));
  batch.cases.push(...standIns.map(({ id }): NewCase => ({ id, input: "", output: "" })));
  const verdicts = joined.flatMap(({ row, file, verdicts }) => verdicts.map(({ column }) => ({ row, file, column })));

  for (const { path, code, message } of (await planBatch(db, task, batch, now)).faults) {
    const [, list, index, field] = path.split("/");
    const { file, ...place } =
      list === "verdicts"
        ? verdicts[Number(index)]!
        : {
            row: withCase[Number(index)]!.row,
            file: withCase[Number(index)]!.file,
            column: mapping[(field ?? FIELD_AT_FAULT[code] ?? "id") as CaseField] ?? null,
          };
    problems.push({ ...place, message: aboutFile(file, message.replace(/ The next attempt is \d+\.$/, NEW_VERSION)) });
  }
  return { problems, leftOut: orphans.filter(({ optional }) => optional).length };
}

const FIELD_AT_FAULT: Record<string, CaseField> = { too_large: "output" };
const NEW_VERSION = " If the judge was run again or has changed, import it under a new version.";
