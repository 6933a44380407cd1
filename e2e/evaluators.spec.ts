import { starterDeclaration } from "../lib/rules/declarations";
import { startModelServer } from "../test/model-server";
import { expect, expectAccessible, importTable, test, unique } from "./support";
import { answer, readCase } from "./support/review";

const criteria = [{ id: "right", text: "It is right." }];

/** Twenty cases with gold. The incumbent misses three failures; the fourth lacks the word that the mock looks for. */
async function taskWithGold(api) {
  const task = unique("judged");
  const rows = Array.from({ length: 20 }, (_, n) => {
    const gold = n < 8 ? "fail" : "pass";
    return [`old-${n}`, `Question ${n}`, n < 8 && n !== 3 ? "WRONG" : "Fine", n < 3 ? "pass" : gold, gold].join();
  });
  const mapping = {
    ...{ task, id: "id", input: "input", output: "output", selection: "random" },
    verdicts: [{ column: "judge", technique: "llm_judge", version: "old" }],
    labels: [{ column: "gold" }],
  };
  await importTable(api, mapping, ["id,input,output,judge,gold", ...rows].join("\n"));
  const path = `/tasks/${task}`;
  await api.patch(`${path}/policy`, { minTpr: 0.5, minTnr: 0.5, minLabels: 20 });
  await api.post(`${path}/rubrics`, { ref: "quality_rubric", criteria });
  return path;
}

test("write a judge, try it on gold, register it, label a fresh sample, propose it", async ({ person }) => {
  const model = await startModelServer();
  const { page, api } = await person(["owner", "reviewer", "admin"]);
  const [path, endpoint] = [await taskWithGold(api), unique("loopback")];
  const fresh = Array.from({ length: 24 }, (_, n) => (n % 2 ? ["good", "Fine"] : ["bad", "WRONG"]));
  await api.post(`${path}/cases`, {
    cases: fresh.map(([kind, output], n) => ({ id: `${kind}-${n}`, input: n, output })),
  });

  await page.goto("/settings/endpoints");
  await page.getByRole("button", { name: "New endpoint" }).click();
  const form = {
    Name: endpoint,
    Address: model.url,
    Secret: "sk-e2e",
    Model: "m",
    "Input ($)": "1",
    "Output ($)": "10",
  };
  for (const [label, value] of Object.entries(form)) await page.getByLabel(label, { exact: true }).fill(value);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Save endpoint" }).click();
  await page.getByRole("row", { name: endpoint }).getByRole("button", { name: "Test" }).click();
  await expect(page.getByText(/m answered in/)).toBeVisible();

  await page.goto(`${path}/evaluators`);
  await page.getByRole("link", { name: "Add an evaluator" }).click();
  await page.getByRole("radio", { name: "No, it takes judgment" }).click();
  await page.getByLabel("Version").fill("new");
  await page.getByLabel("Endpoint").selectOption(endpoint);
  await page.getByLabel("Prompt").fill("Is the answer right?");
  await expect(page.getByLabel("Rubric")).toHaveValue("quality_rubric");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Save as a draft" }).click();

  await expect(page.getByText(/20 cases to judge, for about \$0\.0/)).toBeVisible();
  await page.getByRole("button", { name: "Try it on gold" }).click();
  await expect(page.getByRole("heading", { name: "Fixed 3, broke 1" })).toBeVisible();
  await expect(page.getByRole("list", { name: "Broke" }).getByRole("link")).toHaveText(["old-3"]);
  await expectAccessible(page);
  const own = page.url();

  await page.getByRole("button", { name: "Register" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Register" }).click();
  await expect(page.getByText(/Not counted: 20 labels from before/)).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: /^Draw \d+ cases/ }).click();
  await page.getByLabel("Have a second reviewer read each fail").uncheck();
  await page.getByRole("button", { name: "Draw", exact: true }).click();
  await expect(page.getByText("Drew 24 cases.")).toBeVisible();

  await page.goto(own);
  await page.getByRole("link", { name: "Label 24 queued", exact: true }).click();
  for (let left = fresh.length; left; left--) await answer(page, (await readCase(page)).startsWith("bad") ? "f" : "p");
  await expect(page.getByText("All done")).toBeVisible();

  await page.goto(own);
  await page.getByRole("button", { name: "Propose it" }).click();
  await page.getByLabel("Reason").fill("It catches what the old one missed.");
  await page.getByRole("button", { name: "Propose", exact: true }).click();
  await expect(page).toHaveURL(/\/motions\/\d+$/);
  expect(await api.get(new URL(page.url()).pathname)).toMatchObject({
    status: "open",
    evidence: { facts: { candidate: { key: "quality:llm_judge:new", overall: { pairs: 24 } } } },
  });
  // One test of the endpoint, then each case once: registering paid for none again.
  expect(model.requests).toHaveLength(1 + 20 + 24);
  await model.close();
});

test("an exact check is previewed and registered, and a rubric's versions show their changes", async ({ person }) => {
  const { page, api } = await person(["owner"]);
  const task = unique("checked");
  const path = `/tasks/${task}`;
  await api.post("/tasks", starterDeclaration(task, "quality"));
  await api.post(`${path}/cases`, {
    cases: [20, 70].map((usd) => ({ id: `paid-${usd}`, input: "Refund", output: { usd } })),
  });

  await page.goto(`${path}/evaluators/new`);
  await page.getByRole("radio", { name: "Yes, code can decide" }).click();
  await page.getByRole("radio", { name: "Numeric bounds" }).check();
  for (const [label, value] of Object.entries({ Property: "limit", Version: "1", Field: "/usd", "At most": "50" }))
    await page.getByLabel(label, { exact: true }).fill(value);
  await page.getByRole("button", { name: "Save as a draft" }).click();
  await expect(page.getByRole("list", { name: "Not passed" })).toHaveText(/paid-70.*70 is over 50/);
  await page.getByRole("button", { name: "Register" }).click();
  await page.getByLabel("Stop a case that fails it").check();
  await page.getByRole("dialog").getByRole("button", { name: "Register" }).click();
  await page.getByRole("button", { name: "Run now" }).click();
  await expect(page.getByText(/The last run began.*2 of 2 cases/)).toBeVisible();
  expect((await api.post(`${path}/cases/paid-70/gate`)).decision).toBe("block");

  await page.goto(`${path}/evaluators`);
  await page.getByRole("link", { name: "New rubric" }).click();
  await page.getByLabel("Id", { exact: true }).fill("amount");
  await page.getByLabel("What must be true").fill("It pays the postage.");
  await page.getByRole("button", { name: "Save rubric" }).click();
  await page.getByRole("link", { name: "Edit", exact: true }).click();
  await page.getByLabel("What must be true").fill("It repays the postage.");
  await page.getByRole("button", { name: "Add an example" }).click();
  await page.getByLabel("Case id").fill("paid-700");
  await page.getByRole("button", { name: "Save rubric" }).click();
  await expect(page.getByText(/has no case "paid-700"/)).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel("Case id").fill("paid-70");
  await page.getByRole("button", { name: "Save rubric" }).click();
  await expect(page.locator("del")).toHaveText(["pays"]);
  await expect(page.locator("ins")).toHaveText(["repays", "fail"]);
  await expectAccessible(page);
});
