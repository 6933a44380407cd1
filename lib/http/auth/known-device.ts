import { createHmac, randomUUID, timingSafeEqual } from "node:crypto";
import { serialize } from "cookie";

// A browser that has signed in keeps a signed cookie. It grants nothing but a separate count of sign-in attempts.

/** The cookies of one request, and a way to add a Set-Cookie header to its answer. */
export type CookieJar = { cookies: Partial<Record<string, string>>; setCookie(header: string): void };

const COOKIE = "touchstone.device";
const YEAR_SECONDS = 365 * 86_400;

const sign = (email: string, device: string) =>
  createHmac("sha256", process.env.NEXTAUTH_SECRET!).update(`device ${email.trim().toLowerCase()} ${device}`).digest();

/** This browser's id, if it has signed in to this address before. */
export function knownDevice({ cookies }: CookieJar, email: string): string | undefined {
  const [device = "", signature = ""] = cookies[COOKIE]?.split(".") ?? [];
  const given = Buffer.from(signature, "base64url");
  const expected = sign(email, device);
  return given.length === expected.length && timingSafeEqual(given, expected) ? device : undefined;
}

export function rememberDevice({ setCookie }: CookieJar, email: string) {
  const device = randomUUID();
  setCookie(
    serialize(COOKIE, `${device}.${sign(email, device).toString("base64url")}`, {
      httpOnly: true,
      sameSite: "strict",
      secure: process.env.NEXTAUTH_URL?.startsWith("https:"),
      path: "/api/auth",
      maxAge: YEAR_SECONDS,
    }),
  );
}
