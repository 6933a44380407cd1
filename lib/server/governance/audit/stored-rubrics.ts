import { digestOf } from "@/lib/common/digest";
import { rowDigests } from "@/lib/rules/ledger/replay";
import { newRubricSchema } from "@/lib/schemas/rubric";
import { recordsOf } from "@/lib/server/core/ledger/read-records";
import { storedCases } from "@/lib/server/evidence/cases/stored-cases";
import { withNoteTexts } from "@/lib/server/evidence/rubrics/example-notes";
import type { Prisma, Tx } from "@/lib/server/platform/db";

/** Each rubric's digest, to be compared with its entry's. */
export async function storedRubrics(db: Tx) {
  const rows = await db.orm.rubric.findMany({
    where: { task: { deleted: false } },
    include: { task: { select: { name: true } } },
  });
  const digests = [];
  for (const row of rows)
    digests.push(rowDigests.rubric(row.task.name, row.ref, row.version, await digestOfRow(db, row.task.name, row)));
  return digests;
}

/**
 * An entry written under version 1 of the rules digests the text of the examples' notes, which is now kept apart. Once
 * one of those has been erased, that digest cannot be computed again, and the entry's is taken as it is.
 */
async function digestOfRow(db: Tx, task: string, { taskId, ref, version, body }: Prisma.RubricModel) {
  const rubric = newRubricSchema.safeParse(body).data;
  const noted = rubric?.examples?.filter(({ note }) => note).map((it) => it.case) ?? [];
  if (!rubric || !noted.length) return digestOf(body);
  const entries = await recordsOf(db, task, ["rubric.saved"]);
  const entry = entries.find(({ event }) => event.ref === ref && event.version === version);
  if (entry?.rules !== 1) return digestOf(body);
  const caseIds = [...(await storedCases(db, taskId, noted)).values()].map(({ id }) => id);
  const kept = await db.orm.caseText.count({ where: { caseId: { in: caseIds } } });
  return kept < new Set(noted).size ? entry.event.sha256 : digestOf(await withNoteTexts(db, taskId, rubric));
}
