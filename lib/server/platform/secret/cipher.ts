import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";

const CIPHER = "aes-256-gcm";

/** A key for one purpose, derived from the server's secret. */
export const deriveKey = (purpose: string, salt = "") =>
  Buffer.from(hkdfSync("sha256", process.env.NEXTAUTH_SECRET!, salt, purpose, 32));

export function encrypt(key: Buffer, plain: string): string {
  const iv = randomBytes(12);
  const cipher = createCipheriv(CIPHER, key, iv);
  const text = Buffer.concat([cipher.update(plain), cipher.final()]);
  return [iv, text, cipher.getAuthTag()].map((part) => part.toString("base64url")).join(".");
}

/** Throws under any other key. */
export function decrypt(key: Buffer, sealed: string): string {
  const [iv, text, tag] = sealed.split(".").map((part) => Buffer.from(part, "base64url")) as [Buffer, Buffer, Buffer];
  const decipher = createDecipheriv(CIPHER, key, iv).setAuthTag(tag);
  return Buffer.concat([decipher.update(text), decipher.final()]).toString();
}
