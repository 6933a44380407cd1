import { sha256 } from "@/lib/common/digest";
import { notFound } from "@/lib/common/problem";
import type { Role } from "@/lib/schemas/roles";
import { openOperation } from "@/lib/server/core/access/operation";
import { record } from "@/lib/server/core/ledger/record";
import type { Prisma, Tx } from "@/lib/server/platform/db";
import { lockLedger } from "@/lib/server/platform/db/locks";
import { toPerson, toProfile } from "./authenticate";
import { toInvitation } from "./invitations";
import { isWithinReach, toTaskLimit } from "./reach";
import { hashPassword } from "./secrets";

/** An invitation is valid only while the admin who sent it could still send it. */
export async function findOpenInvitation(db: Tx, now: Date, where: Prisma.InvitationWhereInput) {
  const invitation = await db.orm.invitation.findFirst({
    where: { ...where, expiresAt: { gt: now }, invitedBy: { removedAt: null, roles: { has: "admin" } } },
    include: { invitedBy: true },
  });
  return invitation && isWithinReach(toPerson(invitation.invitedBy), invitation.tasks) ? invitation : null;
}

async function invitationOfToken(db: Tx, now: Date, token: string) {
  const invitation = await findOpenInvitation(db, now, { tokenHash: sha256(token) });
  if (!invitation)
    throw notFound(
      "This invitation was used, was withdrawn or has expired. If you have joined, sign in. Otherwise ask an admin for a new one.",
    );
  return invitation;
}

type Account = { name: string; passwordHash: string | null };
type Grant = { email: string; roles: Role[]; tasks: string[]; invitedById: string | null };

/** Someone who was removed comes back as the same person, so that they cannot label a case or vote twice. */
export async function admitInvited(tx: Tx, now: Date, { email, roles, tasks, invitedById }: Grant, account: Account) {
  const fields = { ...account, roles, tasks, invitedById };
  const user = await tx.orm.user.upsert({
    where: { email },
    create: { ...fields, email, createdAt: now },
    update: { ...fields, removedAt: null },
  });
  await tx.orm.invitation.deleteMany({ where: { email } });
  await record(tx, { actor: toPerson(user), now }, null, {
    type: "person.joined",
    person: user.id,
    email,
    roles,
    tasks: toTaskLimit(tasks),
    invitedBy: invitedById,
  });
  return user;
}

export const readInvitation = openOperation(async ({ db, now }, { token }: { token: string }) =>
  toInvitation(await invitationOfToken(db, now, token)),
);

export const acceptInvitation = openOperation(
  async ({ db, now }, { token, name, password }: { token: string; name: string; password: string }) => {
    // Hashing is slow on purpose, so it comes after a first check of the token and outside the ledger's lock.
    await invitationOfToken(db, now, token);
    const passwordHash = await hashPassword(password);
    return db.transaction(async (tx) => {
      await lockLedger(tx);
      return toProfile(await admitInvited(tx, now, await invitationOfToken(tx, now, token), { name, passwordHash }));
    });
  },
);
