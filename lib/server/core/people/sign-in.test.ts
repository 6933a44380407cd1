import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { readSettings } from "@/lib/server/platform/config/settings";
import { log } from "@/lib/server/platform/log/log";
import { testConsole } from "@/test/console";
import { ALGORITHMS, browser, identityProvider } from "@/test/identity-provider";
import { hashPassword } from "./secrets";
import { signInWithPassword } from "./sign-in";

const app = testConsole();
const password = "café au lait, s'il vous plaît";
const signIn = (email, given, device?) => signInWithPassword(app.context(), { email, password: given, device });

async function member() {
  const person = await app.person("reviewer");
  await app.db.orm.user.update({ where: { id: person.id }, data: { passwordHash: await hashPassword(password) } });
  return person;
}

describe("with a password", () => {
  test("the address may be in any letter case, and the password in any Unicode form", async () => {
    const { id, email } = await member();
    expect(await signIn(` ${email.toUpperCase()} `, password.normalize("NFD"))).toMatchObject({ id });
    expect(await signIn(email, password.toUpperCase())).toBeNull();
    expect(await signIn("nul\0@example.com", password)).toBeNull();
  });

  test.each([{ removedAt: new Date() }, { simulated: true }, { passwordHash: null }])(
    "no one gets in to %j",
    async (data) => {
      const { id, email } = await member();
      await app.db.orm.user.update({ where: { id }, data });
      expect(await signIn(email, password)).toBeNull();
    },
  );

  test("ten guesses are checked, even sent at once, whether or not the address exists", async () => {
    for (const email of [(await member()).email, "nobody@example.com"]) {
      const answers = await Promise.all(
        Array.from({ length: 13 }, () => signIn(email, "guess").catch(({ status }) => status)),
      );
      expect(answers.sort()).toEqual([429, 429, 429, ...Array(10).fill(null)]);
    }
  });

  test("guesses keep no one out of a browser they have used, nor out of a new one for over five minutes", async () => {
    const { id, email } = await member();
    for (let guess = 0; guess < 10; guess++) await signIn(email, "guess");
    app.advance(4 / 1440);
    await expect(signIn(email, password)).rejects.toMatchObject({ status: 429 });
    expect(await signIn(email, password, "their laptop")).toMatchObject({ id });
    app.advance(1.01 / 1440);
    expect(await signIn(email, password)).toMatchObject({ id });
  });
});

describe("a new password", () => {
  test("needs the current one, and ends every session", async () => {
    const person = await member();
    const change = (current) => person.try.post("/me/password", { current, password: "something new" });
    expect((await change("guess")).error.code).toBe("wrong_password");
    expect((await change(password)).status).toBe(204);
    expect((await person.try.get("/me")).status).toBe(401);
    expect(await signIn(person.email, password)).toBeNull();
    expect(await signIn(person.email, "something new")).toMatchObject({ sessionVersion: 1 });
  });

  test("by link works once, for a day, and only for the latest link and the access it was made for", async () => {
    const [admin, person] = [await app.person("admin"), await member()];
    const issue = async () => (await admin.post(`/people/${person.id}/password-reset`)).token;
    async function reset(token) {
      const opened = await app.caller().try.post("/password-reset/read", { token });
      const sent = await app.caller().try.post("/password-reset", { token, password: "something new" });
      expect(opened.status).toBe(sent.status);
      return sent.status;
    }

    const [replaced, expired] = [await issue(), await issue()];
    expect(await reset(replaced)).toBe(404);
    app.advance(1);
    expect(await reset(expired)).toBe(404);
    const beforePromotion = await issue();
    await admin.patch(`/people/${person.id}`, { roles: ["admin"] });
    expect(await reset(beforePromotion)).toBe(404);

    const token = await issue();
    expect((await person.try.get("/me")).status).toBe(200);
    expect([await reset(token), await reset(token)]).toEqual([200, 404]);
    expect((await person.try.get("/me")).status).toBe(401);
    expect(await signIn(person.email, "something new")).not.toBeNull();
  });
});

