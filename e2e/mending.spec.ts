import { expect, expectAccessible, importTable, test, unique } from "./support";

// Simulated: the judge catches 18 of 20 failures, and passes 36 of 40 good answers.
const FILE = [
  "id,question,answer,category,judge_verdict,human_label",
  ...Array.from({ length: 60 }, (_, n) => {
    const [truth, other] = n < 20 ? ["fail", "pass"] : ["pass", "fail"];
    return `r${n},Question ${n},Answer ${n},${n % 2 ? "billing" : "invoices"},${n % 10 ? truth : other},${truth}`;
  }),
].join("\n");

async function confirm(page, button) {
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Reason").fill("A mistake");
  await dialog.getByRole("button", { name: button }).dblclick();
  await expect(dialog).toBeHidden();
}

test("an import with pass and fail swapped is undone, and only the right figures remain", async ({ person }) => {
  const task = unique("swapped");
  const { page, api } = await person(["owner"], { tasks: [task] });
  const judge = page.getByRole("group", { name: "judge_verdict", exact: true });
  async function importSwapping(from, to, answer?) {
    const file = { name: `${task}.csv`, mimeType: "text/csv", buffer: Buffer.from(FILE) };
    await page.getByLabel("File to import").setInputFiles(file);
    await expect(judge).toContainText(from);
    await judge.getByRole("button", { name: "Swap pass and fail" }).click();
    await expect(judge).toContainText(to);
    if (answer) await page.getByRole("button", { name: answer }).click();
    await page.getByLabel("All of them, or at random").check();
    await page.getByRole("button", { name: "Import 60 rows" }).click();
    await expect(page).toHaveURL(`/tasks/${task}`);
  }
  await page.goto("/import");
  await expect(page.getByText("None yet.")).toBeVisible();
  await importSwapping("38 pass, 22 fail", "22 pass, 38 fail", "No, the judge is that poor");
  await expect(page.getByRole("main")).toContainText(/catches 10%/i);

  await page.goto("/import");
  await page.getByRole("link", { name: `${task}.csv` }).click();
  await page.getByRole("button", { name: "Undo and fix the mapping" }).click();
  await expect(page.getByRole("dialog")).toContainText("It removes 60 cases, 60 verdicts and 60 labels");
  await expectAccessible(page);
  await confirm(page, "Undo the import");
  await expect(page.getByRole("row", { name: `${task}.csv` })).toContainText("Undone");
  expect((await api.get("/tasks")).tasks).toEqual([]);

  await importSwapping("22 pass, 38 fail", "38 pass, 22 fail");
  await expect(page.getByRole("main")).toContainText(/catches 90%/i);
  await expect(page.getByRole("main")).not.toContainText(/catches 10%/i);
  const { evaluators } = await api.get(`/tasks/${task}/calibration`);
  expect(evaluators.map(({ pairs, tpr, tnr }) => [pairs, tpr.estimate, tnr.estimate])).toEqual([[60, 0.9, 0.9]]);
});

test("a task is tidied, archived, brought back and deleted", async ({ person }) => {
  const task = unique("junk");
  const { page, api } = await person(["owner"], { tasks: [task] });
  const verdicts = [{ column: "judge_verdict", technique: "llm_judge", version: "old" }];
  await importTable(api, { task, id: "id", input: "question", output: "answer", class: "category", verdicts }, FILE);
  await api.post(`/tasks/${task}/samples`, { properties: ["quality"], size: 50 });
  async function mend(open, button) {
    await page.getByRole("button", { name: open }).click();
    await confirm(page, button);
  }

  await page.goto(`/tasks/${task}/samples`);
  await mend("Take back the latest draw", "Take it back");
  await expect(page.getByText("No sample yet")).toBeVisible();
  await page.goto(`/tasks/${task}/settings`);
  await mend("Merge classes", "Merge them");
  await mend(/^Retire /, "Retire it");
  await mend("Archive the task", "Archive it");
  await expect(page.getByText("This task is archived")).toBeVisible();
  expect(await api.get(`/tasks/${task}`)).toMatchObject({ classes: [expect.any(String)], evaluators: [{}] });

  await page.goto("/");
  await page.getByText("1 archived task").click();
  await expectAccessible(page);
  await mend("Bring back", "Bring it back");
  await page.goto(`/tasks/${task}/settings`);
  await mend("Delete the task", "Delete it for good");
  await expect(page.getByRole("heading", { name: "Welcome to Touchstone" })).toBeVisible();
});
