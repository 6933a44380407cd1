import { expect, test } from "vitest";
import { resetPassword } from "@/lib/server/core/people/passwords";
import { prepareFirstAdmin } from "@/lib/server/core/people/set-up";
import { signInWithPassword } from "@/lib/server/core/people/sign-in";
import { openDatabase } from "@/lib/server/platform/db";
import { testPlace } from "@/test/database";
import { envFor, runCli } from "@/test/server";

test("reset-password prints a link that lets a locked-out admin back in", async () => {
  const { location, remove } = await testPlace();
  const email = "admin@example.com";
  async function inDatabase(work) {
    const { db, close } = await openDatabase(location);
    return work({ db, now: new Date() }).finally(close);
  }
  await inDatabase((context) => prepareFirstAdmin(context, { adminEmail: email, adminPassword: "long forgotten" }));

  const unknown = await runCli(["reset-password", "nobody@example.com"], envFor(location));
  expect(unknown).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('No one has the address "nobody@example.com"'),
  });

  const env = { ...envFor(location), TOUCHSTONE_URL: "https://touchstone.example.com" };
  const { stdout } = await runCli(["reset-password", "Admin@Example.com"], env);
  const [, token] = /https:\/\/touchstone\.example\.com\/reset-password\?token=(\S+)/.exec(stdout);
  await inDatabase(async (context) => {
    await resetPassword(context, { token, password: "a new password" });
    expect(await signInWithPassword(context, { email, password: "a new password" })).toMatchObject({ email });
  });
  await remove();
}, 120_000);
