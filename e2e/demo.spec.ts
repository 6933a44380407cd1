import { shareSession } from "../test/browser";
import { addPerson, signIn } from "../test/http";
import { startServer } from "../test/server";
import { expect, test } from "./support";
import { everyPage } from "./support/every-page";
import { figureLinks, wrongFigures } from "./support/figures";
import { pageFaults } from "./support/page-faults";

// The demo is offered by an empty console, so this has one of its own, unless E2E_DEMO_URL names one that holds it.
const given = process.env.E2E_DEMO_URL;
let server, api;
test.describe.configure({ mode: "serial", timeout: 720_000 });
test.beforeAll(async () => {
  server = given ? undefined : await startServer();
  api = await signIn(given ?? server.url);
});
test.afterAll(() => server?.stop());

test("the demo is one click from an empty console", async ({ page }) => {
  test.skip(!!given);
  await shareSession(page, api);
  await page.goto(api.url);
  await page.getByRole("button", { name: "Explore the demo" }).click();
  await expect(page).toHaveURL(/tasks\/demo_/, { timeout: 240_000 });
});

/** Pages that show the demo's data, and so must say that it is simulated. */
const SIMULATED = /^\/($|tasks\/|motions|ledger|inbox)/;
/** Pages whose links to the case list promise a count. */
const WITH_FIGURES = /^\/($|tasks\/\[task\]($|\/(agreement$|judges|drift|compare|workers|evaluators\/rubrics\/)))/;
/** One tab works while the other waits for the network. */
const TABS = 2;

test("every page is sound at 390 and 1440 pixels, light and dark, and each figure opens its cases", async ({
  browser,
}) => {
  const reviewer = (await addPerson(api, ["reviewer"])).api;
  const tabAs = async (caller?) => {
    const page = await (await browser.newContext({ baseURL: api.url })).newPage();
    if (caller) await shareSession(page, caller);
    return page.on("pageerror", ({ message }) => faults.push(`${page.url()}: it throws ${message}`));
  };
  const [faults, links] = [[], []];
  const waiting = await everyPage(api, reviewer);

  async function visit(page, address) {
    const { route, path } = address;
    faults.push(...(await pageFaults(page, address)));
    await page.setViewportSize({ width: 1440, height: 900 });
    if (
      SIMULATED.test(route) &&
      !(await page.getByText("Simulated", { exact: true }).filter({ visible: true }).count())
    )
      faults.push(`${path}: it does not say that it is simulated`);
    if (WITH_FIGURES.test(route)) links.push(...(await figureLinks(page)));
  }
  async function visitWaiting() {
    const tabs = { admin: await tabAs(api), reviewer: await tabAs(reviewer), stranger: await tabAs() };
    for (let address; (address = waiting.shift());)
      await visit(tabs[address.visitor], address).catch(({ message }) => faults.push(`${address.path}: ${message}`));
    await Promise.all(Object.values(tabs).map((tab) => tab.context().close()));
  }
  await Promise.all(Array.from({ length: TABS }, visitWaiting));
  expect([...faults.sort(), ...(await wrongFigures(api, links))]).toEqual([]);

  const counted = links.filter(({ href }) => /figure=[1-9]/.test(href));
  for (const kind of ["verdict=undecided", "alsoVerdict=decided", "differsFrom", "gold=settled"])
    expect(counted.filter(({ href }) => href.includes(kind)).length, kind).toBeGreaterThan(0);
  const { href } = counted.find((it) => it.href.includes("alsoVerdict"));
  const count = Number(new URL(href).searchParams.get("figure"));
  const page = await tabAs(api);
  await page.goto(href);
  await expect(page.getByRole("heading", { name: `${count.toLocaleString("en")} cases` })).toBeVisible();
  await page.goto(href.replace(/figure=\d+/, `figure=${count + 1}`));
  await expect(page.getByText("That figure counted")).toBeVisible();
  await page.context().close();
});

test("the demo can be hidden", async ({ page }) => {
  test.skip(!!given);
  await shareSession(page, api);
  await page.goto(api.url);
  await page.getByRole("button", { name: "Hide the demo" }).click();
  await expect(page.getByRole("button", { name: "Hide the demo" })).toBeHidden();
  await expect(page.locator("main")).toContainText("imported_beside_the_demo");
  await expect(page.locator("main")).not.toContainText("demo_support_replies");
});
