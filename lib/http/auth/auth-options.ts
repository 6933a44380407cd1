import type { NextAuthOptions } from "next-auth";
import { isProblem } from "@/lib/common/problem";
import type { OpenContext } from "@/lib/server/core/access/operation";
import { signInWithPassword } from "@/lib/server/core/people/sign-in";
import { signInWithClaims } from "@/lib/server/core/people/single-sign-on";
import { readSettings } from "@/lib/server/platform/config/settings";
import { log } from "@/lib/server/platform/log/log";
import { authLogger } from "./auth-logger";
import { type CookieJar, knownDevice, rememberDevice } from "./known-device";
import { Credentials } from "./next-auth";
import { oidcProvider } from "./oidc-provider";

const SESSION_SECONDS = 14 * 86_400;

/** NextAuth puts a thrown message into an address, so only a code leaves here. */
function toCode(error: unknown): never {
  if (isProblem(error)) throw new Error(error.code);
  log.error({ err: error }, "sign-in failed");
  throw new Error("internal");
}

const passwordProvider = (context: OpenContext, jar: CookieJar) =>
  Credentials({
    credentials: { email: { type: "email" }, password: { type: "password" } },
    async authorize(given) {
      const { email, password } = given ?? {};
      if (typeof email !== "string" || typeof password !== "string") return null;
      const device = knownDevice(jar, email);
      const session = await signInWithPassword(context, { email, password, device }).catch(toCode);
      if (session) rememberDevice(jar, email);
      return session;
    },
  });

/** The cookie says only who signed in. Roles and limits are read from the database on every request. */
export function authOptions(context: OpenContext, jar: CookieJar): NextAuthOptions {
  const credentials = passwordProvider(context, jar);
  const sso = readSettings().oidc;
  return {
    providers: sso ? [credentials, oidcProvider(sso)] : [credentials],
    session: { strategy: "jwt", maxAge: SESSION_SECONDS },
    pages: { signIn: "/sign-in", error: "/sign-in" },
    logger: authLogger,
    callbacks: {
      async signIn({ user, account, profile = {} }) {
        if (account?.type === "credentials") return true;
        const session = await signInWithClaims(context, { claims: profile, trustEmail: sso!.trustEmail }).catch(toCode);
        if ("refused" in session) throw new Error(session.refused);
        // With no adapter, NextAuth hands this same object on to `jwt`.
        Object.assign(user, session);
        return true;
      },
      jwt: ({ token, user }) =>
        user && "sessionVersion" in user ? { ...token, sessionVersion: user.sessionVersion } : token,
    },
  };
}
