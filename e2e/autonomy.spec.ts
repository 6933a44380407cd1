import { expect, expectAccessible, importTable, test, unique } from "./support";
import { confirm, pass, vote } from "./support/governance";

/** Imports runs of [count, worker, scope], all of which people passed. */
async function importGoodWork(api, task, runs) {
  const rows = runs.flatMap(([count, worker, scope = ""]) =>
    Array.from(
      { length: count },
      (_, n) => `${worker}-${scope}-${n},Question ${n},Answer ${n},${worker},${scope},pass`,
    ),
  );
  const columns = { id: "id", input: "input", output: "output", worker: "worker", scope: "scope" };
  const mapping = { task, ...columns, labels: [{ column: "gold" }], selection: "random" };
  await importTable(api, mapping, ["id,input,output,worker,scope,gold", ...rows].join("\n"));
}

/** The gate's reasons for its answer on a new case. */
async function gateReasons(api, task, fields) {
  const id = unique("case");
  await api.post(`/tasks/${task}/cases`, { cases: [{ id, input: id, output: "An answer", ...fields }] });
  return (await api.post(`/tasks/${task}/cases/${id}/gate`)).reasons.map(({ code }) => code);
}

test("a new worker is held until it has gold and a swap is approved, and then the old one is", async ({ person }) => {
  const task = unique("swapped");
  const [{ page, api }, governor] = [await person(["owner"]), await person(["governor"], { tasks: [task] })];
  await importGoodWork(api, task, [[100, "agent-v1"]]);
  await pass(api, governor.api, `/tasks/${task}`, { kind: "autonomy", to: "hotl" });
  expect(await gateReasons(api, task, { worker: "agent-v2" })).toEqual(["unapproved_worker"]);

  await page.goto(`/tasks/${task}/governance`);
  await expect(page.getByText("Only the worker agent-v1 is approved.")).toBeVisible();
  await page.getByRole("button", { name: "Swap the worker" }).click();
  await expect(page.getByLabel("New worker")).toHaveValue("agent-v2");
  await expect(page.getByRole("list", { name: "Checks" })).toContainText("30 cases of the worker agent-v2, and has 0");
  await expect(page.getByRole("button", { name: "Propose", exact: true })).toBeDisabled();

  await importGoodWork(api, task, [[60, "agent-v2"]]);
  await page.reload();
  await page.getByRole("button", { name: "Swap the worker" }).click();
  await confirm(page, "Propose", "It costs half as much");
  await expect(page).toHaveURL(/motions\/\d+/);

  await governor.page.goto(page.url());
  await expect(governor.page.getByRole("main")).toContainText(/quality: 60 labels.*It replaces\s*the worker agent-v1/);
  await expectAccessible(governor.page);
  await vote(governor.page, "Approve", "Its labels are good");
  await expect(governor.page.getByText(/^Approved by/)).toBeVisible();

  await page.goto(`/tasks/${task}/governance`);
  await expect(page.getByText("Only the worker agent-v2 is approved.")).toBeVisible();
  await expect(page.locator("[aria-current=step]")).toContainText("A person watches");
  expect(await gateReasons(api, task, { worker: "agent-v2" })).toEqual(["passed"]);
  expect(await gateReasons(api, task, { worker: "agent-v1" })).toEqual(["unapproved_worker"]);
});

test("one scope is promoted on its own evidence, and the other stays where it was", async ({ person }) => {
  const task = unique("scoped");
  const [{ page, api }, governor] = [await person(["owner"]), await person(["governor"], { tasks: [task] })];
  await importGoodWork(api, task, [
    [20, "agent", "billing"],
    [100, "agent", "returns"],
  ]);
  const scope = page.getByLabel("Scope", { exact: true });
  const propose = page.getByRole("button", { name: "Propose the promotion" });

  await page.goto(`/tasks/${task}/governance?scope=billing`);
  await expect(page.getByRole("list", { name: "Checks" })).toContainText("It needs 30 more cases");
  await expect(propose).toHaveCount(0);
  await scope.selectOption("returns");
  await propose.click();
  await confirm(page, "Propose", "Returns have been flawless");
  await expect(page).toHaveURL(/motions\/\d+/);

  await governor.page.goto(page.url());
  await expect(governor.page.getByText("The task moves up to “a person watches” in returns.")).toBeVisible();
  // None of 100 labelled cases failed, and 1 - 0.025 ** (1 / 100) is 0.0362.
  await expect(governor.page.getByText("Up to 37 failures in every 1,000 cases could get through")).toBeVisible();
  await expect(governor.page.getByText("People pass on quality: 100 labels")).toBeVisible();
  await vote(governor.page, "Approve", "For returns alone");
  await expect(governor.page.getByText(/^Approved by/)).toBeVisible();

  await page.goto(`/tasks/${task}/governance?scope=returns`);
  await expect(page.getByText(/^A person (approves each case|watches): /)).toHaveText([
    "A person approves each case: billing",
    "A person watches: returns",
  ]);
  await expect(scope.getByRole("option")).toHaveText([
    "billing: A person approves each case",
    "returns: A person watches",
  ]);
  await expect(page.locator("[aria-current=step]")).toContainText("A person watches");
  await expectAccessible(page);
  expect(await gateReasons(api, task, { worker: "agent", scope: "returns" })).toEqual(["passed"]);
  expect(await gateReasons(api, task, { worker: "agent", scope: "billing" })).toContain("hitl");

  await governor.page.goto("/");
  await expect(governor.page.getByText(/^A person (approves each case|watches): /)).toHaveText([
    "A person approves each case: billing",
    "A person watches: returns",
  ]);
});

test("past hitl, the next step up and a weaker suite are each proposed from their own screen", async ({ person }) => {
  const task = unique("onward");
  const path = `/tasks/${task}`;
  const [{ page, api }, governor] = [await person(["owner"]), await person(["governor"], { tasks: [task] })];
  await importGoodWork(api, task, [[100, "agent"]]);
  await pass(api, governor.api, path, { kind: "autonomy", to: "hotl" });
  await api.post(`${path}/suites`, {
    name: "release",
    evaluators: ["quality:human:1"],
    scenarios: [{ id: "s", trials: 5 }],
  });
  async function decide(expected) {
    await confirm(page, "Propose", "It is time");
    await expect(page).toHaveURL(/motions\/\d+/);
    await governor.page.goto(page.url());
    await expect(governor.page.getByRole("main")).toContainText(expected);
    await vote(governor.page, "Approve", "Agreed");
    await expect(governor.page.getByText(/^Approved by/)).toBeVisible();
  }

  await page.goto(`${path}/governance`);
  await page.getByRole("button", { name: "Declare the step to “autonomous”" }).click();
  await decide(/\+\s+to: autonomous/);
  await page.goto(`${path}/governance`);
  await expect(page.getByRole("list", { name: "Checks" })).toContainText(
    "a promotion from “a person watches” to “autonomous”",
  );

  await page.goto(`${path}/releases/suites/release`);
  await page.getByRole("link", { name: "Edit", exact: true }).click();
  await page.getByLabel("Trials").fill("2");
  await page.getByRole("button", { name: "Save suite" }).click();
  await decide("it has eased 1 scenario");
  await page.goto(`${path}/releases/suites/release`);
  await page.getByRole("button", { name: "Retire" }).click();
  await decide("no longer needs a passing run");
  expect((await api.get(`${path}/suites`)).suites).toEqual([]);
});
