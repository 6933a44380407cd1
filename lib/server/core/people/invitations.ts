import { conflict, notFound } from "@/lib/common/problem";
import { addDays } from "@/lib/common/time";
import type { Invitation, NewInvitation } from "@/lib/schemas/people";
import { operation, personOf } from "@/lib/server/core/access/operation";
import { record } from "@/lib/server/core/ledger/record";
import type { Prisma } from "@/lib/server/platform/db";
import { lockLedger } from "@/lib/server/platform/db/locks";
import { isWithinReach, grantable, toTaskLimit, pageWithinReach, type PageRequest } from "./reach";
import { oneTimeLink } from "./secrets";

const INVITATION_DAYS = 7;

export const toInvitation = (row: Prisma.InvitationGetPayload<{ include: { invitedBy: true } }>): Invitation => ({
  id: row.id,
  email: row.email,
  roles: row.roles,
  tasks: toTaskLimit(row.tasks),
  invitedBy: row.invitedBy.name,
  expiresAt: row.expiresAt.toISOString(),
});

/** Inviting an address again replaces its earlier invitation. */
export const invitePerson = operation("people.manage", (context, { email, roles, tasks: limit }: NewInvitation) =>
  context.db.transaction(async (tx) => {
    const { actor, now } = context;
    const tasks = grantable(actor, limit);
    await lockLedger(tx);
    const user = await tx.orm.user.findUnique({ where: { email } });
    if (user && (!user.removedAt || user.simulated))
      throw conflict("already_member", `${email} already has an account.`);
    const earlier = await tx.orm.invitation.findUnique({ where: { email } });
    if ([user, earlier].some((it) => it && !isWithinReach(actor, it.tasks))) {
      throw conflict("beyond_reach", `${email} was invited to tasks beyond yours. Ask an admin with no limit.`);
    }
    const { link, row } = oneTimeLink("/join", addDays(now, INVITATION_DAYS));
    await tx.orm.invitation.deleteMany({ where: { email } });
    const { id } = await tx.orm.invitation.create({
      data: { ...row, email, roles, tasks, invitedById: personOf(context).id, createdAt: now },
    });
    await record(tx, context, null, { type: "person.invited", email, roles, tasks: toTaskLimit(tasks) });
    return { id, ...link };
  }),
);

export const listInvitations = operation("people.manage", async ({ db, actor }, page: PageRequest) => {
  const all = await db.orm.invitation.findMany({ include: { invitedBy: true }, orderBy: { email: "asc" } });
  const { rows, nextCursor } = pageWithinReach(actor, all, page);
  return { invitations: rows.map(toInvitation), nextCursor };
});

export const revokeInvitation = operation("people.manage", (context, { id }: { id: string }) =>
  context.db.transaction(async (tx) => {
    await lockLedger(tx);
    const invitation = await tx.orm.invitation.findUnique({ where: { id } });
    if (!invitation || !isWithinReach(context.actor, invitation.tasks)) throw notFound("There is no such invitation.");
    await tx.orm.invitation.delete({ where: { id } });
    await record(tx, context, null, { type: "invitation.revoked", email: invitation.email });
  }),
);
