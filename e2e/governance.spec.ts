import { readFile } from "node:fs/promises";
import { DAY_MS } from "@/lib/common/time";
import { verifyBundle } from "../lib/rules/ledger/verify-bundle";
import { expect, expectAccessible, importTable, test, unique } from "./support";
import { confirm, pass, vote } from "./support/governance";

const key = (version) => `quality:llm_judge:${version}`;

/** 160 labelled cases, half of them failures. Both judges agree with people, but the one that `misses` passes all. */
async function importBatch(api, task, daysAgo, misses?) {
  const at = new Date(Date.now() - daysAgo * DAY_MS).toISOString();
  const rows = Array.from({ length: 160 }, (_, row) => {
    const gold = row % 2 ? "pass" : "fail";
    const verdicts = ["old", "new"].map((judge) => (judge === misses ? "pass" : gold));
    return [`${daysAgo}-${row}`, `Question ${daysAgo} ${row}`, `Answer ${row}`, at, gold, ...verdicts].join();
  });
  const mapping = {
    ...{
      task,
      id: "id",
      input: "question",
      output: "answer",
      occurredAt: "at",
      selection: "random",
      labels: [{ column: "gold" }],
    },
    verdicts: ["old", "new"].map((column) => ({ column, technique: "llm_judge", version: `${column}-judge` })),
  };
  await importTable(api, mapping, ["id,question,answer,at,gold,old,new", ...rows].join("\n"));
}

async function calibratedTask(api) {
  const task = unique("governed");
  await importBatch(api, task, 5);
  return { task, path: `/tasks/${task}` };
}

