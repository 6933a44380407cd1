import { describe, expect, test } from "vitest";
import { testConsole } from "@/test/console";
import { hashPassword } from "./secrets";
import { signInWithClaims, signInWithPassword } from "./sign-in";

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
    const reset = async (token) =>
      (await app.caller().try.post("/password-reset", { token, password: "something new" })).status;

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

test("single sign-on admits only a verified address that is invited or a member's", async () => {
  const admin = await app.person("admin");
  const email = "sso@example.com";
  const arrive = (claims) => signInWithClaims(app.context(), { email, name: "Governor", ...claims });
  expect(await arrive({ email_verified: true })).toBeNull();

  await admin.post("/invitations", { email, roles: ["governor"] });
  for (const email_verified of [undefined, false, "false"]) expect(await arrive({ email_verified })).toBeNull();
  const { id } = await arrive({ email_verified: true });
  expect(await app.db.orm.user.findUnique({ where: { id } })).toMatchObject({
    name: "Governor",
    roles: ["governor"],
    passwordHash: null,
  });
  expect(await arrive({ email_verified: true })).toMatchObject({ id });

  await admin.delete(`/people/${id}`);
  expect(await arrive({ email_verified: true })).toBeNull();
});
