import { advisoryEvaluator, starterDeclaration } from "../lib/rules/declarations";
import { expect, expectAccessible, test, unique } from "./support";

const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const keyOf = (n) => `quality:llm_judge:v${n}`;

test("long lists draw their first rows, and the rest can be reached and are not lost", async ({ person, admin }) => {
  const task = unique("large");
  const path = `/tasks/${task}`;
  const judges = many(70, (n) => advisoryEvaluator({ property: "quality", technique: "llm_judge", version: `v${n}` }));
  await admin.post("/tasks", starterDeclaration(task, "quality", judges));
  await admin.post(`${path}/rubrics`, {
    ref: "quality_rubric",
    criteria: many(30, (n) => ({ id: `c${n}`, text: `It meets ${n}.` })),
  });
  const criteria = many(30, (n) => ({
    criterionId: `c${n}`,
    result: n === 29 ? "fail" : "pass",
    evidenceRefs: ["output"],
  }));
  const verdicts = many(20, (n) => ({ evaluator: keyOf(69), attempt: n + 1, verdict: "fail", criteria }));
  await admin.post(`${path}/cases`, { cases: [{ id: "tried", input: "Asked", output: "Said", verdicts }] });
  const scenarios = many(300, (n) => ({ id: `s${n}`, trials: 1, ...(n === 299 && { irreversible: true }) }));
  await admin.post(`${path}/suites`, { name: "release", evaluators: [keyOf(0)], scenarios });
  const { page } = await person(["owner"], { tasks: [task] });
  const more = (left) => page.getByRole("button", { name: `Show more (${left} left)` });

  await page.goto("/");
  const rows = page.getByRole("table", { name: "Tasks and judges" }).locator("tbody tr");
  await expect(rows).toHaveCount(60);
  await page.getByLabel("Filter by task").fill("judge v69");
  await expect(rows).toHaveText([new RegExp(task), /v69/]);
  await page.getByLabel("Filter by task").fill("");
  await more(11).click();
  await expect(rows).toHaveCount(71);

  await page.goto(`${path}/cases/tried`);
  await expect(page.getByText(/^Attempt \d+$/)).toHaveText(["Attempt 1", "Attempt 20"]);
  const results = page.getByRole("list", { name: "Criteria" }).last().getByRole("listitem");
  await expect(results).toHaveCount(12);
  await expect(results.first()).toContainText("c29");
  await expectAccessible(page);
  await more(18).last().click();
  await expect(page.getByText(/^Attempt \d+$/)).toHaveCount(10);

  await page.goto(`${path}/releases/edit?suite=release`);
  await expect(page.getByLabel("Id", { exact: true })).toHaveCount(50);
  await page.getByRole("button", { name: "Remove scenario 1", exact: true }).click();
  await page.getByRole("button", { name: "Add a scenario" }).click();
  await page.getByLabel("Id", { exact: true }).last().fill("added");
  await expect(more(250)).toBeVisible();
  await page.getByRole("button", { name: "Save suite" }).click();
  await expect(page).toHaveURL(/releases\/suites\/release/);
  const [saved] = (await admin.get(`${path}/suites`)).suites;
  expect(saved.scenarios).toEqual([...scenarios.slice(1), { id: "added", trials: 5 }]);
});
