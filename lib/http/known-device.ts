import { createHmac, randomUUID, timingSafeEqual } from "node:crypto";
import { cookies } from "next/headers";

// A browser that has signed in keeps a signed note of it. The note grants nothing but a separate count of attempts.

const COOKIE = "touchstone.device";
const YEAR_SECONDS = 365 * 86_400;

const sign = (email: string, device: string) =>
  createHmac("sha256", process.env.NEXTAUTH_SECRET!).update(`device ${email.trim().toLowerCase()} ${device}`).digest();

/** This browser's id, if it has signed in to this address before. */
export async function knownDevice(email: string): Promise<string | undefined> {
  const [device = "", signature = ""] = (await cookies()).get(COOKIE)?.value.split(".") ?? [];
  const given = Buffer.from(signature, "base64url");
  const expected = sign(email, device);
  return given.length === expected.length && timingSafeEqual(given, expected) ? device : undefined;
}

export async function rememberDevice(email: string) {
  const device = randomUUID();
  (await cookies()).set(COOKIE, `${device}.${sign(email, device).toString("base64url")}`, {
    httpOnly: true,
    sameSite: "strict",
    secure: process.env.NEXTAUTH_URL?.startsWith("https:"),
    path: "/api/auth",
    maxAge: YEAR_SECONDS,
  });
}
