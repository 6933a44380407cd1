import { sha256 } from "@/lib/common/digest";
import { emailSchema } from "@/lib/schemas/people";
import { openOperation, type OpenContext } from "@/lib/server/core/access/operation";
import type { Prisma } from "@/lib/server/platform/db";
import { passwordMatches } from "./secrets";
import { addToThrottle, rateLimited } from "./throttle";

const ATTEMPTS = 10;
const WINDOW_MS = 5 * 60_000;

/** Checks a password, counting the attempt first so that guesses sent at once are counted too. */
export async function tryPassword(
  { db, now }: OpenContext,
  bucket: string,
  stored: string | null | undefined,
  password: string,
) {
  const name = `password:${sha256(bucket)}`;
  const { count, endsAt } = await addToThrottle(db, now, name, 1, WINDOW_MS);
  if (count > ATTEMPTS) throw rateLimited("Too many attempts.", now, endsAt);
  const matches = await passwordMatches(stored, password);
  await db.orm.throttle.deleteMany({ where: { OR: [{ endsAt: { lte: now } }, ...(matches ? [{ name }] : [])] } });
  return matches;
}

/** What a session's cookie is made from. */
export const sessionOf = ({ id, name, email, sessionVersion }: Prisma.UserModel) => ({
  id,
  name,
  email,
  sessionVersion,
});

type Credentials = {
  email: string;
  password: string;
  /** A browser that has signed in to this address before. It has attempts of its own, which no stranger can use up. */
  device?: string;
};

/** Null for a wrong password and for an unknown address alike. */
export const signInWithPassword = openOperation(async (context, { email, password, device = "" }: Credentials) => {
  const address = emailSchema.safeParse(email).data;
  if (!address) return null;
  const user = await context.db.orm.user.findUnique({ where: { email: address, removedAt: null, simulated: false } });
  const matches = await tryPassword(context, `${address} ${device}`, user?.passwordHash, password);
  return user && matches ? sessionOf(user) : null;
});
