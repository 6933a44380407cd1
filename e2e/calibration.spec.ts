import { expect, expectAccessible, importTable, test, unique } from "./support";

/** 200 cases, half of them gold fails. The judge misses every failure of the class `long`, and nothing else. */
function results() {
  const rows = Array.from({ length: 200 }, (_, n) => {
    const [gold, kind] = [n % 2 ? "pass" : "fail", n < 40 ? "long" : "short"];
    return `c${n},question ${n},answer ${n},${kind},${kind === "long" ? "pass" : gold},judge's reason ${n},${gold},person's reason ${n}`;
  });
  return ["id,input,output,kind,judge,why,human,note", ...rows].join("\n");
}

async function importResults(api, task, { labelled }) {
  const verdicts = [{ column: "judge", technique: "llm_judge", version: "v1", reason: "why" }];
  const labels = labelled && { labels: [{ column: "human", reason: "note" }], selection: "random" };
  const columns = { id: "id", input: "input", output: "output", class: "kind" };
  await importTable(api, { task, ...columns, verdicts, ...labels }, results());
}

test("a weak class leads from the task's page to the missed cases, with both reasons", async ({ person }) => {
  const task = unique("weak");
  const { page, api } = await person(["owner"], { tasks: [task] });
  await importResults(api, task, { labelled: true });

  await page.goto("/");
  await expect(page.getByText("1 task. 1 needs attention.")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: task, exact: true }).first().click();
  const classes = page.getByRole("table", { name: "By class" });
  await expect(classes.getByRole("row").nth(1)).toContainText(/long.*Below the bar/);
  await expect(page.getByText(/Catches 80% of failures/).first()).toBeVisible();
  await expectAccessible(page);

  await classes.getByRole("link", { name: "long" }).click();
  const matrix = page.getByRole("table", { name: "Confusion matrix" });
  await expect(matrix.getByRole("link", { name: "0 caught", exact: true })).toBeVisible();
  await expectAccessible(page);
  await matrix.getByRole("link", { name: "20 missed" }).click();
  await expect(page.getByText("judge's reason 38", { exact: true })).toBeVisible();
  await expect(page.getByText("person's reason 38")).toBeVisible();
  await expect(page.getByText("judge's reason 39", { exact: true })).toBeHidden();
});

test("a judge with no labels has no rate, and offers a sample that can be extended", async ({ person }) => {
  const task = unique("bare");
  const { page, api } = await person(["owner"], { tasks: [task] });
  await importResults(api, task, { labelled: false });

  await page.goto(`/tasks/${task}`);
  await expect(page.getByText("Uncalibrated").first()).toBeVisible();
  await expect(page.getByText("no data").first()).toBeVisible();
  await page.getByRole("link", { name: "Draw a sample" }).first().click();
  await page.getByLabel("Cases", { exact: true }).fill("60");
  await expect(page.getByRole("table", { name: "Forecast" })).toContainText("Quality judge v1");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Draw", exact: true }).click();
  await expect(page.getByRole("table", { name: "Samples" })).toContainText("0 of 60");

  await page.getByRole("button", { name: /^Extend sample/ }).click();
  await page.getByLabel("Cases", { exact: true }).fill("25");
  await page.getByRole("button", { name: "Draw", exact: true }).click();
  await expect(page.getByRole("table", { name: "Samples" })).toContainText("0 of 85");
});
