import { once } from "node:events";
import { createServer } from "node:http";
import { expect, test } from "./support";

// Another site, as far as the browser can tell.
const requests = [];
const site = createServer((request, response) => response.end(void requests.push(request.url)));
const elsewhere = () => `//127.0.0.1:${site.address().port}`;
test.beforeAll(() => once(site.listen(0, "127.0.0.1"), "listening"));
test.afterAll(() => void site.close());

test("markup that reached a page could neither run nor load anything from elsewhere", async ({ person }) => {
  const { page } = await person(["auditor"]);
  const response = await page.goto("/account");
  expect(response.headers()).toMatchObject({ "x-content-type-options": "nosniff", "x-frame-options": "DENY" });
  await expect(page.getByRole("heading", { name: "Account" })).toBeVisible();

  const refused = new Set();
  await page.exposeFunction("refused", (directive) => refused.add(directive));
  await page.evaluate((url) => {
    addEventListener("securitypolicyviolation", (event) => window.refused(event.effectiveDirective));
    const markup = `<img src="${url}/i" onerror="window.ran = true"><iframe src="${url}/f"></iframe><link rel="stylesheet" href="${url}/s">`;
    document.body.insertAdjacentHTML("beforeend", markup);
  }, elsewhere());

  await expect.poll(() => [...refused].sort()).toEqual(["frame-src", "img-src", "script-src-attr", "style-src-elem"]);
  expect([requests, await page.evaluate(() => window.ran)]).toEqual([[], undefined]);
});

test("signing in never forwards to another site", async ({ page, person }) => {
  const { email, password } = await person(["auditor"]);
  await page.goto(`/sign-in?next=${elsewhere()}/`);
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page).toHaveURL("/");
});
