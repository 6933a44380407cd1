import { can } from "@/lib/rules/permissions";
import type { Context } from "@/lib/server/core/access/operation";
import type { Tx } from "@/lib/server/platform/db";

export type Visibility = {
  /** Whether the actor may read the gold and labels of single cases. */
  gold: boolean;
  /** The cases that the actor holds for review, of which only the content is shown. */
  held: Set<number>;
};

export async function visibilityOf({ db, actor, now }: Omit<Context, "db"> & { db: Tx }): Promise<Visibility> {
  const where = { userId: actor.id, state: "held" as const, expiresAt: { gt: now } };
  const held = can(actor, "review.label") ? await db.orm.assignment.findMany({ where, select: { caseId: true } }) : [];
  return { gold: can(actor, "gold.read"), held: new Set(held.map(({ caseId }) => caseId)) };
}
