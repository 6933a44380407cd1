import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import { conflict } from "@/lib/common/problem";

const CIPHER = "aes-256-gcm";

const key = () => Buffer.from(hkdfSync("sha256", process.env.NEXTAUTH_SECRET!, "", "endpoint secrets", 32));

/** Encrypts an endpoint's secret under a key derived from the server's own. */
export function seal(secret: string): string {
  const iv = randomBytes(12);
  const cipher = createCipheriv(CIPHER, key(), iv);
  const text = Buffer.concat([cipher.update(secret), cipher.final()]);
  return [iv, text, cipher.getAuthTag()].map((part) => part.toString("base64url")).join(".");
}

export function unseal(sealed: string): string {
  const [iv, text, tag] = sealed.split(".").map((part) => Buffer.from(part, "base64url")) as [Buffer, Buffer, Buffer];
  try {
    const decipher = createDecipheriv(CIPHER, key(), iv).setAuthTag(tag);
    return Buffer.concat([decipher.update(text), decipher.final()]).toString();
  } catch {
    throw conflict(
      "secret_unreadable",
      "The server's secret has changed, so an admin must enter the endpoint's again.",
    );
  }
}
