import { starterDeclaration } from "../lib/rules/declarations";
import { expect, expectAccessible, importTable, test, unique } from "./support";

/** The judge `sharp` is always right and `blind` passes everything. Two people differ on the first case. */
async function judgedTask(api) {
  const task = unique("door");
  const rows = Array.from({ length: 100 }, (_, n) => {
    const gold = n % 2 ? "pass" : "fail";
    return [`${task}/${n}`, `q${n}`, `a${n}`, gold, n ? gold : "pass", gold, "pass"].join();
  });
  const mapping = {
    ...{ task, id: "id", input: "input", output: "output", selection: "random" },
    labels: [{ column: "first" }, { column: "second" }],
    verdicts: ["sharp", "blind"].map((column) => ({ column, technique: "llm_judge", version: column })),
  };
  await importTable(api, mapping, ["id,input,output,first,second,sharp,blind", ...rows].join("\n"));
  return task;
}

test("Home leads an owner to what waits, sorts every judge, and searches within their reach", async ({
  person,
  admin,
}) => {
  const [task, hidden, bare] = [await judgedTask(admin), await judgedTask(admin), unique("bare")];
  await admin.post("/tasks", starterDeclaration(bare, "quality"));
  const { page } = await person(["owner"], { tasks: [task, bare] });
  const waiting = page.getByRole("region", { name: "Waiting for you" });
  const rows = page.getByRole("table", { name: "Tasks and judges" }).locator("tbody tr");

  await page.goto("/monitor");
  await expect(waiting.getByRole("listitem")).toHaveText([
    /1 dispute on quality/,
    /Quality judge blind is below the bar/,
  ]);
  await expect(rows).toContainText([task, "blind", "sharp", "No judge yet"]);
  await expect(page.getByRole("region", { name: "Alerts" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Hide the alerts" }).click();
  // Worst first, then best first.
  for (let click = 0; click < 2; click++) await page.getByRole("button", { name: "Sort by Catches failures" }).click();
  await expect(page).toHaveURL("/?sort=tpr&order=desc");
  await page.reload();
  await expect(rows).toContainText(["sharp", "blind", bare]);
  await page.getByLabel("Filter by task").pressSequentially("judge blind");
  await expect(rows).toHaveText([/blind/]);
  await waiting.getByRole("link", { name: "Rule on 1 dispute" }).click();
  await expect(page.getByText("1 of 1 open dispute")).toBeVisible();

  const search = page.getByRole("dialog", { name: "Search" });
  async function jump(text, result) {
    await page.keyboard.press("Control+k");
    await search.getByRole("combobox").fill(text);
    await expect(search.getByRole("option", { selected: true })).toContainText(result);
    await expectAccessible(page);
    await page.keyboard.press("Enter");
    await expect(search).toBeHidden();
  }
  await jump("sharp", "Quality judge sharp");
  await expect(page).toHaveURL(/judges\/.*sharp$/);
  await jump(` ${task}/7 `, `${task}/7`);
  await expect(page.getByText("a7", { exact: true })).toBeVisible();

  await page.setViewportSize({ width: 390, height: 800 });
  await page.getByRole("button", { name: "Search", exact: true }).click();
  await search.getByRole("combobox").fill(`${hidden}/7`);
  await expect(search).toContainText("Nothing is called");
  await expectAccessible(page);
  await search.getByRole("combobox").fill(bare);
  await search.getByRole("option", { name: bare }).click();

  await test.step("a new task has few tabs, and a next step", async () => {
    const tabs = page.getByRole("navigation", { name: "Task" });
    await expect(page.getByRole("link", { name: "Bring in the first cases" })).toBeVisible();
    await tabs.getByRole("button", { name: "Pages of this task" }).click();
    await expect(tabs.getByRole("link")).toHaveText(["Overview", "Evaluators", "Settings"]);
    await tabs.getByRole("button", { name: "Not used yet" }).click();
    await page.getByRole("menuitem", { name: "Releases" }).click();
    await expect(page).toHaveURL(`/tasks/${bare}/releases`);
  });
});

test("someone who is only a reviewer gets their cases, and the page asks for nothing else", async ({
  person,
  admin,
}) => {
  const task = unique("door");
  await admin.post("/tasks", starterDeclaration(task, "quality"));
  await admin.post(`/tasks/${task}/cases`, { cases: [{ id: "1", input: "q", output: "a" }] });
  await admin.post(`/tasks/${task}/samples`, { properties: ["quality"], size: 1 });
  const { page } = await person(["reviewer"], { tasks: [task] });
  const refused = [];
  page.on("response", (response) => response.status() === 403 && refused.push(response.url()));
  await page.goto("/");
  await expect(page.getByRole("link", { name: "Label 1 case" })).toBeVisible();
  await expect(page.getByRole("main").getByRole("heading")).toHaveText(["Home", "Waiting for you"]);
  await page.keyboard.press("Control+k");
  await expect(page.getByRole("option")).toHaveText(["Home", "Review", "Account"]);
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "Label 1 case" }).click();
  await expect(page).toHaveURL("/review/label");
  expect(refused).toEqual([]);
});
