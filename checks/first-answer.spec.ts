import { expect, test } from "../e2e/support";
import { startServer } from "../test/server";

let server;
test.beforeAll(async () => {
  server = await startServer({ TOUCHSTONE_ADMIN_EMAIL: "", TOUCHSTONE_ADMIN_PASSWORD: "" });
});
test.afterAll(() => server?.stop());

const COUNTS = [
  ["gpt4", "", "583 89 2 137 679", "Inconclusive"],
  ["davinci003", "", "581 93 0 149 667", "Inconclusive"],
  ["bem", "", "602 72 0 217 599", "Below the bar"],
  ["gpt4", "long", "54 12 1 22 161", "Inconclusive"],
  ["davinci003", "long", "30 37 0 18 165", "Below the bar"],
  ["bem", "long", "45 22 0 46 137", "Below the bar"],
];

test("from an empty folder, the wizard's guesses and questions lead to NQ301's right counts and statuses", async ({
  page,
}) => {
  await page.goto(/http\S+set-up\S+/.exec(server.output())[0]);
  await page.getByLabel("Your name").fill("Eval owner");
  await page.getByLabel("Email").fill("owner@example.com");
  await page.getByLabel("Password").fill("a long enough password");
  await page.getByRole("button", { name: "Create account" }).click();

  await page.getByRole("link", { name: "Import a file" }).click();
  await page.getByLabel("File to import").setInputFiles("../shared/nq301/nq301.csv");
  // Each question offers the guess first: the single annotators are left out, bem is a model, and "no" is the failure.
  const progress = page.getByText(/questions? to answer|Every question is answered/);
  for (let shown; (shown = await progress.textContent()).endsWith("to answer");) {
    await page
      .getByRole("button", { name: /^(Leave it out$|A model or a check|Yes$)/ })
      .first()
      .click();
    await expect(progress).not.toHaveText(shown);
  }
  await page.getByLabel("All of them, or at random").check();
  await page.getByRole("button", { name: /^Import (1,490 rows|the file)/ }).click();
  await expect(page).toHaveURL(/tasks\/nq301$/);
  const task = page.url();

  for (const [judge, name, counts, status] of COUNTS) {
    await page.goto(task);
    if (name) await page.getByLabel("Class", { exact: true }).selectOption(name);
    await page.getByRole("link", { name: `Details of ${judge}`, exact: true }).click();
    const [caught, missed, abstained, alarms, passed] = counts.split(" ");
    await expect(page.getByRole("table", { name: "Confusion matrix" }).getByRole("link")).toHaveText([
      `${caught} caught`,
      `${missed} missed`,
      `${abstained} abstained`,
      "0 error",
      `${alarms} false alarms`,
      `${passed} passed`,
      "0 abstained",
      "0 error",
    ]);
    await expect(page.getByRole("heading", { name: judge, exact: true }).locator("..")).toContainText(status);
  }
});
