import { starterDeclaration } from "../lib/rules/declarations";
import { expect, expectAccessible, test, unique } from "./support";
import { answer, readCase } from "./support/review";

const ref = "quality_rubric";
const criterion = (id) => ({ id, text: `Is ${id}` });
const LABEL = "**/api/v1/review/*/label";
const button = (page, name) => page.getByRole("button", { name, exact: true });
const unsent = (page) => page.getByRole("region", { name: "Unsent answers" });

async function queuedTask(owner, ids, rubric = {}, overlap = 1) {
  const task = unique("edits");
  const path = `/tasks/${task}`;
  const starter = starterDeclaration(task, "quality", []);
  const evaluators = [{ ...starter.evaluators[0], evaluation_basis: { kind: "human_gold", ref } }];
  await owner.post("/tasks", { ...starter, evaluators });
  await owner.post(`${path}/rubrics`, { ref, criteria: [criterion("true")], ...rubric });
  await owner.post(`${path}/cases`, { cases: ids.map((id) => ({ id, input: `Asked ${id}`, output: `Said ${id}` })) });
  if (overlap) await owner.post(`${path}/samples`, { properties: ["quality"], size: ids.length, overlap });
  const labelsOf = async (id) => (await owner.get(`${path}/cases/${id}`)).labels;
  const live = async (id) => (await labelsOf(id)).filter((it) => it.status === "live").map((it) => it.verdict);
  return { task, path, tasks: [task], labelsOf, live };
}

test("an old answer never overwrites a correction, and one made offline is kept", async ({ person, admin }) => {
  const { tasks, live, labelsOf } = await queuedTask(admin, ["c0"]);
  const { page, api } = await person(["reviewer"], { tasks });
  await page.goto("/review/label");
  await page.route(LABEL, (route) => route.fetch().then(() => route.abort()));
  await answer(page, "p");
  await expect(unsent(page)).toContainText("keeping 1 answer");
  const [{ assignment }] = (await api.get("/review/history")).assignments;
  await api.post(`/review/${assignment}/label`, { labels: [{ property: "quality", verdict: "fail" }] });
  await page.goto("/account");
  await page.unrouteAll({ behavior: "ignoreErrors" });
  await expect(unsent(page)).toContainText(/Your label of c0 was not saved.*that stands: fail on quality/);
  expect([await live("c0"), (await labelsOf("c0")).length]).toEqual([["fail"], 2]);
  await expectAccessible(page);
  await button(page, "Discard").click();

  await page.goto(`/review/history/${assignment}`);
  await readCase(page);
  await page.context().setOffline(true);
  await page.keyboard.type("rOn second thoughts\np\n");
  await expect(unsent(page)).toContainText(/keeping 1 answer.*On second thoughts/);
  const later = await page.context().newPage();
  await page.close();
  await later.context().setOffline(false);
  await later.goto("/account");
  await expect.poll(() => live("c0")).toEqual(["pass"]);
  await expect(unsent(later)).toHaveCount(0);
});

test("the second of two tabs is told of the first, and a ruling outlasts a cut", async ({ person }) => {
  const owner = await person(["owner"]);
  const { path, tasks, live } = await queuedTask(owner.api, ["c0"], {}, 2);
  const { page } = await person(["reviewer"], { tasks });
  const tab = await page.context().newPage();
  for (const it of [page, tab]) await it.goto("/review/label").then(() => readCase(it));
  await answer(page, "p");
  await expect.poll(() => live("c0")).toEqual(["pass"]);
  await answer(tab, "f");
  await expect(unsent(tab)).toContainText("that stands: pass on quality");
  expect(await live("c0")).toEqual(["pass"]);
  await button(tab, "Save this one instead").click();
  await expect.poll(() => live("c0")).toEqual(["fail"]);

  const { api } = await person(["reviewer"], { tasks });
  const { assignment } = await api.post("/review/next", {});
  await api.post(`/review/${assignment}/label`, { labels: [{ property: "quality", verdict: "pass" }] });
  await owner.page.goto(`${path}/agreement/disputes`);
  await expect(owner.page.getByRole("group", { name: "Ruling" })).toBeVisible();
  await owner.page.context().setOffline(true);
  await owner.page.keyboard.type("fIt has no source\n");
  await expect(unsent(owner.page)).toContainText("Your ruling on c0");
  await owner.page.context().setOffline(false);
  await expect(owner.page.getByText("Your ruling on c0 is now saved")).toBeVisible();
  expect((await owner.api.get(`${path}/cases/c0`)).gold[0].verdict).toBe("fail");
});

test("on a phone, a double tap answers one question, under the rubric that is on screen", async ({ person, admin }) => {
  const rubric = {
    labelCriteria: true,
    criteria: ["true", "kind"].map(criterion),
    scale: { min: 1, max: 5, passAt: 4 },
  };
  const { path, tasks, labelsOf } = await queuedTask(admin, ["c0"], rubric);
  const { page } = await person(["reviewer"], { tasks });
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto("/review/label");
  await readCase(page);
  await admin.post(`${path}/rubrics`, { ref, ...rubric, criteria: [...rubric.criteria, criterion("new")] });
  await button(page, "Pass").dblclick();
  await expect(page.getByText("(2 of 3)")).toBeVisible();
  await answer(page, "pc");
  await expect
    .poll(() => labelsOf("c0"))
    .toMatchObject([{ verdict: "cannot-judge", criteria: { true: "pass", kind: "pass" }, rubricVersion: 1 }]);
});