test("three people take a judge through approval, drift, suspension and fallback", async ({ person }) => {
  const owner = await person(["owner"]);
  const { task, path } = await calibratedTask(owner.api);
  const first = await person(["governor"], { tasks: [task], name: "First governor" });
  const second = await person(["governor"], { tasks: [task], name: "Second governor" });
  await owner.api.patch(`${path}/policy`, { quorum: 2 });

  await test.step("the owner proposes, and cannot vote", async () => {
    await owner.page.goto(`${path}/judges/${key("old-judge")}`);
    await owner.page.getByRole("button", { name: "Propose a handoff" }).click();
    await expect(owner.page.getByRole("list", { name: "Checks" })).toContainText("old-judge meets the bar");
    await confirm(owner.page, "Propose", "It agrees with <b>every</b> label");
    await expect(
      owner.page.getByRole("heading", { name: "Give Quality judge old-judge the authority to stop actions" }),
    ).toBeVisible();
    await expect(owner.page.getByRole("button", { name: "Approve" })).toHaveCount(0);
  });

  await test.step("it takes both governors to approve", async () => {
    await first.page.goto("/");
    await first.page.getByRole("link", { name: /^Decide motion/ }).click();
    await expect(first.page.getByText("It agrees with <b>every</b> label")).toBeVisible();
    await expect(
      first.page.getByText("People would decide about 500 of every 1,000 cases, against 1,000 now"),
    ).toBeVisible();
    await expect(first.page.getByRole("group", { name: "What gets through" })).toContainText(
      "unless a person passes it",
    );
    await expect(first.page.getByText("It runs outside this console")).toBeVisible();
    await expect(first.page.getByRole("button", { name: "Approve" })).toBeInViewport();
    await expect(first.page.getByRole("list", { name: "Checks" })).toBeHidden();
    for (const name of [/^The checks/, /^Details/, /^The record/])
      await first.page.getByRole("button", { name }).click();
    await expect(first.page.getByRole("list", { name: "Checks" })).toContainText("meets the bar");
    await expect(first.page.getByText("160 of the 160 labels behind it came from an import")).toBeVisible();
    await expect(first.page.getByRole("group", { name: "Diff" })).toContainText(/\+\s+authority: blocking/);
    await expectAccessible(first.page);
    const oldTab = await first.page.context().newPage();
    await oldTab.goto(first.page.url());
    await oldTab.getByLabel("Your reason").fill("On second thoughts");
    await oldTab.route(/\/api\/v1\/motions\/\d+$/, (route) => route.abort());
    await vote(first.page, "Approve", "Both rates clear the bar");
    await expect(first.page.getByText("Your approval is recorded")).toBeVisible();
    await oldTab.getByRole("button", { name: "Reject" }).click();
    await expect(oldTab.getByText("Your vote was not recorded")).toBeVisible();
    await oldTab.close();
    await expect(first.page.getByText("1 of 2 approvals")).toBeVisible();

    await second.page.goto("/motions");
    await expect(second.page.getByText("1 motion awaits your vote")).toBeVisible();
    await expectAccessible(second.page);
    await second.page.getByRole("link", { name: /^Decide motion/ }).click();
    await vote(second.page, "Approve", "Agreed");
    await expect(second.page.getByText("Approved by First governor and Second governor")).toBeVisible();
  });

  await test.step("the judge drifts and is suspended, so its verdicts stop counting at the gate", async () => {
    const send = (id) => ({
      id,
      input: id,
      output: "Wrong",
      verdicts: [{ evaluator: key("old-judge"), verdict: "fail" }],
    });
    await owner.api.post(`${path}/cases`, { cases: [send("asked")] });
    await owner.api.post(`${path}/cases/asked/gate`);
    await importBatch(owner.api, task, 1, "old");
    await owner.api.post(`${path}/monitor`);
    expect((await owner.api.get(`${path}/alerts`)).alerts.map(({ kind }) => kind)).toContain("drift");
    await owner.api.post(`${path}/cases/asked/gate`);

    await second.page.goto(`${path}/cases/asked`);
    await expect(second.page.getByRole("list", { name: "The gate's answers" }).getByRole("listitem")).toHaveText([
      /^Held.*old-judge is suspended/,
      /^Blocked.*old-judge failed it/,
    ]);
    await expectAccessible(second.page);
  });

  await test.step("the decision shows the judge's mistakes since, which its evidence does not freeze", async () => {
    const [{ id }] = (await owner.api.get(`/motions?task=${task}`)).motions;
    await second.page.goto(`/motions/${id}`);
    await expect(second.page.getByRole("list", { name: "Failures that it passed" }).getByRole("listitem")).toHaveText([
      /Question 1 \d+/,
      /Question 1 \d+/,
    ]);
    expect(JSON.stringify(await owner.api.get(`/motions/${id}`))).not.toContain("Question");
  });

  await test.step("the owner cannot lift the suspension, and is offered the sample that could", async () => {
    await owner.page.goto(`${path}/governance`);
    await owner.page.getByRole("button", { name: "Lift suspension" }).first().click();
    const dialog = owner.page.getByRole("dialog");
    await expect(dialog.getByRole("img", { name: "Not met" })).toHaveCount(1);
    await expect(dialog.getByRole("button", { name: "Propose" })).toBeDisabled();
    await dialog.getByRole("link", { name: /^Draw \d+ cases/ }).click();
    await expect(owner.page).toHaveURL(/samples\?draw=1&property=quality/);
  });

  await test.step("one governor falls back alone", async () => {
    await first.page.goto(`${path}/governance`);
    await expect(first.page.getByText("new-judge meets the bar, and could take over")).toBeVisible();
    await expectAccessible(first.page);
    await first.page.getByRole("button", { name: "Fall back" }).first().click();
    await expect(first.page.getByText("No judge came before it")).toBeVisible();
    await confirm(first.page, "Fall back", "It misses every failure");
    await expect(first.page.getByText("People decide quality until the next handoff", { exact: true })).toBeVisible();
    await expect(first.page.getByRole("list", { name: "Lineage" }).getByRole("listitem")).toHaveText([
      /old-judge gave up its authority, and people decide.*First governor/,
      /old-judge was suspended/,
      /old-judge took the authority to stop actions/,
    ]);
  });
});

test("a governed task's policy changes only by a motion, which can be rejected, withdrawn or go stale", async ({
  person,
}) => {
  const { page, api } = await person(["owner"]);
  const { task, path } = await calibratedTask(api);
  const governor = await person(["governor"], { tasks: [task] });
  await pass(api, governor.api, path, { kind: "succession", candidate: key("old-judge") });
  const propose = async (policy) =>
    (await api.post(`${path}/motions`, { kind: "policy", policy, reason: "Why not" })).id;

  async function lowerTheBar() {
    await page.goto(`${path}/settings`);
    await page.getByLabel("Catches failures (%)").fill("55");
    await page.getByRole("button", { name: "Propose the change" }).click();
  }
  await lowerTheBar();
  await confirm(page, "Propose", "The bar is in the way");
  await expect(page).toHaveURL(/motions\/\d+/);
  await lowerTheBar();
  await expect(page.getByText(/Motion \d+ is already open on this change/)).toBeVisible();
  await page.getByRole("link", { name: /Go to motion \d+/ }).click();
  await expect(page).toHaveURL(/motions\/\d+/);
  await governor.page.goto(page.url());
  await expect(governor.page.getByRole("table", { name: "Changes to the policy" })).toContainText(/80%\s*55%/);
  await vote(governor.page, "Reject", "That is what it is for");
  await expect(governor.page.getByText("Nothing was changed.")).toBeVisible();
  expect((await api.get(path)).policy.minTpr).toBe(0.8);

  await page.goto(`/motions/${await propose({ margin: 0.1 })}`);
  await page.getByRole("button", { name: "Withdraw" }).click();
  await confirm(page, "Withdraw", "Sent too early");
  await expect(page.getByText(/^Withdrawn on/)).toBeVisible();

  await governor.page.clock.install();
  await governor.page.goto(`/motions/${await propose({ margin: 0.2 })}`);
  await governor.page.getByLabel("Your reason").fill("Fine by me");
  await page.goto(`${path}/governance`);
  await page.getByRole("button", { name: "Demote" }).click();
  await confirm(page, "Demote", "An incident");
  await expect(page.locator("[aria-current=step]")).toContainText("People do the work");
  await governor.page.clock.fastForward(20_000);
  await expect(governor.page.getByText("This motion is stale, and changes nothing")).toBeVisible();
  await expect(governor.page.getByRole("button", { name: "Approve" })).toHaveCount(0);
  await expectAccessible(governor.page);
});

