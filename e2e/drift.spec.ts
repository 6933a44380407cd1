import { readFile } from "node:fs/promises";
import { expect, expectAccessible, importTable, test, unique } from "./support";

const day = (daysAgo) => new Date(Date.now() - daysAgo * 86_400_000).toISOString().slice(0, 10);
const [GOOD_DAY, ALARM_DAY, LAST_DAY] = [20, 10, 2].map(day);

/** Runs of [count, day, class, gold, old, new]. The old judge is flawless, then misses eight failures in a row. */
const RUNS = [
  [40, GOOD_DAY, "sums", "fail", "fail", "fail"],
  [40, GOOD_DAY, "sums", "pass", "pass", "pass"],
  [8, ALARM_DAY, "sums", "fail", "pass", "fail"],
  [10, LAST_DAY, "sums", "fail", "pass", "fail"],
  [10, LAST_DAY, "sums", "fail", "fail", "fail"],
  [5, LAST_DAY, "=1+1", "pass", "insufficient-evidence", "pass"],
];

async function driftedTask(api) {
  const task = unique("drift");
  const rows = RUNS.flatMap(([count, ...cells]) => Array(count).fill(cells.join()));
  const lines = [
    "id,input,output,occurredAt,class,gold,old,new",
    ...rows.map((row, id) => `${id},q${id},a${id},${row}`),
  ];
  const mapping = {
    ...Object.fromEntries(["id", "input", "output", "occurredAt", "class"].map((column) => [column, column])),
    ...{ task, selection: "random", labels: [{ column: "gold" }] },
    verdicts: ["old", "new"].map((column) => ({ column, technique: "llm_judge", version: column })),
  };
  await importTable(api, mapping, lines.join("\n"));
  await api.post(`/tasks/${task}/monitor`);
  return task;
}

const card = (page, name) => page.getByRole("region", { name, exact: true });
const listedCases = (page) => page.getByRole("list", { name: "Cases" }).getByRole("listitem");

test("an owner goes from the overview to a drift, its cases and the sample that it calls for", async ({ person }) => {
  const task = await driftedTask((await person(["owner"])).api);
  const { page, api } = await person(["owner"], { tasks: [task] });
  await page.goto("/monitor");
  await expect(page.getByText("1 task. 1 needs attention.")).toBeVisible();
  await expect(card(page, "Tasks and judges").getByRole("row").nth(2)).toContainText(
    /old.*Below the bar.*Drifted.*50%/,
  );
  await expectAccessible(page);

  await card(page, "Waiting for you").getByRole("link", { name: "See what changed" }).click();
  const headline = card(page, "What changed for Quality judge old");
  await expect(headline).toContainText(
    "it catches 50% (27 to 73) of failures, against 100% (91 to 100) before the fall",
  );
  await expect(card(page, "True pass rate")).toContainText(/From labels.*40% \(.*\) of the work is good/);
  await expect(card(page, "Cost")).toContainText("Not reported");
  await expectAccessible(page);

  // The alarm's mark stands on its own day, so a click there opens that day's cases.
  const mark = card(page, "Mix of verdicts").locator("[data-mark]");
  await card(page, "Mix of verdicts").scrollIntoViewIfNeeded();
  const { x, y, width, height } = await mark.boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await expect(card(page, "Mix of verdicts")).toContainText("Drift alarm on catching failures");
  await page.mouse.click(x + width / 2, y + height / 2);
  await expect(page).toHaveURL(new RegExp(`from=${ALARM_DAY}&to=${ALARM_DAY}`));
  await expect(listedCases(page)).toHaveCount(8);
  await page.goBack();

  const byClass = card(page, "Abstentions and errors by class");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    byClass.getByRole("button", { name: "CSV" }).click(),
  ]);
  const csv = (await readFile(await download.path(), "utf8")).split("\r\n");
  expect(csv).toEqual(
    expect.arrayContaining(["from,to,undecided: =1+1", `${LAST_DAY},${LAST_DAY},1`, `${GOOD_DAY},${GOOD_DAY},`]),
  );

  const drift = headline.getByRole("listitem").filter({ hasText: "has drifted" });
  // Every case is labelled, so no draw is offered until another one comes.
  await expect(drift.getByRole("link", { name: "Bring in more cases" })).toBeVisible();
  await api.post(`/tasks/${task}/cases`, { cases: [{ id: "late", input: "q", output: "a" }] });
  await api.post(`/tasks/${task}/monitor`);
  await page.reload();
  await drift.getByRole("link", { name: "Sample the cases since" }).click();
  await expect(page.getByRole("dialog", { name: "Draw a sample" })).toBeVisible();
  await page.goBack();
  await drift.getByRole("button", { name: "Acknowledge" }).click();
  await expect(card(page, "Alerts").getByRole("listitem").first()).toContainText("Acknowledged by");

  await page.getByRole("button", { name: "Record a review" }).click();
  await page.getByLabel("Reason").fill("Read the misses.");
  await page.getByRole("button", { name: "Record the review" }).click();
  await expect(page.getByText("The review is recorded.")).toBeVisible();
});

test("filters with no data say so, and a comparison opens the cases on which the judges differ", async ({ person }) => {
  const { page, api } = await person(["owner"]);
  const task = await driftedTask(api);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto(`/tasks/${task}/drift`);
  await page.getByLabel("Class", { exact: true }).selectOption("=1+1");
  await expect(card(page, "Catches failures (TPR)")).toContainText(
    "No labelled case that it decided here is a failure",
  );
  await page.getByLabel("To", { exact: true }).fill(GOOD_DAY);
  await expect(page.getByText("It judged no case under these filters.")).toBeVisible();
  await page.getByRole("button", { name: "Clear" }).click();
  await expect(card(page, "What changed for Quality judge old")).toContainText("Since the alarm");

  await page.getByRole("navigation", { name: "Task" }).getByRole("link", { name: "Compare" }).click();
  await expect(page.getByText("Quality judge new is better at catching failures, by 26.5 points")).toBeVisible();
  await expect(page.getByText("these figures blend")).toBeVisible();
  await expectAccessible(page);
  const difference = card(page, "Difference in failures caught");
  await difference.getByRole("button", { name: "Table" }).click();
  await difference
    .getByRole("row", { name: /^Overall/ })
    .getByRole("link", { name: "18" })
    .click();
  await expect(listedCases(page)).toHaveCount(18);
});
