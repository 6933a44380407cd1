import { advisoryEvaluator, starterDeclaration } from "../lib/rules/declarations";
import { expect, expectAccessible, test, unique } from "./support";

const CHECK = "works:deterministic:1";

test("a failed case becomes a regression, which fails the next worker though its average rose", async ({ person }) => {
  const { page, api } = await person(["owner"]);
  const task = unique("released");
  const path = `/tasks/${task}`;
  const check = advisoryEvaluator({ property: "works", technique: "deterministic", version: "1" });
  await api.post("/tasks", starterDeclaration(task, "quality", [check]));
  await api.post(`${path}/rubrics`, { ref: "works_rubric", criteria: [{ id: "once", text: "It pays once." }] });
  const items = ["order", "ledger"].map((ref) => ({ ref, content: `The ${ref} of the case` }));
  const criteria = [{ criterionId: "once", result: "fail", evidenceRefs: ["ledger"], reason: "It paid twice." }];
  const verdicts = [{ evaluator: CHECK, verdict: "fail", criteria }];
  await api.post(`${path}/cases`, {
    cases: [{ id: "twice", input: "Refund", output: "Done", evidence: { items }, verdicts }],
  });

  await page.goto(`${path}/releases`);
  await page.getByRole("link", { name: "New suite" }).click();
  await page.getByLabel("Floor (%)").fill("50");
  await page.getByLabel("Id", { exact: true }).fill("refund");
  await page.getByLabel("Trials").fill("4");
  await page.getByRole("button", { name: "Add a scenario" }).click();
  await page.getByLabel("Id", { exact: true }).last().fill("exchange");
  await page.getByLabel("Trials").last().fill("4");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Save suite" }).click();
  await expect(page.getByRole("heading", { name: "No worker has run this suite yet" })).toBeVisible();

  await page.goto(`${path}/cases/twice`);
  await expect(page.getByText("Next: revise.")).toBeVisible();
  await page.getByRole("list", { name: "Criteria" }).getByRole("link", { name: "ledger" }).click();
  await expect(page.locator(":target")).toHaveText(/The ledger of the case/);
  await page.getByRole("button", { name: "Make it a regression scenario" }).click();
  await expect(page.getByRole("link", { name: "See its suite" })).toBeVisible();

  const runs = {
    v1: { refund: "pfff", exchange: "pfff", "regression-twice": "p" },
    v2: { refund: "pppp", exchange: "pppp", "regression-twice": "f" },
  };
  const cases = Object.entries(runs).flatMap(([worker, run]) =>
    Object.entries(run).flatMap(([scenario, letters]) =>
      [...letters].map((letter, trial) => ({
        ...{ id: `${worker}-${scenario}-${trial}`, input: scenario, output: trial, worker, scenario, trial },
        verdicts: [{ evaluator: CHECK, verdict: letter === "p" ? "pass" : "fail" }],
      })),
    ),
  );
  await api.post(`${path}/cases`, { cases });

  await page.goto(`${path}/releases`);
  await expect(page.getByRole("table", { name: "Regression debt" })).toContainText(/regression-twice.*Fail/);
  await page.getByRole("button", { name: /^Details/ }).click();
  await expect(page.getByText("A pass leaves open matters of taste and judgment.")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Report of release" }).click();
  const decision = page.getByRole("region", { name: "Decision" });
  await expect(decision).toContainText(
    /v2 fails the suite “release”.*fixed 2, broke 1\. The average rose from 50% to 67%/,
  );
  await expect(page.getByRole("row", { name: /regression-twice/ })).toContainText("Broke");
  await expectAccessible(page);
  await page.getByLabel("Worker").selectOption("v1");
  await expect(decision).toContainText("v1 passes the suite “release”");
});