test("each editor shows what was saved since it opened, and a fault stands at its field", async ({ person }) => {
  const { page, api } = await person(["owner"]);
  const { path } = await queuedTask(api, ["c0"], {}, 0);
  const changed = page.getByRole("alert").filter({ hasText: "was changed while you were editing it" });

  const tab = await page.context().newPage();
  for (const it of [page, tab]) await it.goto(`${path}/evaluators/rubrics?edit=${ref}`);
  await page.getByLabel("What must be true").fill("   ");
  await button(page, "Save rubric").click();
  await expect(page.getByLabel("What must be true")).toHaveAccessibleDescription("Must not be empty");
  await page.getByLabel("What must be true").fill("Is mine");
  await tab.getByLabel("Instructions").fill("Saved in the other tab");
  await button(tab, "Save rubric").click();
  await expect(tab.getByText("Version 2 of")).toBeVisible();
  await button(page, "Save rubric").click();
  await expect(changed).toContainText("Saved in the other tab");
  await expect(page.getByLabel("What must be true")).toHaveValue("Is mine");
  await expectAccessible(page);
  await button(page, "Start again from the latest").click();
  await expect(page.getByLabel("Instructions")).toHaveValue("Saved in the other tab");

  const { evaluators, declaration } = await api.get(path);
  const suite = (ids) => ({
    name: "..",
    evaluators: [evaluators[0].key],
    scenarios: ids.map((id) => ({ id, trials: 1 })),
  });
  await api.post(`${path}/suites`, suite(["first"]));
  await page.goto(`${path}/releases/edit?suite=..`);
  await page.getByLabel("Trials").fill("2");
  await api.post(`${path}/suites`, suite(["first", "added_since"]));
  await button(page, "Save suite").click();
  await expect(changed).toContainText("added_since");
  expect((await api.get(`${path}/suites`)).suites[0].scenarios).toHaveLength(2);
  await button(page, "Keep my edits").click();
  await button(page, "Save suite").click();
  await expect(page.getByRole("heading", { name: "Suite “..”" })).toBeVisible();

  await page.goto(`${path}/settings`);
  await page.getByLabel("Abstention cap (%)").fill("7");
  await api.patch(`${path}/policy`, { owner: "Another team" });
  await button(page, "Save policy").click();
  await expect(changed).toContainText("Another team");
  await button(page, "Keep my edits").click();
  await button(page, "Save policy").click();
  await expect(page.getByText("Policy saved")).toBeVisible();
  expect((await api.get(path)).policy).toMatchObject({ owner: "Another team", maxAbstentionRate: 0.07 });

  await button(page, "Edit as version 2").click();
  await expect(page.getByText("Valid:")).toBeVisible();
  await api.post("/tasks", { ...declaration, version: 2, description: "Declared since" });
  await button(page, "Save version").click();
  await expect(changed).toContainText("Declared since");
});

test("a double click and a lost reply each act once, and a refused form makes nothing", async ({ person }) => {
  const { page, api } = await person(["owner"]);
  const { path } = await queuedTask(
    api,
    Array.from({ length: 30 }, (_, n) => `c${n}`),
    {},
    0,
  );
  const drawn = async () => (await api.get(`${path}/samples`)).samples.map((it) => it.drawn);
  await page.goto(`${path}/samples`);
  await page.getByText("Draw a sample").first().click();
  await page.getByLabel("Cases", { exact: true }).fill("5");
  const draw = button(page, "Draw");
  await page.route(`**/api/v1${path}/samples`, (route) =>
    route.request().method() === "POST" ? route.fetch().then(() => route.abort()) : route.continue(),
  );
  await draw.click();
  await expect(page.getByText("The server could not be reached")).toBeVisible();
  await page.unrouteAll({ behavior: "ignoreErrors" });
  await draw.dblclick({ delay: 100 });
  await expect(page.getByText(/^Drew 5/)).toBeVisible();
  expect(await drawn()).toEqual([5]);

  await page.goto("/new-task");
  await page.getByLabel("Name").fill("new");
  const criteria = page.getByLabel("What must be true");
  await criteria.fill("x".repeat(4_001));
  await button(page, "Create task").click();
  await expect(criteria).toHaveAccessibleDescription("Must have at most 4,000 characters");
  expect((await api.send("GET", "/tasks/new")).status).toBe(404);
  await criteria.fill("Is true");
  await button(page, "Create task").dblclick();
  await expect(page.getByRole("heading", { name: "new", exact: true })).toBeVisible();
  await api.post("/tasks/new/cases", { cases: [{ id: "..", input: "Two dots", output: "Opened" }] });
  await page.goto("/tasks/new/cases");
  await page.getByRole("link", { name: /\.\./ }).first().click();
  await expect(page.getByRole("region", { name: "Output", exact: true })).toContainText("Opened");
});