test("a promotion is proposed once its checks are met, and an auditor prints and verifies its record", async ({
  person,
}) => {
  const [{ page, api }, auditor] = [await person(["owner"]), await person(["auditor"])];
  const { task, path } = await calibratedTask(api);
  const governor = await person(["governor"], { tasks: [task] });
  await page.goto(`${path}/governance`);
  await expect(page.getByRole("list", { name: "Checks" })).toContainText("not shown to be over the bar of 90%");
  await api.patch(`${path}/policy`, { minPassRate: 0.3 });
  await page.reload();
  await page.getByRole("button", { name: "Propose the promotion" }).click();
  await confirm(page, "Propose", "The bar now fits");
  await expect(page.getByText(/After labelling began.*changed “Pass rate to promote”/)).toBeVisible();
  await governor.page.goto(page.url());
  await vote(governor.page, "Approve", "For a trial");
  await expect(governor.page.getByText(/^Approved by/)).toBeVisible();

  const { evidenceSha256, entries } = await auditor.api.get(new URL(page.url()).pathname);
  await auditor.page.goto(`/ledger?task=${task}`);
  const [download] = await Promise.all([
    auditor.page.waitForEvent("download"),
    auditor.page.getByRole("link", { name: "Audit bundle" }).click(),
  ]);
  const bundle = await readFile(await download.path(), "utf8");
  expect(bundle).toContain(evidenceSha256);
  expect((await verifyBundle(bundle.trimEnd().split("\n"))).faults).toEqual([]);

  await auditor.page
    .getByRole("link", { name: /^Motion \d+/ })
    .first()
    .click();
  await expect(auditor.page.getByText("For a trial")).toBeVisible();
  await expectAccessible(auditor.page);
  await auditor.page.emulateMedia({ media: "print" });
  for (const text of [evidenceSha256, entries.at(-1).hash, "For a trial"]) {
    await expect(auditor.page.getByText(text).first()).toBeVisible();
  }
  await expect(auditor.page.getByRole("navigation")).toHaveCount(0);
  await expect(auditor.page.getByRole("button", { name: /^Print|^The record/ })).toHaveCount(0);
});

test("undoing an import that a decision rested on is put to the governors, who are told what goes", async ({
  person,
}) => {
  const { page, api } = await person(["owner"]);
  const { task, path } = await calibratedTask(api);
  const governor = await person(["governor"], { tasks: [task] });
  await importBatch(api, task, 2);
  await pass(api, governor.api, path, { kind: "succession", candidate: key("old-judge") });
  const [newest] = (await api.get(`/imports?task=${task}`)).imports;
  await page.goto(`/import/${newest.id}`);
  await page.getByRole("button", { name: /^Undo/ }).first().click();
  await confirm(page, "Propose", "The labels were of another product");
  await expect(page).toHaveURL(/motions\/\d+/);

  await governor.page.goto(page.url());
  await expect(governor.page.getByRole("region", { name: "In short" })).toContainText(
    /It removes 160 cases.*No one else's work is lost.*cannot be known beforehand/,
  );
  await expect(governor.page.getByText(/Motion \d+: Give Quality judge old-judge the authority/)).toBeVisible();
  await expectAccessible(governor.page);
  await governor.page.setViewportSize({ width: 390, height: 600 });
  await governor.page.getByRole("link", { name: "Go to your vote" }).click();
  await expect(governor.page.getByLabel("Your reason")).toBeInViewport();
  await vote(governor.page, "Approve", "They were");
  await expect(governor.page.getByText(/^Approved by/)).toBeVisible();
  await expect.poll(async () => (await api.get(path)).caseCount).toBe(160);
});
