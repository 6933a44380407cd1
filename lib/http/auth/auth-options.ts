import type { NextAuthOptions } from "next-auth";
import type { OAuthConfig } from "next-auth/providers/oauth";
import { isProblem } from "@/lib/common/problem";
import type { OpenContext } from "@/lib/server/core/access/operation";
import { signInWithClaims, signInWithPassword } from "@/lib/server/core/people/sign-in";
import { readSettings, type Settings } from "@/lib/server/platform/config/settings";
import { type CookieJar, knownDevice, rememberDevice } from "./known-device";
import { Credentials } from "./next-auth";

const SESSION_SECONDS = 14 * 86_400;

/** NextAuth puts a thrown message into an address, so only a code leaves here. */
function toCode(error: unknown): never {
  if (isProblem(error)) throw new Error(error.code);
  console.error(error);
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

const oidc = ({ issuer, ...client }: NonNullable<Settings["oidc"]>): OAuthConfig<{ sub: string }> => ({
  ...client,
  id: "oidc",
  type: "oauth",
  wellKnown: `${issuer.replace(/\/$/, "")}/.well-known/openid-configuration`,
  authorization: { params: { scope: "openid email profile" } },
  checks: ["pkce", "state", "nonce"],
  idToken: true,
  userinfo: {
    // In the code flow a provider may keep the address out of the ID token and give it only at its userinfo endpoint.
    async request({ client, tokens }) {
      const tokenSet = tokens as Exclude<Parameters<typeof client.userinfo>[0], string>;
      const claims = tokenSet.claims();
      return "email_verified" in claims ? claims : client.userinfo(tokenSet);
    },
  },
  profile: ({ sub }) => ({ id: sub }),
});

/** The cookie says only who signed in. Roles and limits are read from the database on every request. */
export function authOptions(context: OpenContext, jar: CookieJar): NextAuthOptions {
  const credentials = passwordProvider(context, jar);
  const sso = readSettings().oidc;
  return {
    providers: sso ? [credentials, oidc(sso)] : [credentials],
    session: { strategy: "jwt", maxAge: SESSION_SECONDS },
    pages: { signIn: "/sign-in", error: "/sign-in" },
    callbacks: {
      async signIn({ user, account, profile = {} }) {
        if (account?.type === "credentials") return true;
        const session = await signInWithClaims(context, profile).catch(toCode);
        // With no adapter, NextAuth hands this same object on to `jwt`.
        Object.assign(user, session);
        return session !== null;
      },
      jwt: ({ token, user }) =>
        user && "sessionVersion" in user ? { ...token, sessionVersion: user.sessionVersion } : token,
    },
  };
}
