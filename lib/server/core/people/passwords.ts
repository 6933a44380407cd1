import { sha256 } from "@/lib/common/digest";
import { conflict, invalid, notFound, quote } from "@/lib/common/problem";
import { addDays } from "@/lib/common/time";
import { openOperation, operation, personOf } from "@/lib/server/core/access/operation";
import { record } from "@/lib/server/core/ledger/record";
import type { Tx } from "@/lib/server/platform/db";
import { lockLedger } from "@/lib/server/platform/db/locks";
import { toPerson, toProfile } from "./authenticate";
import { findMember } from "./reach";
import { hashPassword, oneTimeLink } from "./secrets";
import { tryPassword } from "./sign-in";

/** A new password ends every session and every reset link of that person. */
async function setPassword(tx: Tx, now: Date, id: string, passwordHash: string, byLink: boolean) {
  const user = await tx.orm.user.update({
    where: { id },
    data: { passwordHash, sessionVersion: { increment: 1 }, passwordLinks: { deleteMany: {} } },
  });
  await record(tx, { actor: toPerson(user), now }, null, {
    type: "password.changed",
    person: id,
    email: user.email,
    byLink,
  });
  return toProfile(user);
}

export const changePassword = operation("self", async (context, given: { current: string; password: string }) => {
  const { db, now } = context;
  const { id, passwordHash: stored } = await db.orm.user.findUniqueOrThrow({ where: { id: personOf(context).id } });
  if (!(await tryPassword(context, id, stored, given.current))) {
    throw invalid("wrong_password", "That is not your current password.");
  }
  const passwordHash = await hashPassword(given.password);
  await db.transaction(async (tx) => {
    await lockLedger(tx);
    await setPassword(tx, now, id, passwordHash, false);
  });
});

/** The link lets its holder become that person, so the ledger says who made it. */
export const issuePasswordReset = operation("people.manage", (context, { id }: { id: string }) =>
  context.db.transaction(async (tx) => {
    await lockLedger(tx);
    const { email, simulated } = await findMember(tx, context.actor, id);
    if (simulated) throw conflict("simulated", "No one can sign in to a simulated account.");
    const { link, row } = oneTimeLink("/reset-password", addDays(context.now, 1));
    await tx.orm.user.update({ where: { id }, data: { passwordLinks: { deleteMany: {}, create: row } } });
    await record(tx, context, null, { type: "password.reset_issued", person: id, email });
    return link;
  }),
);

export const issuePasswordResetByEmail = operation("people.manage", async (context, { email }: { email: string }) => {
  const user = await context.db.orm.user.findUnique({ where: { email: email.trim().toLowerCase(), removedAt: null } });
  if (!user) throw notFound(`No one has the address ${quote(email)}.`);
  return issuePasswordReset(context, user);
});

async function findResetLink(db: Tx, now: Date, token: string) {
  const link = await db.orm.passwordLink.findUnique({ where: { tokenHash: sha256(token), expiresAt: { gt: now } } });
  if (!link?.userId) throw notFound("This link was used, was replaced or has expired. Ask an admin for a new one.");
  return { userId: link.userId, expiresAt: link.expiresAt };
}

export const readPasswordReset = openOperation(async ({ db, now }, { token }: { token: string }) => ({
  expiresAt: (await findResetLink(db, now, token)).expiresAt.toISOString(),
}));

export const resetPassword = openOperation(
  async ({ db, now }, { token, password }: { token: string; password: string }) => {
    await findResetLink(db, now, token);
    const passwordHash = await hashPassword(password);
    return db.transaction(async (tx) => {
      await lockLedger(tx);
      return setPassword(tx, now, (await findResetLink(tx, now, token)).userId, passwordHash, true);
    });
  },
);
