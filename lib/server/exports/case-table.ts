import { fromStoredText } from "@/lib/json";
import { toVerdictValue } from "@/lib/schemas/evidence";
import type { Selection } from "../cases/filter-cases";
import { tagsOf, type CaseRow } from "../cases/read-cases";
import type { Task } from "../tasks/find-task";

type Column = [header: string, cell: (row: CaseRow) => unknown];

const goldOf = (row: CaseRow, property: string | undefined) => row.gold.find((it) => it.property === property);

/** Only a pass or a fail, so that the column can be imported as labels as it stands. */
function settled(row: CaseRow, property: string | undefined) {
  const state = goldOf(row, property)?.state;
  return state === "pass" || state === "fail" ? state : null;
}

/** The columns of an export. `gold` is that of the selection's property, and a person's evaluator gives its own. */
export function caseColumns(task: Task, { sight }: Selection, property: string | undefined): Column[] {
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
    ...(sight.gold ? gold : []),
    ...task.evaluators.flatMap(({ id, key, technique, property: judged }): Column[] => {
      if (technique === "human") return sight.gold ? [[key, (row) => settled(row, judged)]] : [];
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
