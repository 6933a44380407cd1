import { mapResult, PREPARED, queryStatement, type Tx } from "@/lib/server/platform/db";
import { bumpGoldRevision, markDrawsChanged } from "./gold-revision";

// Where all of a task's cases share one input, such as a fixed prompt, the input groups nothing. The task's revision
// says whether that is so, since finding out would mean reading every case.

/** The digest of the input that all the task's cases share: undefined once they vary, and null with no case. */
export const selectSharedInput = (taskId: number) =>
  mapResult(
    queryStatement<{ digest: string | null }[]>`
      ${PREPARED} SELECT (SELECT encode(input_digest, 'hex') FROM cases
        WHERE task_id = r.task_id AND input_digest IS NOT NULL ORDER BY task_id, id LIMIT 1) AS digest
      FROM task_revisions r WHERE task_id = ${taskId} AND NOT varied_inputs`,
    ([row]) => row?.digest,
  );

/** Call it when cases are added, with what `selectSharedInput` gave before they were. */
export async function noteNewInputs(tx: Tx, taskId: number, shared: string | null | undefined, digests: string[]) {
  if (shared === undefined || digests.every((digest) => digest === (shared ?? digests[0]))) return;
  await setVariedInputs(tx, taskId, true);
}

/** Call it when cases have been removed. */
export async function recountInputs(tx: Tx, taskId: number) {
  const [{ varied }] = await tx.query<[{ varied: boolean }]>`
    SELECT EXISTS (SELECT FROM cases WHERE task_id = ${taskId} AND input_digest <>
      (SELECT input_digest FROM cases WHERE task_id = ${taskId} AND input_digest IS NOT NULL LIMIT 1)) AS varied`;
  await setVariedInputs(tx, taskId, varied);
}

/** The groups change with it, and so may any status. */
async function setVariedInputs(tx: Tx, taskId: number, varied: boolean) {
  await bumpGoldRevision(tx, taskId, []);
  await tx.execute`UPDATE task_revisions SET varied_inputs = ${varied} WHERE task_id = ${taskId}`;
  await markDrawsChanged(tx, taskId);
}
