import { randomBytes } from "node:crypto";
import { hash, verify } from "@node-rs/argon2";
import { sha256 } from "@/lib/common/digest";
import type { OneTimeLink } from "@/lib/schemas/people";
import { readSettings } from "@/lib/server/platform/config/settings";

export const randomSecret = () => randomBytes(32).toString("base64url");

/** A link to one of the pages that need no sign-in, and the row to store, which holds only the token's hash. */
export function oneTimeLink(page: string, expiresAt: Date) {
  const token = randomSecret();
  const link: OneTimeLink = {
    token,
    url: `${readSettings().url}${page}?token=${token}`,
    expiresAt: expiresAt.toISOString(),
  };
  return { link, row: { tokenHash: sha256(token), expiresAt } };
}

// Two keyboards may send one accented letter as different code points.
export const hashPassword = (password: string) => hash(password.normalize("NFKC"));

/** Takes as long with no stored hash as with one, so that timing does not tell which addresses have accounts. */
export async function passwordMatches(stored: string | null | undefined, password: string): Promise<boolean> {
  if (stored) return verify(stored, password.normalize("NFKC"));
  await hashPassword(password);
  return false;
}
