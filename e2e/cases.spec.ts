import { readFile } from "node:fs/promises";
import { expect, expectAccessible, importTable, test, unique } from "./support";

const JUDGE = "quality:llm_judge:judge-a";
const FILE = `id,question,answer,topic,judge,why,first,first_why,second,second_why
a/1,Capital of Peru?,Lima,places,pass,Matches,pass,,pass,
a/2,Capital of Chile?,<img src=x onerror=alert(1)>,places,pass,Sounds plausible,fail,Not a city,fail,
a/3,Seven times eight?,54,sums,fail,It is 56,fail,,fail,
a/4,Largest moon?,Titan or Ganymede,space,pass,Names it,pass,Ganymede is there,fail,It hedges
a/5,First in space?,Gagarin,space,fail,No first name,pass,Surname is enough,fail,Incomplete
a/6,Tallest tree?,Redwood,,pass,,,,,
`;

async function importedTask(api) {
  const task = unique("cases");
  const mapping = {
    ...{ task, id: "id", input: "question", output: "answer", class: "topic", selection: "random" },
    verdicts: [{ column: "judge", reason: "why", technique: "llm_judge", version: "judge-a" }],
    labels: ["first", "second"].map((column) => ({ column, reason: `${column}_why` })),
  };
  await importTable(api, mapping, FILE);
  return `/tasks/${task}`;
}

test("an owner finds a judge's miss, reads both reasons, exports it and hand-picks a case", async ({ person }) => {
  const { page, api } = await person(["owner"]);
  const path = await importedTask(api);
  await page.goto(`${path}/cases?evaluator=${JUDGE}`);
  const rows = page.getByRole("list", { name: "Cases" }).getByRole("listitem");
  await expect(rows).toHaveCount(6);
  await page.getByRole("button", { name: "All misses" }).click();
  await expect(rows).toHaveText([/<img src=x.*Sounds plausible.*Not a city/]);
  await expectAccessible(page);

  await page.getByRole("button", { name: "Export" }).click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("menuitem", { name: "CSV" }).click(),
  ]);
  expect((await readFile(await download.path(), "utf8")).match(/^a\/\d/gm)).toEqual(["a/2"]);

  await page.getByRole("button", { name: "Clear filters" }).click();
  await page.getByRole("main").getByLabel("Search").pressSequentially("tallest");
  await expect(rows).toHaveCount(1);
  await page.getByLabel("Select a/6").check();
  await page.getByRole("button", { name: "Send to review" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Send to review" }).click();
  await expect(page.getByText("1 queued for review")).toBeVisible();

  await page.getByRole("button", { name: "Clear filters" }).click();
  await expect(page.getByRole("main").getByLabel("Search")).toHaveValue("");
  await page.getByRole("link", { name: "a/3" }).click();
  await expect(page.getByText("It is 56")).toBeVisible();
  await page.keyboard.press("j");
  await expect(page.getByRole("heading", { name: "Case a/2" })).toBeVisible();
  await expectAccessible(page);
});

test("a search is counted from where its first page ended", async ({ person }) => {
  const { page, api } = await person(["owner"]);
  const path = await importedTask(api);
  const cases = Array.from({ length: 140 }, (_, n) => ({ id: `b/${n}`, input: n % 2 ? "Okapi" : "Zebra", output: "" }));
  await api.post(`${path}/cases`, { cases });
  const counted = page.waitForRequest(/case-count/);
  await page.goto(`${path}/cases?q=okapi`);
  await expect(page.getByRole("heading", { name: "70 cases" })).toBeVisible();
  expect((await counted).url()).toContain("cursor=");
});

