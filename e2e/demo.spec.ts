import { shareSession } from "../test/browser";
import { signIn } from "../test/http";
import { startServer } from "../test/server";
import { expect, expectAccessible, test } from "./support";

// The demo is offered by an empty console, so this has one of its own.
let server;
test.beforeAll(async () => void (server = await startServer()));
test.afterAll(() => server?.stop());

test("the demo is one click from an empty console, says that it is simulated, and can be hidden", async ({ page }) => {
  test.slow();
  await shareSession(page, await signIn(server.url));
  await page.goto(server.url);
  await page.getByRole("button", { name: "Explore the demo" }).click();
  await expect(page).toHaveURL(/tasks\/demo_/, { timeout: 240_000 });

  const tabs = page.getByRole("navigation", { name: "Task" }).getByRole("link");
  await expect(tabs.first()).toBeVisible();
  const pages = await tabs.evaluateAll((links) => links.map(({ href }) => href));
  for (const href of [
    ...pages,
    ...["/", "/monitor", "/motions", "/ledger", "/inbox"].map((path) => server.url + path),
  ]) {
    await page.goto(href);
    await expect(page.getByText("Simulated", { exact: true }).first(), href).toBeVisible();
    await expect(page.getByRole("status", { name: "Loading" }), href).toHaveCount(0);
    await expect(page.locator("main"), href).not.toContainText(/NaN|undefined|Something went wrong/);
    await expectAccessible(page);
  }

  await page.goto(server.url);
  await page.getByRole("button", { name: "Hide the demo" }).click();
  await expect(page.getByRole("heading", { name: "Welcome to Touchstone" })).toBeVisible();
});
