import { fromStoredText } from "@/lib/common/json";
import { toVerdictValue } from "@/lib/schemas/ingest";
import { storedString } from "@/lib/schemas/stored";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Selection } from "@/lib/server/features/cases/filter-cases";
import { tagsOf, type CaseRow } from "@/lib/server/features/cases/read-cases";

type Column = [header: string, cell: (row: CaseRow) => unknown];

const goldOf = (row: CaseRow, property: string | undefined) => row.gold.find((it) => it.property === property);

/** Only a pass or a fail, so that the column can be imported as labels as it stands. */
function settled(row: CaseRow, property: string | undefined) {
  const state = goldOf(row, property)?.state;
  return state === "pass" || state === "fail" ? state : null;
}

const labelsOf = (row: CaseRow, property: string | undefined) => goldOf(row, property)?.labels ?? [];

/** People's notes, a paragraph each. */
function notesOf(row: CaseRow, property: string | undefined) {
  const notes = labelsOf(row, property).flatMap(({ reason }) => storedString(reason) || []);
  return [...new Set(notes)].join("\n\n") || null;
}

function meanScore(row: CaseRow, property: string | undefined) {
  const scores = labelsOf(row, property).flatMap(({ score }) => score ?? []);
  return scores.length ? scores.reduce((sum, score) => sum + score) / scores.length : null;
}

/** The columns of an export. `gold` is that of the selection's property, and a person's evaluator gives its own. */
export function caseColumns(task: Task, { visibility }: Selection, property: string | undefined): Column[] {
  const gold: Column[] = [
    ["gold", (row) => settled(row, property)],
    ["gold_state", (row) => goldOf(row, property)?.state],
    ["tags", (row) => tagsOf(row, property).join(", ") || null],
  ];
  const notes: Column = [
    "notes",
    (row) => row.notes.flatMap((it) => (it.property === property ? storedString(it.note) : [])).join("\n\n") || null,
  ];
  return [
    ["id", (row) => row.id],
    ...(["input", "output", "reference"] as const).map((name): Column => [name, (row) => fromStoredText(row[name])]),
    ...(["class", "scope", "worker"] as const).map((name): Column => [name, (row) => row[name]]),
    ["occurredAt", (row) => row.occurredAt.toISOString()],
    ["metadata", (row) => fromStoredText(row.metadata)],
    ...(visibility.gold ? gold : []),
    ...task.evaluators.flatMap(({ id, key, technique, property: judged }): Column[] => {
      if (technique === "human") {
        if (!visibility.gold) return [];
        return [
          [key, (row) => settled(row, judged)],
          [`${key} reason`, (row) => notesOf(row, judged)],
          [`${key} score`, (row) => meanScore(row, judged)],
        ];
      }
      const part = (read: (given: CaseRow["verdicts"][number]) => unknown) => (row: CaseRow) => {
        const given = row.verdicts.find(({ evaluatorId }) => evaluatorId === id);
        return given && read(given);
      };
      return [
        [key, part(({ verdict }) => toVerdictValue(verdict))],
        [`${key} reason`, part(({ reason }) => fromStoredText(reason))],
        [`${key} score`, part(({ score }) => score)],
      ];
    }),
    ["evidence", (row) => fromStoredText(row.evidence)],
    ["group", (row) => row.group],
    ...(visibility.gold ? [notes] : []),
  ];
}