test("an owner rules on each dispute by keyboard alone", async ({ person }) => {
  const { page, api } = await person(["owner"]);
  const path = await importedTask(api);
  await page.goto(`${path}/agreement`);
  await expect(page.getByText("2 disputes are still open.")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Rule on disputes" }).press("Enter");

  const labels = page.getByRole("list", { name: "Labels" });
  await expect(labels).toContainText(/Surname is enough.*Incomplete/);
  await expect(page.getByText("No first name")).toHaveCount(0);
  await expectAccessible(page);
  await page.keyboard.press("j");
  await expect(labels).toContainText("It hedges");
  await page.keyboard.press("f");
  await page.keyboard.type("A pair of jokey answers passes for none");
  await page.keyboard.press("Enter");
  await expect(labels).toContainText("Incomplete");
  await page.keyboard.type("aThe rubric is silent\n");
  await expect(page.getByText("No dispute is open")).toBeVisible();

  const rulings = await Promise.all(["a%2F4", "a%2F5"].map((id) => api.get(`${path}/cases/${id}`)));
  expect(rulings.map(({ gold, labels: given }) => [gold[0].verdict, given.at(-1).reason])).toEqual([
    ["fail", "A pair of jokey answers passes for none"],
    ["ambiguous", "The rubric is silent"],
  ]);
});

test("an owner rules for the majority after seeing its effect, and challenges one of those rulings", async ({
  person,
}) => {
  const { page, api } = await person(["owner"]);
  const task = unique("votes");
  const votes = ["pass,pass,pass,pass", "fail,fail,fail,fail", "pass,pass,fail,pass", "fail,pass,fail,fail"];
  const rows = Array.from({ length: 40 }, (_, at) => `${at},Question ${at},Answer,${votes[at % 4]}`);
  const mapping = {
    ...{ task, id: "id", input: "question", output: "answer", selection: "random" },
    verdicts: [{ column: "judge", technique: "llm_judge", version: "judge-a" }],
    labels: ["first", "second", "third"].map((column) => ({ column })),
  };
  await importTable(api, mapping, ["id,question,answer,judge,first,second,third", ...rows].join("\n"));
  await page.goto(`/tasks/${task}/agreement`);
  await expect(page.getByText(/could stand in for a reviewer/)).toBeVisible();
  await page.getByRole("button", { name: "Rule for the majority" }).click();
  await expect(page.getByRole("dialog")).toContainText(/10 as pass and 10 as fail.*20.*40/);
  await expectAccessible(page);
  await page.getByLabel("Reason").fill("Two of three is enough");
  await page.getByRole("button", { name: "Settle 20 disputes" }).click();
  await expect(page.getByText("No dispute is open.")).toBeVisible();
  await expect(page.getByRole("row", { name: /^first Imported/ })).toContainText(/67% of 30.*100% of 10/);

  await page.goto(`/tasks/${task}/cases/2`);
  await page.getByRole("button", { name: "Challenge" }).click();
  await page.getByLabel("Reason").fill("The second rater has a point");
  await page.getByRole("dialog").getByRole("button", { name: "Challenge" }).click();
  await expect(page.getByText("An owner challenged its gold.")).toBeVisible();
  await expect(page.getByRole("button", { name: "Rule on this dispute" })).toBeVisible();
});

test("an owner voids an import after seeing its effect, and an auditor verifies that entry", async ({ person }) => {
  const [{ page, api }, auditor] = [await person(["owner"]), await person(["auditor"])];
  const path = await importedTask(api);
  await page.goto(`${path}/agreement`);
  await page.getByRole("button", { name: /Void the labels of first and second/ }).click();
  await expect(page.getByRole("table", { name: "The rates now and after" })).toContainText(/50%.*no data/);
  await expectAccessible(page);
  await page.getByLabel("Reason").fill("The columns were shifted");
  await page.getByRole("button", { name: "Void 10 labels" }).click();
  await expect(page.getByText("No random case has two labels yet")).toBeVisible();

  const { head } = await api.get("/ledger/verify");
  await auditor.page.goto(`/ledger?task=${path.split("/").at(-1)}`);
  await expect(auditor.page.getByRole("list", { name: "Entries" })).toContainText(/Voided 10 labels.*were shifted/);
  for (const [kept, outcome] of [
    [head, /nothing up to it has changed/],
    ["f".repeat(64), /does not verify/],
  ]) {
    await auditor.page.getByLabel("A head that you kept").fill(kept);
    await auditor.page.getByRole("button", { name: "Verify" }).click();
    await expect(auditor.page.getByText(outcome)).toBeVisible();
  }
  await expectAccessible(auditor.page);
});

test("an owner exports PAA records, and imports one whose verdict is another tool's word", async ({ person }) => {
  const { page, api } = await person(["owner"]);
  const path = await importedTask(api);
  await page.goto(`${path}/settings`);
  await page.getByRole("button", { name: "Export records" }).click();
  const item = page.getByRole("menuitem", { name: /^Evidence records/ });
  const [download] = await Promise.all([page.waitForEvent("download"), item.click()]);
  const ours = JSON.parse((await readFile(await download.path(), "utf8")).split("\n")[0]);
  const theirs = { ...ours, subject: { kind: "case", id: "new" }, verdict: { value: "revise", reason_codes: [] } };

  await page.getByRole("button", { name: "Import records" }).click();
  const file = { name: "evidence.json", mimeType: "application/json", buffer: Buffer.from(JSON.stringify(theirs)) };
  await page.getByLabel("Files").setInputFiles(file);
  await page.getByLabel("revise").selectOption("fail");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Import 1 record" }).click();
  await expect(page.getByText("Imported 1 record")).toBeVisible();
  expect((await api.get(`${path}/cases/new`)).verdicts).toMatchObject([{ verdict: "fail" }]);
});
