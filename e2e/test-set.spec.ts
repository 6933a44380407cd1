import { expect, expectAccessible, test, unique } from "./support";

// Simulated: a score under 3 is a failure, but the judge passes from 2.
const FILE = [
  "id,question,answer,judge_verdict,human_label",
  ...Array.from(
    { length: 120 },
    (_, n) => `r${n},Question ${n},Answer ${n},${n % 4 ? "pass" : "fail"},${n % 4 < 2 ? "fail" : "pass"}`,
  ),
].join("\n");

test("labels kept back in the wizard measure a version made at a threshold, with no new labelling", async ({
  person,
}) => {
  const task = unique("kept");
  const { page, api } = await person(["owner"], { tasks: [task] });
  const path = `/tasks/${task}`;
  await page.goto("/import");
  await page
    .getByLabel("File to import")
    .setInputFiles({ name: `${task}.csv`, mimeType: "text/csv", buffer: Buffer.from(FILE) });
  await page.getByLabel("All of them, or at random").check();
  await page.getByLabel("Keep 40% back as a test set").check();
  await page.getByRole("button", { name: "Import 120 rows" }).click();
  await expect(page).toHaveURL(path);
  const { sealed, working } = await api.get(`${path}/test-set?property=quality`);
  await expect(page.getByText(`The test set holds ${sealed} of these`)).toBeVisible();
  const { cases } = await api.get(`${path}/cases?limit=200`);
  expect(cases.filter(({ gold }) => gold.length)).toHaveLength(working);
  await page.goto(`${path}/cases/${cases.find(({ gold }) => !gold.length).id}`);
  await expect(page.getByText("In the test set", { exact: true })).toBeVisible();

  const evaluator = "quality:llm_judge:scored";
  const verdicts = Array.from({ length: 120 }, (_, n) => ({
    case: `r${n}`,
    evaluator,
    verdict: n % 4 ? "pass" : "fail",
    score: 1 + (n % 4),
  }));
  await api.post(`${path}/verdicts`, { verdicts });
  await page.goto(`${path}/compare?a=${evaluator}&b=`);
  await expect(page.getByRole("region", { name: "Scores of Quality judge scored" })).toContainText("1.00");
  const chart = page.getByRole("region", { name: "Thresholds of Quality judge scored" });
  await expect(chart.getByLabel("Passes from")).toHaveValue("2");
  await expectAccessible(page);
  await chart.getByLabel("Passes from").selectOption({ label: "2" });
  const misses = chart.getByRole("link", { name: /misses$/ });
  const href = new URL(await misses.getAttribute("href"), page.url());
  expect((await api.get(`${path}/case-count${href.search}`)).count).toBe(parseInt(await misses.innerText()));

  await chart.getByLabel("Passes from").selectOption({ label: "3" });
  await chart.getByRole("button", { name: "Make a version at this threshold" }).dblclick();
  await expect(page.getByRole("heading", { name: "Quality judge scored-at-3" })).toBeVisible();
  await expect(page.getByText(`The test set has ${sealed} labels so far`)).toBeVisible();
  await api.post(`${new URL(page.url()).pathname.replace("evaluators", "runnables")}/registration`, {});
  await expect
    .poll(async () => (await api.get(`${path}/calibration`)).evaluators.at(-1), { timeout: 30_000 })
    .toMatchObject({ version: "scored-at-3", pairs: sealed, sealed, tpr: { estimate: 1 }, tnr: { estimate: 1 } });
});
