import { starterDeclaration } from "../lib/rules/declarations";
import { shareSession } from "../test/browser";
import { signIn } from "../test/http";
import { startServer } from "../test/server";
import { expect, expectAccessible, test } from "./support";
import { confirm, vote } from "./support/governance";

// The setting is the whole console's, so this has one of its own.
let server;
test.beforeAll(async () => void (server = await startServer({ TOUCHSTONE_SELF_APPROVAL: "true" })));
test.afterAll(() => server?.stop());

test("a team of one approves its own motion, which is marked on its page, in the list and in the ledger", async ({
  page,
}) => {
  const api = await signIn(server.url);
  await shareSession(page, api);
  await api.post("/tasks", { ...starterDeclaration("alone", "quality"), initial_position: "hotl" });

  await page.goto(`${server.url}/tasks/alone/governance`);
  await page.getByRole("button", { name: "Propose version 1" }).click();
  await confirm(page, "Propose", "It has run this way for a year");
  await expect(page.getByText("If you approve it, it is marked as self-approved for ever.")).toBeVisible();
  await vote(page, "Approve", "There is no one else to ask");
  await expect(page.getByText("Its own proposer approved it")).toBeVisible();
  await expect(page.getByText("Self-approved", { exact: true })).toBeVisible();
  await expectAccessible(page);

  await page.goto(`${server.url}/motions`);
  await expect(page.getByRole("list", { name: "History" })).toContainText("Self-approved");
  await page.goto(`${server.url}/ledger?task=alone`);
  await expect(page.getByRole("list", { name: "Entries" })).toContainText("approved by its own proposer");
});
