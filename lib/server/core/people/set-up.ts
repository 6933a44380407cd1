import { sha256 } from "@/lib/common/digest";
import { conflict, notFound } from "@/lib/common/problem";
import { addDays } from "@/lib/common/time";
import { emailSchema, passwordSchema, type SignInOptions } from "@/lib/schemas/people";
import { ROLES } from "@/lib/schemas/roles";
import { openOperation, type OpenContext } from "@/lib/server/core/access/operation";
import { readSettings, type Settings } from "@/lib/server/platform/config/settings";
import type { Tx } from "@/lib/server/platform/db";
import { lockLedger } from "@/lib/server/platform/db/locks";
import { admitInvited } from "./accept-invitation";
import { toProfile } from "./authenticate";
import { hashPassword, oneTimeLink } from "./secrets";

const isSetUp = async (db: Tx) => (await db.orm.user.count({ where: { simulated: false } })) > 0;

/** Makes the first person, with every role. Null if someone else got there first. */
async function makeFirstAdmin({ db, now }: OpenContext, email: string, name: string, password: string) {
  const passwordHash = await hashPassword(password);
  return db.transaction(async (tx) => {
    await lockLedger(tx);
    if (await isSetUp(tx)) return null;
    await tx.orm.passwordLink.deleteMany({ where: { userId: null } });
    return admitInvited(tx, now, { email, roles: [...ROLES], tasks: [], invitedById: null }, { name, passwordHash });
  });
}

/** At start: makes the first admin from the settings, or else returns a set-up link to print. Null if none is needed. */
export async function prepareFirstAdmin(
  context: OpenContext,
  { adminEmail, adminPassword }: Pick<Settings, "adminEmail" | "adminPassword">,
): Promise<string | null> {
  if (await isSetUp(context.db)) return null;
  if (adminEmail && adminPassword) {
    const email = emailSchema.safeParse(adminEmail);
    if (!email.success) throw new Error(`TOUCHSTONE_ADMIN_EMAIL: ${email.error.issues[0]?.message}`);
    const password = passwordSchema.safeParse(adminPassword);
    if (!password.success) throw new Error(`TOUCHSTONE_ADMIN_PASSWORD: ${password.error.issues[0]?.message}`);
    await makeFirstAdmin(context, email.data, "Admin", password.data);
    return null;
  }
  const { link, row } = oneTimeLink("/set-up", addDays(context.now, 1));
  await context.db.orm.passwordLink.create({ data: row });
  return link.url;
}

export async function announceSetUp(context: OpenContext) {
  const url = await prepareFirstAdmin(context, readSettings());
  // The link is a secret, so it must not go through the log.
  if (url) console.error(`\nOpen this link to make the first account. It works once, for a day:\n\n  ${url}\n`);
}

type SetUp = { token: string; email: string; name: string; password: string };

const alreadySetUp = () => conflict("already_set_up", "This console already has its first admin. Sign in instead.");

async function findSetUpLink({ db, now }: OpenContext, token: string) {
  if (await isSetUp(db)) throw alreadySetUp();
  const link = await db.orm.passwordLink.findUnique({ where: { tokenHash: sha256(token), expiresAt: { gt: now } } });
  if (!link) throw notFound("This set-up link is wrong or has expired. Start Touchstone again to get a new one.");
  return link;
}

export const readSetUp = openOperation(async (context, { token }: { token: string }) => ({
  expiresAt: (await findSetUpLink(context, token)).expiresAt.toISOString(),
}));

export const completeSetUp = openOperation(async (context, { token, email, name, password }: SetUp) => {
  await findSetUpLink(context, token);
  const user = await makeFirstAdmin(context, email, name, password);
  if (!user) throw alreadySetUp();
  return toProfile(user);
});

export const getSignInOptions = openOperation(async ({ db }): Promise<SignInOptions> => ({
  setUp: await isSetUp(db),
  sso: readSettings().oidc?.name ?? null,
}));
