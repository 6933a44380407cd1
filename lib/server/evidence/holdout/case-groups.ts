import { groupOf, type Grouped } from "@/lib/rules/calibration/groups";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";

/** What decides the group of each of these cases, and whether the task now groups by input. */
export const readGrouping = (db: Tx, task: Task, caseIds: number[]) =>
  db.query<(Grouped & { id: number; byInput: boolean })[]>`
    SELECT c.id, c.group_name AS "group", c.scenario, encode(c.input_digest, 'hex') AS "inputDigest",
      encode(substr(c.subject_digest, 1, 8), 'hex') AS "subjectDigest",
      (SELECT varied_inputs FROM task_revisions WHERE task_id = ${task.id})
        AND ${task.state.policy.groupBy === "input"} AS "byInput"
    FROM unnest(${arrayOf(caseIds, "int")}) AS wanted(id), LATERAL (SELECT * FROM cases WHERE id = wanted.id OFFSET 0) c`;

/** The group of each of these cases, by its row's id. The names are those of `DrawnCase.group`. */
export async function groupsOfCases(db: Tx, task: Task, caseIds: number[]): Promise<Map<number, string>> {
  return new Map((await readGrouping(db, task, caseIds)).map((it) => [it.id, groupOf(it, it.byInput)]));
}
