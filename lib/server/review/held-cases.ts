import type { Tx } from "@/lib/db";
import { can, type Actor } from "@/lib/rules/permissions";

/** The cases that a person holds now. Every read withholds their verdicts, labels, gold and metadata from that person. */
export async function heldCaseIds(db: Tx, actor: Actor, now: Date): Promise<number[]> {
  if (!can(actor, "review.label")) return [];
  const held = await db.assignment.findMany({
    where: { userId: actor.id, state: "held", expiresAt: { gt: now } },
    select: { caseId: true },
  });
  return held.map(({ caseId }) => caseId);
}
