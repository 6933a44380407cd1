import type { Actor } from "@/lib/rules/permissions";
import { caseLabelSchema, type CaseLabel } from "@/lib/schemas/case";
import { marksSchema } from "@/lib/schemas/marked-words";
import { parseStoredText, storedString } from "@/lib/schemas/stored";
import type { Tx } from "@/lib/server/platform/db";
import { raterNames } from "./rater-names";
import { raterOf } from "./readers";

/** Every label that a case was given, oldest first. An undo shows as the label that it superseded. */
export async function caseLabels(db: Tx, actor: Actor, caseId: number): Promise<CaseLabel[]> {
  const labels = await db.orm.label.findMany({
    where: { caseId },
    include: { text: true, marked: true, void: true },
    orderBy: { id: "asc" },
  });
  const live = await db.query<{ id: number }[]>`SELECT id FROM live_labels WHERE case_id = ${caseId}`;
  const nameOf = await raterNames(db);
  return labels
    .filter(({ verdict }) => verdict !== "withdrawn")
    .map((label) => ({
      id: label.id,
      property: label.property,
      verdict: label.verdict as CaseLabel["verdict"],
      status: label.void ? "voided" : live.some(({ id }) => id === label.id) ? "live" : "superseded",
      adjudication: label.adjudication,
      selfRuled: label.selfRuled,
      byMajority: label.byMajority,
      followUp: label.followUp,
      by: nameOf(label.rater),
      own: label.rater === raterOf(actor.id),
      imported: label.importId ? { id: label.importId, by: nameOf(raterOf(label.userId)) } : null,
      sighted: label.sighted,
      reason: storedString(label.text?.reason),
      score: label.score,
      criteria: caseLabelSchema.shape.criteria.parse(label.criteria),
      tags: label.tags,
      marks: parseStoredText(marksSchema, label.marked?.marks) ?? [],
      rubricVersion: label.rubricVersion,
      at: label.createdAt.toISOString(),
    }));
}
