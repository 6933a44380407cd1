import { shareSession } from "../test/browser";
import { signIn } from "../test/http";
import { startServer } from "../test/server";
import { expect, expectAccessible, test } from "./support";
import { figureLinks, pagesWithFigures, wrongFigures } from "./support/figures";

// The demo is offered by an empty console, so this has one of its own.
let server;
test.beforeAll(async () => void (server = await startServer()));
test.afterAll(() => server?.stop());

test("the demo is one click from an empty console, says that it is simulated, and can be hidden", async ({ page }) => {
  // It opens every page of four tasks, and counts the cases behind thousands of links.
  test.setTimeout(720_000);
  const api = await signIn(server.url);
  await shareSession(page, api);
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

  await test.step("every figure opens the cases that it counts", async () => {
    const links = await figureLinks(page, `${server.url}/monitor`);
    for (const path of await pagesWithFigures(api)) links.push(...(await figureLinks(page, server.url + path)));
    expect(await wrongFigures(api, links)).toEqual([]);
    const counted = links.filter(({ href }) => /figure=[1-9]/.test(href));
    for (const kind of ["verdict=undecided", "alsoVerdict=decided", "differsFrom", "gold=settled"])
      expect(counted.filter(({ href }) => href.includes(kind)).length, kind).toBeGreaterThan(0);

    const { href } = counted.find((it) => it.href.includes("alsoVerdict"));
    const count = Number(new URL(href).searchParams.get("figure"));
    await page.goto(href);
    await expect(page.getByRole("heading", { name: `${count.toLocaleString("en")} cases` })).toBeVisible();
    await page.goto(href.replace(/figure=\d+/, `figure=${count + 1}`));
    await expect(page.getByText("That figure counted")).toBeVisible();
  });

  await page.goto(server.url);
  await page.getByRole("button", { name: "Hide the demo" }).click();
  await expect(page.getByRole("heading", { name: "Welcome to Touchstone" })).toBeVisible();
});
