import { fromStoredText } from "@/lib/common/json";
import { notFound, quote } from "@/lib/common/problem";
import { evidencePacketSchema } from "@/lib/schemas/ingest";
import { parseStoredText } from "@/lib/schemas/stored";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Tx } from "@/lib/server/platform/db";

export async function findCase(db: Tx, task: Task, externalId: string) {
  const found = await db.orm.case.findUnique({ where: { taskId_externalId: { taskId: task.id, externalId } } });
  if (!found) throw notFound(`${task.name} has no case ${quote(externalId)}.`);
  return found;
}

export type StoredText = Record<"input" | "output" | "reference" | "intent" | "evidence" | "metadata", string | null>;

/** A case's text from its row in `case_texts`, which is missing once it has been erased. */
export const caseContent = (text: StoredText | null | undefined) => ({
  input: fromStoredText(text?.input),
  output: fromStoredText(text?.output),
  reference: fromStoredText(text?.reference),
  intent: fromStoredText(text?.intent),
  evidence: parseStoredText(evidencePacketSchema, text?.evidence),
  metadata: fromStoredText(text?.metadata),
  erased: !text,
});
