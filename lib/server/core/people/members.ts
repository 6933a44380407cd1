import { conflict } from "@/lib/common/problem";
import { refuseIfChanged } from "@/lib/common/stale-version";
import type { Was } from "@/lib/schemas/common";
import type { Access, Member } from "@/lib/schemas/people";
import { operation } from "@/lib/server/core/access/operation";
import { record } from "@/lib/server/core/ledger/record";
import type { Tx } from "@/lib/server/platform/db";
import { lockLedger } from "@/lib/server/platform/db/locks";
import { toProfile } from "./authenticate";
import { findMember, grantable, toTaskLimit, pageWithinReach, type PageRequest } from "./reach";

export const listPeople = operation("people.manage", async ({ db, actor }, page: PageRequest) => {
  const all = await db.orm.user.findMany({
    where: { removedAt: null },
    include: { invitedBy: { select: { name: true } } },
    orderBy: [{ simulated: "asc" }, { email: "asc" }],
  });
  const { rows, nextCursor } = pageWithinReach(actor, all, page);
  const people = rows.map((user): Member => ({
    ...toProfile(user),
    simulated: user.simulated,
    invitedBy: user.invitedBy?.name ?? null,
    joinedAt: user.createdAt.toISOString(),
  }));
  return { people, nextCursor };
});

/** Runs after the change and under the ledger's lock, so that two admins cannot remove each other at once. */
async function refuseIfNoAdminIsLeft(tx: Tx) {
  const where = { removedAt: null, simulated: false, roles: { has: "admin" as const }, tasks: { isEmpty: true } };
  if ((await tx.orm.user.count({ where })) > 0) return;
  throw conflict("last_admin", "This would leave no admin for all tasks. Make someone else an admin first.");
}

export const changeAccess = operation(
  "people.manage",
  (context, { id, was, ...change }: Partial<Access> & Was & { id: string }) =>
    context.db.transaction(async (tx) => {
      await lockLedger(tx);
      const before = await findMember(tx, context.actor, id);
      refuseIfChanged("Their access", was, { roles: before.roles, tasks: toTaskLimit(before.tasks) });
      const roles = change.roles ?? before.roles;
      const tasks = change.tasks === undefined ? before.tasks : grantable(context.actor, change.tasks);
      if (roles.join() === before.roles.join() && tasks.join() === before.tasks.join()) return toProfile(before);
      // An open reset link would give its holder the new access, so it is revoked.
      const user = await tx.orm.user.update({
        where: { id },
        data: { roles, tasks, passwordLinks: { deleteMany: {} } },
      });
      await refuseIfNoAdminIsLeft(tx);
      await record(tx, context, null, {
        type: "person.changed",
        person: id,
        email: user.email,
        roles,
        tasks: toTaskLimit(tasks),
      });
      return toProfile(user);
    }),
);

/** Ends a person's access. Their labels and votes stay, under their name. */
export const removePerson = operation("people.manage", (context, { id }: { id: string }) =>
  context.db.transaction(async (tx) => {
    await lockLedger(tx);
    const { email } = await findMember(tx, context.actor, id);
    await tx.orm.user.update({
      where: { id },
      data: {
        removedAt: context.now,
        passwordHash: null,
        sessionVersion: { increment: 1 },
        passwordLinks: { deleteMany: {} },
        invitations: { deleteMany: {} },
      },
    });
    await refuseIfNoAdminIsLeft(tx);
    await record(tx, context, null, { type: "person.removed", person: id, email });
  }),
);
