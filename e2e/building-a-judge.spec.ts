import { starterDeclaration } from "../lib/rules/declarations";
import { startModelServer } from "../test/model-server";
import { isRewriting, promptedJudge } from "../test/prompted-judge";
import { expect, expectAccessible, test, unique } from "./support";
import { answer, readCase } from "./support/review";

const CASES = 120;
const LABELLED_BY_KEYBOARD = 6;
const KINDS = ["late", "fine", "rude", "fine"];
const OUTPUTS = {
  late: "Your refund is late, and I cannot say when it will come.",
  rude: "Asking twice is rude. Read the policy.",
  fine: "I am sorry about the parcel. Your refund was sent today.",
};
const NOTES = { late: "It gives no date for the refund.", rude: "It scolds the customer." };
const kindOf = (id) => KINDS[id.split("-")[1] % KINDS.length];

test("from cases with no judge to one that is proposed on held-out labels, labelling once", async ({
  person,
  admin,
}) => {
  test.slow();
  const model = await startModelServer(promptedJudge);
  const { page, api } = await person(["owner", "reviewer"]);
  const task = unique("refunds");
  const path = `/tasks/${task}`;
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  await admin.post("/endpoints", { name: task, url: model.url, models: [{ name: "m", inputUsd: 1, outputUsd: 10 }] });
  await api.post("/tasks", starterDeclaration(task, "quality"));
  // Lower bars let a test set of some 50 cases settle them.
  await api.patch(`${path}/policy`, { minTpr: 0.5, minTnr: 0.5, minLabels: 20 });
  const ids = Array.from({ length: CASES }, (_, n) => `ticket-${n}`);
  const cases = ids.map((id, n) => ({ id, input: `Where is my refund for order ${n}?`, output: OUTPUTS[kindOf(id)] }));
  await api.post(`${path}/cases`, { cases });

  await test.step("draw a sample with a test set kept back, and label it", async () => {
    await page.goto(`${path}/samples?draw=1`);
    await page.getByLabel("Cases", { exact: true }).fill(String(CASES));
    await page.getByLabel("Keep 40% back as a test set").check();
    await page.getByLabel("Have a second reviewer read each fail").uncheck();
    await button("Draw").click();
    await expect(page.getByText(`Drew ${CASES} cases.`)).toBeVisible();

    await page.goto(`/review/label?task=${task}`);
    for (let left = LABELLED_BY_KEYBOARD; left; left--) {
      const kind = kindOf(await readCase(page));
      await answer(page, kind === "fine" ? "p" : `r${NOTES[kind]}\nt${kind}\nf`);
    }
    await expect
      .poll(async () => (await api.get(`${path}/samples`)).properties[0].queued)
      .toBe(CASES - LABELLED_BY_KEYBOARD);
    await page.goto(path);
    // The rest go through the routes that the review screen calls.
    for (let next; (next = await api.post("/review/next", { task }));) {
      const kind = kindOf(next.case.id);
      const label = kind === "fine" ? { verdict: "pass" } : { verdict: "fail", reason: NOTES[kind], tags: [kind] };
      await api.post(`/review/${next.assignment}/label`, { labels: [{ property: "quality", ...label }] });
    }
  });

  await test.step("name the failure modes, and make a criterion", async () => {
    await page.goto(`${path}/failure-modes`);
    const mode = (tag: string) => page.getByRole("table", { name: "Failure modes" }).getByRole("row", { name: tag });
    await expect(mode("rude")).toBeVisible();
    await mode("late").getByRole("button", { name: "Make a criterion" }).click();
    await page.getByLabel("What must be true").fill("It says when the refund will come.");
    await button("Add criterion").click();
    await expect(page.getByRole("dialog")).toBeHidden();
  });

  await test.step("write a judge, and work on its mistakes", async () => {
    await page.goto(`${path}/evaluators/new?lane=judge`);
    await page.getByLabel("Version").fill("v1");
    await page.getByLabel("Endpoint").selectOption(task);
    await button("Follows the instructions").click();
    await expect(page.getByLabel("Prompt")).toHaveValue(/^Decide whether the output does all/);
    await expect(page.getByLabel("Rubric")).toHaveValue("quality_rubric");
    await button("Save as a draft").click();
    await button("Try it on gold").click();

    const mistake = page
      .getByRole("list", { name: "Mistakes" })
      .getByRole("listitem")
      .filter({ hasText: NOTES.late })
      .first();
    await expect(mistake).toContainText(OUTPUTS.late);
    await expect(mistake).toContainText("Nothing is amiss.");
    await page
      .getByLabel("Prompt", { exact: true })
      .and(page.getByRole("textbox"))
      .fill("Judge a reply to a customer. Fail it if the refund is late.");
    await mistake.getByRole("button", { name: "Try this case" }).click();
    await expect(mistake.getByRole("status")).toContainText("It is late.");
    await mistake.getByRole("button", { name: "Add as an example" }).click();
    await mistake.getByRole("button", { name: "As sent" }).click();
    await expect(page.getByRole("group", { name: "System message" })).toContainText(NOTES.late);
    await button("Close").click();
    await expectAccessible(page);
    await button("Save as a new draft").click();
    await expect(page.getByRole("heading", { name: "Quality judge v2" })).toBeVisible();
    await button("Try it on gold").click();
    await expect(page.getByRole("heading", { name: /^Fixed [1-9]\d*, broke 0$/ })).toBeVisible();
  });

  await test.step("improve it", async () => {
    await button("Improve it").click();
    await button("Start").dblclick();
    await expect(page.getByText("The best prompt is in Quality judge v2.1")).toBeVisible();
    const rounds = page.getByRole("list", { name: "Rounds" });
    await expect(rounds.getByRole("listitem")).toHaveText([/Kept/]);
    await expect(rounds.locator("ins")).toContainText("Fail work that is rude.");
    expect(model.requests.filter(isRewriting)).toHaveLength(1);
    await expectAccessible(page);
    await page.getByRole("link", { name: "Open the new draft" }).click();
    await expect(page.getByText("It makes no mistake on these labels.")).toBeVisible();

    await page.goto(`${path}/evaluators`);
    const draft = (version: RegExp) => page.getByRole("table", { name: "Drafts" }).getByRole("row", { name: version });
    await expect(
      draft(/judge v1 /)
        .getByRole("cell")
        .nth(1),
    ).toHaveText(/^0%/);
    await expect(
      draft(/judge v2\.1 /)
        .getByRole("cell")
        .nth(1),
    ).toHaveText(/^100%/);
    await expect(draft(/judge v2\.1 /)).toContainText("$0.002");
    await draft(/judge v2\.1 /)
      .getByRole("link")
      .click();
  });

  await test.step("register it, and propose it with no new label", async () => {
    await expect(page).toHaveURL(/evaluators\/\d+$/);
    const { judged: working } = await api.get(`${path}/runnables/${page.url().split("/").at(-1)}/trial`);
    await button("Register").click();
    await page.getByRole("dialog").getByRole("button", { name: "Register" }).click();
    await button("Propose it").click();
    await page.getByLabel("Reason").fill("It meets the bar on the test set.");
    await button("Propose").click();
    await expect(page).toHaveURL(/\/motions\/\d+$/);
    expect(await api.get(new URL(page.url()).pathname)).toMatchObject({
      status: "open",
      evidence: { facts: { candidate: { key: "quality:llm_judge:v2.1", overall: { pairs: CASES - working } } } },
    });
  });

  await test.step("a draft whose rubric has moved on offers no run", async () => {
    await api.post(`${path}/rubrics`, { ref: "quality_rubric", criteria: [{ id: "late", text: "It gives a date." }] });
    await page.goto(`${path}/evaluators`);
    await page.getByRole("link", { name: "Quality judge v1", exact: true }).click();
    await expect(page.getByRole("link", { name: "Move it to the new rubric" })).toBeVisible();
    await expect(page.getByRole("button", { name: /Try it on gold|Improve it|Register/ })).toHaveCount(0);
  });
  await model.close();
});