describe("single sign-on", () => {
  const provider = identityProvider(app);
  const email = "member@example.com";
  const verified = { email, email_verified: true };
  const trusted = { TOUCHSTONE_OIDC_TRUST_EMAIL: "true" };
  let warn;
  beforeAll(async () => {
    await app.db.orm.user.update({ where: { id: (await app.person("reviewer")).id }, data: { email } });
    warn = vi.spyOn(log, "warn").mockImplementation(() => {});
  });
  afterAll(() => warn.mockRestore());

  async function signOn(scene) {
    warn.mockClear();
    return { outcome: await provider(scene), logged: warn.mock.calls.map(([line]) => line) };
  }

  test.each([
    ["a verified address", { token: verified }],
    ["the flag as text", { token: { email: email.toUpperCase(), email_verified: "true" } }],
    ["Entra's xms_edov", { token: { email, xms_edov: true }, userinfo: { email } }],
    ["xms_edov as text", { token: { email, xms_edov: "1" } }],
    ["Okta's thin token", { token: { email }, userinfo: verified }],
    ["no flag, from a trusted issuer", { token: {}, userinfo: { email }, env: trusted }],
    ["the same, with a bare userinfo", { token: { email }, userinfo: {}, env: trusted }],
    ["the same, with no userinfo", { token: { email }, env: trusted }],
    ...ALGORITHMS.map((alg) => [`a token signed with ${alg}`, { token: verified, alg }]),
  ])("admits %s", async (_, scene) => {
    expect(await signOn(scene)).toEqual({ outcome: email, logged: [] });
  });

  test.each([
    ["verification_missing", { token: { email }, userinfo: { email } }],
    ["verification_missing", { token: { email }, userinfo: { email_verified: true } }],
    ["email_unverified", { token: { email, email_verified: "false" } }],
    ["email_unverified", { token: { email, xms_edov: false }, userinfo: verified }],
    ["email_unverified", { token: { ...verified, xms_edov: "0" } }],
    ["email_unverified", { token: { email }, userinfo: { email, email_verified: false }, env: trusted }],
    ["no_email", { token: { preferred_username: email }, userinfo: {}, env: trusted }],
    ["not_invited", { token: { email }, userinfo: { email: "other@example.com", email_verified: true } }],
  ])("refuses as %s: %j", async (cause, scene) => {
    expect(await signOn(scene)).toMatchObject({ outcome: cause, logged: [{ cause, subject: "subject" }] });
  });

  test.each([
    ["algorithm is none", { alg: "none" }],
    ["algorithm is HS256", { alg: "HS256", listed: ["ES256"] }],
    ...ALGORITHMS.map((alg) => ["signature", { alg, wrongKey: true }]),
    ["aud mismatch", { token: { ...verified, aud: "another client" } }],
    ["nonce mismatch", { token: { ...verified, nonce: "another" } }],
    ["JWT expired", { token: { ...verified, exp: 1 } }],
    ["state mismatch", { callback: { state: "another" } }],
    ["sub mismatch", { token: {}, userinfo: { ...verified, sub: "another" } }],
    ["access_denied: Not assigned", { callback: { error: "access_denied", error_description: "Not assigned" } }],
    ["invalid_client", { override: { "/token": { error: "invalid_client" } } }],
    ["400 Bad Request", { override: { "/.well-known/openid-configuration": undefined } }],
  ])("logs the provider's fault, %s: %j", async (detail, scene) => {
    expect(await signOn({ token: verified, ...scene })).toMatchObject({
      outcome: expect.stringMatching(/^(OAuth|Callback)/),
      logged: [{ cause: "provider_error", detail: expect.stringContaining(detail) }],
    });
  });

  test("an invitation gives its roles once, and removal ends them", async () => {
    const admin = await app.person("admin");
    const token = { email: "sso@example.com", email_verified: true, name: "Governor" };
    await admin.post("/invitations", { email: token.email, roles: ["governor"] });
    expect((await signOn({ token: { email: token.email } })).outcome).toBe("verification_missing");
    for (let visit = 0; visit < 2; visit++) expect((await signOn({ token })).outcome).toBe(token.email);
    const users = await app.db.orm.user.findMany({ where: { email: token.email } });
    expect(users).toMatchObject([{ name: "Governor", roles: ["governor"], passwordHash: null }]);

    await admin.delete(`/people/${users[0].id}`);
    expect(await signOn({ token })).toMatchObject({ outcome: "not_invited", logged: [{ email: token.email }] });
  });

  test("a browser cannot write to the log", async () => {
    warn.mockClear();
    const { status } = await browser(app)("_log", { level: "warn", code: "made up" });
    expect([status, warn.mock.calls]).toEqual([204, []]);
  });

  test("an issuer that every Entra tenant shares cannot be trusted", () => {
    const client = { ...trusted, TOUCHSTONE_OIDC_CLIENT_ID: "id", TOUCHSTONE_OIDC_CLIENT_SECRET: "secret" };
    const read = (tenant) =>
      readSettings({ ...client, TOUCHSTONE_OIDC_ISSUER: `https://login.microsoftonline.com/${tenant}` });
    for (const tenant of ["common", "Common/v2.0", "organizations/v2.0/"]) {
      expect(() => read(tenant)).toThrow("your own tenant's");
    }
    expect(read("00000000-0000-0000-0000-000000000000/v2.0").oidc.trustEmail).toBe(true);
  });
});
