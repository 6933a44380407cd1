import { emailSchema, renameSchema } from "@/lib/schemas/people";
import { openOperation } from "@/lib/server/core/access/operation";
import { lockLedger } from "@/lib/server/platform/db/locks";
import { log } from "@/lib/server/platform/log/log";
import { admitInvited, findOpenInvitation } from "./accept-invitation";
import { sessionOf } from "./sign-in";

export type Claims = Partial<Record<"sub" | "name" | "email" | "email_verified" | "xms_edov", unknown>>;

/** Each cause for turning away someone whom the provider has signed in, and what the log tells the operator. */
const REFUSALS = {
  no_email: "The provider sent no usable email claim. Give the account an address, and let this client read it.",
  email_unverified: "The provider says that this address is not verified. Verify it there.",
  verification_missing:
    "The provider sent neither email_verified nor xms_edov. With Microsoft Entra, add the optional claims email and " +
    "xms_edov to the ID token. If only the provider's admins can set an address, set TOUCHSTONE_OIDC_TRUST_EMAIL=true.",
  not_invited: "No member has this address, and it has no open invitation.",
};
type Refusal = keyof typeof REFUSALS;

/**
 * Whether the provider has verified the address, or undefined if it does not say. Microsoft Entra sends `xms_edov`,
 * "email domain owner verified", in place of the standard claim. Some providers send either as text or as a number.
 */
export function isVerified({ email_verified, xms_edov }: Claims): boolean | undefined {
  const said = [email_verified, xms_edov].filter((flag) => flag !== undefined && flag !== null);
  return said.length ? said.every((flag) => /^(true|1)$/i.test(String(flag))) : undefined;
}

export function logRefusal(cause: Refusal | "provider_error", detail: string, about: object = {}) {
  log.warn({ cause, detail, ...about }, "single sign-on refused");
}

type Arrival = {
  claims: Claims;
  /** The operator vouches for addresses of which the provider says nothing. */
  trustEmail: boolean;
};

/** Admits a verified address that is a member's or has an open invitation. Otherwise gives the cause, and logs it. */
export const signInWithClaims = openOperation(async ({ db, now }, { claims, trustEmail }: Arrival) => {
  const email = emailSchema.safeParse(claims.email).data;
  function refuse(cause: Refusal) {
    logRefusal(cause, REFUSALS[cause], { subject: claims.sub, email, claims: Object.keys(claims) });
    return { refused: cause };
  }
  if (!email) return refuse("no_email");
  const verified = isVerified(claims);
  if (verified === false) return refuse("email_unverified");
  if (!verified && !trustEmail) return refuse("verification_missing");

  const user = await db.transaction(async (tx) => {
    await lockLedger(tx);
    const member = await tx.orm.user.findUnique({ where: { email, removedAt: null, simulated: false } });
    if (member) return member;
    const invitation = await findOpenInvitation(tx, now, { email });
    const name = renameSchema.safeParse({ name: claims.name }).data?.name ?? email;
    return invitation && admitInvited(tx, now, invitation, { name, passwordHash: null });
  });
  return user ? sessionOf(user) : refuse("not_invited");
});
