import { can } from "@/lib/rules/permissions";
import type { Context } from "../operation";

export type Sight = {
  /** Whether the actor may read the gold and labels of single cases. */
  gold: boolean;
  /** The cases that the actor holds for review, of which only the content is shown. */
  held: Set<number>;
};

export async function sightOf({ db, actor, now }: Context): Promise<Sight> {
  const where = { userId: actor.id, state: "held" as const, expiresAt: { gt: now } };
  const held = can(actor, "review.label") ? await db.assignment.findMany({ where, select: { caseId: true } }) : [];
  return { gold: can(actor, "gold.read"), held: new Set(held.map(({ caseId }) => caseId)) };
}
