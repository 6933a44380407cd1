import { conflict } from "@/lib/common/problem";
import { decrypt, deriveKey, encrypt } from "@/lib/server/platform/secret/cipher";

const key = () => deriveKey("endpoint secrets");

/** Encrypts an endpoint's secret under a key derived from the server's own. */
export const seal = (secret: string) => encrypt(key(), secret);

export function unseal(sealed: string): string {
  try {
    return decrypt(key(), sealed);
  } catch {
    throw conflict(
      "secret_unreadable",
      "The server's secret has changed, so an admin must enter the endpoint's again.",
    );
  }
}
