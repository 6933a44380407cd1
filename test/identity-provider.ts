import { constants, createHmac, generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, beforeAll, vi } from "vitest";
import { answerAuth } from "@/lib/http/auth/answer-auth";
import { toApiRequest } from "./serve";

const CONSOLE = "http://localhost:3000";
const CLIENT = { id: "console", secret: "a client secret of more than 32 bytes" };

const newKeys = () => ({
  rsa: generateKeyPairSync("rsa", { modulusLength: 2048 }),
  ec: generateKeyPairSync("ec", { namedCurve: "P-256" }),
  ed: generateKeyPairSync("ed25519"),
  secret: CLIENT.secret,
});

const SIGNERS = {
  RS256: (text, { rsa }) => sign("sha256", text, rsa.privateKey),
  PS256: (text, { rsa }) =>
    sign("sha256", text, { key: rsa.privateKey, padding: constants.RSA_PKCS1_PSS_PADDING, saltLength: 32 }),
  ES256: (text, { ec }) => sign("sha256", text, { key: ec.privateKey, dsaEncoding: "ieee-p1363" }),
  EdDSA: (text, { ed }) => sign(null, text, ed.privateKey),
  HS256: (text, { secret }) => createHmac("sha256", secret).update(text).digest(),
  none: () => Buffer.alloc(0),
};
export const ALGORITHMS = Object.keys(SIGNERS).filter((alg) => alg !== "none");

/**
 * An OpenID provider on loopback that says whatever a test tells it to. The function returned goes through a whole
 * sign-on as a browser would, and gives the address that is then signed in, or the error that the sign-in page is given.
 */
export function identityProvider(app) {
  const keys = newKeys();
  const otherKeys = { ...newKeys(), secret: "not the client's secret" };
  let issuer, answers;
  const server = createServer(({ url }, response) => {
    response.writeHead(answers[url] && !answers[url].error ? 200 : 400, { "content-type": "application/json" });
    response.end(JSON.stringify(answers[url] ?? {}));
  });
  beforeAll(async () => {
    await once(server.listen(0, "127.0.0.1"), "listening");
    issuer = `http://127.0.0.1:${server.address().port}`;
  });
  afterAll(() => server.close().closeAllConnections());

  function idToken(claims, alg, signingKeys) {
    const iat = Math.floor(Date.now() / 1000);
    const parts = [{ alg }, { iss: issuer, aud: CLIENT.id, sub: "subject", iat, exp: iat + 60, ...claims }];
    const text = parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
    return `${text}.${SIGNERS[alg](Buffer.from(text), signingKeys).toString("base64url")}`;
  }

  async function signOn({
    token,
    userinfo,
    alg = "RS256",
    listed = Object.keys(SIGNERS),
    wrongKey,
    callback,
    override,
  }) {
    answers = {
      "/.well-known/openid-configuration": {
        issuer,
        authorization_endpoint: `${issuer}/authorize`,
        token_endpoint: `${issuer}/token`,
        jwks_uri: `${issuer}/keys`,
        userinfo_endpoint: userinfo && `${issuer}/userinfo`,
        id_token_signing_alg_values_supported: listed,
      },
      "/keys": { keys: [keys.rsa, keys.ec, keys.ed].map(({ publicKey }) => publicKey.export({ format: "jwk" })) },
      "/userinfo": { sub: "subject", ...userinfo },
      ...override,
    };
    const visit = browser(app);
    const { csrfToken } = await (await visit("csrf")).json();
    let next = locationOf(await visit("signin/oidc", { csrfToken }));
    if (next.origin === issuer) {
      const { state, nonce } = Object.fromEntries(next.searchParams);
      const id_token = idToken({ nonce, ...token }, alg, wrongKey ? otherKeys : keys);
      answers["/token"] ??= { access_token: "access", token_type: "Bearer", id_token };
      next = locationOf(await visit(`callback/oidc?${new URLSearchParams({ code: "code", state, ...callback })}`));
    }
    const { user } = await (await visit("session")).json();
    return user?.email ?? next.searchParams.get("error");
  }

  return ({ env, ...scene }) => {
    const settings = {
      NEXTAUTH_URL: CONSOLE,
      TOUCHSTONE_OIDC_ISSUER: issuer,
      TOUCHSTONE_OIDC_CLIENT_ID: CLIENT.id,
      TOUCHSTONE_OIDC_CLIENT_SECRET: CLIENT.secret,
      ...env,
    };
    for (const [name, value] of Object.entries(settings)) vi.stubEnv(name, value);
    return signOn(scene).finally(vi.unstubAllEnvs);
  };
}

const locationOf = (response) => new URL(response.headers.get("location"), CONSOLE);

/** Asks the console's sign-in routes, and keeps their cookies. With `form`, it posts. */
export function browser(app) {
  const cookies = new Map();
  return async (path, form?) => {
    const headers = { cookie: [...cookies.values()].join("; ") };
    const post = form && { method: "POST", body: new URLSearchParams(form) };
    const request = new Request(`${CONSOLE}/api/auth/${path}`, { headers, ...post });
    const response = await answerAuth(app.context(), toApiRequest(request));
    for (const cookie of response.headers.getSetCookie()) cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    return response;
  };
}
