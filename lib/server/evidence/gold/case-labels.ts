import type { Actor } from "@/lib/rules/permissions";
import { caseLabelSchema, type CaseLabel } from "@/lib/schemas/case";
import { storedString } from "@/lib/schemas/stored";
import type { Tx } from "@/lib/server/platform/db";
import { raterName } from "./label-sources";

/** Every label that a case was given, oldest first. An undo shows as the label that it superseded. */
export async function caseLabels(db: Tx, actor: Actor, caseId: number): Promise<CaseLabel[]> {
  const labels = await db.orm.label.findMany({
    where: { caseId },
    include: { user: { select: { name: true } }, text: true, void: true },
    orderBy: { id: "asc" },
  });
  const live = await db.query<{ id: number }[]>`SELECT id FROM live_labels WHERE case_id = ${caseId}`;
  return labels
    .filter(({ verdict }) => verdict !== "withdrawn")
    .map((label) => ({
      id: label.id,
      property: label.property,
      verdict: label.verdict as CaseLabel["verdict"],
      status: label.void ? "voided" : live.some(({ id }) => id === label.id) ? "live" : "superseded",
      adjudication: label.adjudication,
      by: raterName(label.rater, label.user.name),
      own: label.rater === `user:${actor.id}`,
      imported: label.importId ? { id: label.importId, by: label.user.name } : null,
      sighted: label.sighted,
      reason: storedString(label.text?.reason),
      score: label.score,
      criteria: caseLabelSchema.shape.criteria.parse(label.criteria),
      tags: label.tags,
      rubricVersion: label.rubricVersion,
      at: label.createdAt.toISOString(),
    }));
}
