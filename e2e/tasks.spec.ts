import { stringify } from "yaml";
import { starterDeclaration } from "../lib/rules/declarations";
import { expect, expectAccessible, test, unique } from "./support";

test("the short form makes a task with its bars, rubric and judge", async ({ person }) => {
  const { page, api } = await person(["owner"]);
  const task = unique("replies");
  await page.goto("/new-task");
  await page.getByLabel("Name").fill(task.replace("_", " ").toUpperCase());
  await page.getByLabel("Property").fill("tone");
  await page.getByLabel("What must be true").fill("It is polite.\n\nIt promises nothing.");
  await page.getByLabel("Version of your LLM judge").fill("v1");
  await page.getByRole("radio", { name: "Rare and costly" }).check();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Create task" }).click();
  await expect(page).toHaveURL(`/tasks/${task}`);

  expect(await api.get(`/tasks/${task}`)).toMatchObject({
    policy: { minTpr: 0.95, minTnr: 0.7 },
    evaluators: [{ key: "tone:human:1" }, { key: "tone:llm_judge:v1", authority: "advisory" }],
  });
  const { rubrics } = await api.get(`/tasks/${task}/rubrics`);
  expect(rubrics).toMatchObject([
    { ref: "tone_rubric", criteria: [{ text: "It is polite." }, { text: "It promises nothing." }] },
  ]);
});

test("YAML shows each fault with its line, and a file that has none becomes a task", async ({ person }) => {
  const { page } = await person(["owner"]);
  const task = unique("declared");
  const yaml = stringify(starterDeclaration(task, "quality"));
  const line = yaml.split("\n").indexOf("    target: output") + 1;
  await page.goto("/new-task?from=yaml");
  await page.getByLabel("Declaration").fill(yaml.replace("target: output", "target: result"));
  await expect(page.getByRole("button", { name: `line ${line} /evaluators/0/target` })).toBeVisible();
  await expect(page.getByRole("button", { name: "Create task" })).toBeDisabled();

  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "task.yaml", mimeType: "text/yaml", buffer: Buffer.from(yaml) });
  await expect(page.getByText(`Valid: ${task}, version 1`)).toBeVisible();
  await page.getByRole("button", { name: "Create task" }).click();
  await expect(page).toHaveURL(`/tasks/${task}`);
});

test("an owner changes the policy, adds an evaluator and edits the declaration; an auditor only reads", async ({
  person,
}) => {
  const { page, api } = await person(["owner"]);
  const task = unique("settings");
  await api.post("/tasks", starterDeclaration(task, "quality"));
  await page.goto(`/tasks/${task}/settings`);
  await page.getByLabel("Abstention cap (%)").fill("7");
  await page.getByLabel("Owner", { exact: true }).fill("Support team");
  await page.getByRole("button", { name: "Save policy" }).click();
  await expect(page.getByText("Policy saved")).toBeVisible();
  await expect(page.getByLabel("Abstention cap (%)")).toHaveValue("7");

  await page.getByRole("button", { name: "Add an evaluator" }).click();
  await page.getByLabel("Version", { exact: true }).fill("007");
  await page.getByLabel("Technique").selectOption("deterministic");
  await page.getByRole("button", { name: "Add evaluator" }).click();
  await page.getByRole("button", { name: "Edit as version 3" }).click();
  const editor = page.getByLabel("Declaration", { exact: true });
  await editor.fill((await editor.inputValue()).replace("deployment: active", "deployment: shadow"));
  await page.getByRole("button", { name: "Save version" }).click();
  await expect(page.getByRole("heading", { name: "Declaration, version 3" })).toBeVisible();
  expect(await api.get(`/tasks/${task}`)).toMatchObject({
    policy: { maxAbstentionRate: 0.07, owner: "Support team", minTpr: 0.8 },
    declaration: { deployment: "shadow" },
    evaluators: [{}, { key: "quality:deterministic:007", evaluation_basis: { kind: "invariant" } }],
  });

  const { page: auditor } = await person(["auditor"]);
  await auditor.goto(`/tasks/${task}/settings`);
  await expect(auditor.getByLabel("Quorum")).toBeDisabled();
  await expect(auditor.getByRole("button", { name: /Save|Add an|Edit/ })).toHaveCount(0);
  await expectAccessible(auditor);
});
