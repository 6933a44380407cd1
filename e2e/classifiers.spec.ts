import { byMeaning, startModelServer } from "../test/model-server";
import { reply } from "../test/replies";
import { expect, expectAccessible, importTable, test, unique } from "./support";
import { confirm, pass, vote } from "./support/governance";

const JUDGE = "quality:llm_judge:large";
const truthOf = (number) => (number % 2 ? "pass" : "fail");

test("an owner trains a classifier, puts it in front of the judge, sees the cost fall, and falls back", async ({
  person,
}) => {
  test.slow();
  const [owner, governor] = [await person(["owner"]), await person(["governor"])];
  const { page, api } = owner;
  const task = unique("cheap");
  const path = `/tasks/${task}`;
  const cases = Array.from({ length: 900 }, (_, at) => reply(at, truthOf(at) === "fail"));
  const rows = cases.map(
    ({ id, input, output }, at) => `${id},${input},"${output}",c${at % 3},${truthOf(at)},${truthOf(at)},0.02`,
  );
  const verdicts = [{ column: "large", technique: "llm_judge", version: "large", costUsd: "cost" }];
  const columns = {
    id: "id",
    input: "input",
    output: "output",
    class: "class",
    labels: [{ column: "gold" }],
    verdicts,
  };
  await importTable(
    api,
    { task, selection: "random", ...columns },
    ["id,input,output,class,gold,large,cost", ...rows].join("\n"),
  );
  await pass(api, governor.api, path, { kind: "succession", candidate: JUDGE });
  const slowly = { timeout: 60_000 };
  async function register() {
    await expectAccessible(page);
    await page.getByRole("button", { name: "Register" }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Register" }).click();
    await expect(page.getByRole("button", { name: "Pause" })).toBeVisible();
  }

  await test.step("one click trains it, and its page says what it learned", async () => {
    await page.goto(path);
    await page.getByRole("button", { name: "Train a classifier" }).dblclick();
    await expect(page.getByRole("heading", { name: /^In cross-validation it catches \d+%/ })).toBeVisible(slowly);
    await expect(page.getByRole("list", { name: "What speaks for a fail" })).toContainText("“sorry”");
    const download = page.waitForEvent("download");
    await page.getByRole("link", { name: "Weights" }).click();
    expect((await download).suggestedFilename()).toMatch(/^classifier-\w+\.json$/);
    await register();
  });

  await test.step("a cascade decides most cases, at a fraction of the cost", async () => {
    await page.goto(`${path}/evaluators`);
    await page.getByRole("button", { name: "Build a cascade" }).click();
    await expect(
      page.getByRole("heading", { name: /^It decides \d+% of cases itself, and saves about \$1\d/ }),
    ).toBeVisible(slowly);
    // The fifth of the cases whose words say nothing is then all passed on.
    const [share, move] = [
      page.getByLabel("Share that the first judge decides"),
      page.getByRole("button", { name: "Move the thresholds" }),
    ];
    const label = await share
      .getByRole("option", { name: /^7[0-4]%/ })
      .first()
      .textContent();
    await share.selectOption({ label });
    await move.click();
    await expect(page.getByRole("heading", { name: /^It decides 7[0-4]% of cases/ })).toBeVisible(slowly);
    await register();
  });

  await test.step("the motion names the saving, and is approved", async () => {
    const proposal = { kind: "succession", candidate: "quality:classifier:cascade-1" };
    await expect.poll(async () => (await api.post(`${path}/motions/preview`, proposal)).eligible, slowly).toBe(true);
    await page.reload();
    await page.getByRole("button", { name: "Propose it" }).click();
    await confirm(page, "Propose", "It is as good, and cheaper");
    await expect(page).toHaveURL(/motions\/\d+/);
    await governor.page.goto(page.url());
    await expect(
      governor.page.getByText(/It decides 7\d% of cases itself, and saves about \$1\d.* a month at this traffic/),
    ).toBeVisible();
    await vote(governor.page, "Approve", "The rates hold");
    await expect(governor.page.getByText(/^Approved by/)).toBeVisible();
  });

  await test.step("a verdict costs less, and a fallback brings the judge back", async () => {
    await page.goto(`${path}/governance`);
    const row = (name) =>
      page
        .getByRole("table", { name: "Evaluators" })
        .getByRole("row")
        .filter({ has: page.getByRole("link", { name: new RegExp(` ${name}$`) }) });
    await expect(row("large")).toContainText(/Its verdict is recorded.*\$0\.02/);
    await expect(row("cascade-1")).toContainText(/Its fail blocks the action.*\$0\.00\d/);
    await row("cascade-1")
      .getByRole("button", { name: /^Fall back/ })
      .click();
    await confirm(page, "Fall back", "The work has changed");
    await expect(row("large")).toContainText("Its fail blocks the action");
  });
});

test("a classifier on embeddings is set up in its form, and its page says what it cannot explain", async ({
  person,
}) => {
  const model = await startModelServer(() => ({ status: 404, body: { error: "No such model" } }));
  const { page, api } = await person(["owner", "admin"]);
  const [task, endpoint] = [unique("meaning"), unique("embedder")];
  const models = [{ name: "chat" }, { name: "small-embedding", inputUsd: 0.02 }];
  await api.post("/endpoints", { name: endpoint, url: `${model.url}/embeddings`, models });
  const rows = Array.from({ length: 200 }, (_, at) => `${at},Help,Ticket zq${at},${at % 3 ? "pass" : "fail"}`);
  const columns = { id: "id", input: "input", output: "output", labels: [{ column: "gold" }] };
  await importTable(api, { task, selection: "random", ...columns }, ["id,input,output,gold", ...rows].join("\n"));

  await page.goto(`/tasks/${task}/evaluators/new?lane=classifier`);
  await page.getByLabel("Also read each output's embedding").check();
  await page.getByLabel("Endpoint", { exact: true }).selectOption(endpoint);
  await expect(page.getByLabel("Model", { exact: true })).toHaveValue("small-embedding");
  await page.getByLabel("Version").fill("meaning-1");
  await expectAccessible(page);
  await page.getByLabel("Version").press("Enter");
  const slowly = { timeout: 60_000 };
  await expect(page.getByText(/could not get its embeddings.*404: No such model/)).toBeVisible(slowly);

  model.reply = byMeaning;
  await page.getByRole("button", { name: "Train again" }).click();
  await expect(page.getByRole("heading", { name: /^In cross-validation it catches 100%/ })).toBeVisible(slowly);
  await expect(page.getByRole("heading", { name: /^Without embeddings it would catch/ })).toBeVisible();
  await expect(page.getByText("cannot say what in the text did")).toBeVisible();
  await expectAccessible(page);
  await model.close();
});
