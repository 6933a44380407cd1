import type { OAuthConfig } from "next-auth/providers/oauth";
import { z } from "zod";
import { type Claims, isVerified } from "@/lib/server/core/people/single-sign-on";
import type { Settings } from "@/lib/server/platform/config/settings";

type Provider = OAuthConfig<{ sub: string }>;
type Client = Parameters<NonNullable<Exclude<NonNullable<Provider["userinfo"]>, string>["request"]>>[0]["client"];
type Tokens = Awaited<ReturnType<Client["callback"]>>;

export const oidcProvider = ({ issuer, clientId, clientSecret, name }: NonNullable<Settings["oidc"]>): Provider => ({
  id: "oidc",
  type: "oauth",
  name,
  clientId,
  clientSecret,
  wellKnown: `${issuer.replace(/\/$/, "")}/.well-known/openid-configuration`,
  authorization: { params: { scope: "openid email profile" } },
  checks: ["pkce", "state", "nonce"],
  idToken: true,
  token: {
    async request({ client, provider, params, checks }) {
      followSigningAlgorithm(client);
      return { tokens: await client.callback(provider.callbackUrl, params, checks) };
    },
  },
  userinfo: { request: ({ client, tokens }) => claimsOf(client, tokens as Tokens) },
  profile: ({ sub }) => ({ id: sub }),
});

const headerSchema = z.object({ alg: z.string() });

/**
 * openid-client expects one algorithm, RS256 unless told another beforehand. But a provider lists all that it has, and
 * only the token says which it uses for us. So any listed one is accepted, and the signature is checked by that one.
 */
function followSigningAlgorithm(client: Client) {
  const listed = z.array(z.string()).catch([]).parse(client.issuer.metadata.id_token_signing_alg_values_supported);
  const accepted = new Set(["RS256", ...listed.filter((alg) => alg !== "none")]);
  const validate = client.validateJWT as (jwt: string, alg: string, required?: string[]) => Promise<unknown>;
  client.validateJWT = (jwt: string, _expected: string, required?: string[]) => {
    const { alg } = headerSchema.parse(JSON.parse(Buffer.from(jwt.split(".")[0]!, "base64url").toString()));
    if (!accepted.has(alg)) {
      throw new Error(
        `The ID token's algorithm is ${alg}. From this provider, Touchstone takes ${[...accepted].join(", ")}.`,
      );
    }
    return validate.call(client, jwt, alg, required);
  };
}

/**
 * A provider may keep the address, or the word that it is verified, for its userinfo endpoint, as Okta does. The two are
 * always taken from one answer, so that a word about one address never vouches for another.
 */
async function claimsOf(client: Client, tokens: Tokens) {
  const inToken = tokens.claims();
  if (isVerified(inToken as Claims) !== undefined || !client.issuer.metadata.userinfo_endpoint) return inToken;
  const userinfo = await client.userinfo(tokens);
  return userinfo.email ? { ...userinfo, name: userinfo.name ?? inToken.name } : inToken;
}
