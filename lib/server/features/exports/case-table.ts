import { fromStoredText } from "@/lib/common/json";
import { toVerdictValue } from "@/lib/schemas/ingest";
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

/** The columns of an export. `gold` is that of the selection's property, and a person's evaluator gives its own. */
export function caseColumns(task: Task, { visibility }: Selection, property: string | undefined): Column[] {
  const gold: Column[] = [
    ["gold", (row) => settled(row, property)],
    ["gold_state", (row) => goldOf(row, property)?.state],
    ["tags", (row) => tagsOf(goldOf(row, property)?.labels ?? []).join(", ") || null],
  ];
  return [
    ["id", (row) => row.id],
    ...(["input", "output", "reference"] as const).map((name): Column => [name, (row) => fromStoredText(row[name])]),
    ...(["class", "scope", "worker"] as const).map((name): Column => [name, (row) => row[name]]),
    ["occurredAt", (row) => row.occurredAt.toISOString()],
    ["metadata", (row) => fromStoredText(row.metadata)],
    ...(visibility.gold ? gold : []),
    ...task.evaluators.flatMap(({ id, key, technique, property: judged }): Column[] => {
      if (technique === "human") return visibility.gold ? [[key, (row) => settled(row, judged)]] : [];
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
  ];
}
