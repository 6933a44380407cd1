import { expect, expectAccessible, importTable, test, unique } from "./support";
import { figureLinks, wrongFigures } from "./support/figures";

const COLUMNS = { id: "id", input: "input", output: "output" };
const GOLD = { labels: [{ column: "human" }], selection: "random" };
const table = (header, rows) => [header, ...rows].map((row) => row.join(",")).join("\n");

test("twelve judges fit on one screen, ranked, with the leader's lead tested", async ({ person }) => {
  const task = unique("twelve");
  const { page, api } = await person(["owner"], { tasks: [task] });
  // Of the 200 failures, judge n misses 2 + 6n. They are declared worst first.
  const judges = Array.from({ length: 12 }, (_, n) => 11 - n);
  const rows = Array.from({ length: 400 }, (_, at) => {
    const gold = at < 200 ? "fail" : "pass";
    const said = judges.map((n) => (at < 2 + 6 * n ? "pass" : at >= 392 ? "fail" : gold));
    return [`c${at}`, `question ${at}`, `answer ${at}`, gold, ...said];
  });
  const verdicts = judges.map((n) => ({ column: `j${n}`, technique: "llm_judge", version: `prompt-${n}` }));
  const header = ["id", "input", "output", "human", ...verdicts.map(({ column }) => column)];
  await importTable(api, { task, ...COLUMNS, verdicts, ...GOLD }, table(header, rows));

  await page.setViewportSize({ width: 1440, height: 900 });
  await page.goto(`/tasks/${task}`);
  const ranking = page.getByRole("region", { name: "Ranking" });
  await expect(ranking.getByRole("heading")).toHaveText(
    /^Quality judge prompt-0 leads, and is one of \d that meet the bar\.$/,
  );
  await expect(ranking).toContainText("could be luck");
  const lines = ranking.getByRole("row");
  await expect(lines).toHaveCount(13);
  await expect(lines.nth(2)).toContainText(/prompt-1.*Could be as good/);
  await expect(lines.last()).toContainText(/prompt-11.*Below the bar.*Behind/);
  await expect(ranking).toBeInViewport({ ratio: 1 });
  await expectAccessible(page);

  await lines.last().getByRole("link", { name: "Behind" }).click();
  await expect(page.getByText("prompt-0 is better at catching failures, by 33.0 points")).toBeVisible();
});

test("a new prompt is compared with the old one, and each figure opens its cases", async ({ person }) => {
  const task = unique("prompts");
  const { page, api } = await person(["owner"], { tasks: [task] });
  const rows = Array.from({ length: 100 }, (_, at) => [
    [`a${at}`, `question ${at}`, `answer ${at}`, "v1", at < 30 ? "fail" : "pass"],
    [`b${at}`, `question ${at}`, `reply ${at}`, "v2", at < 10 || at > 97 ? "fail" : "pass"],
  ]).flat();
  const header = ["id", "input", "output", "worker", "human"];
  await importTable(api, { task, ...COLUMNS, worker: "worker", ...GOLD }, table(header, rows));

  await page.goto(`/tasks/${task}/workers`);
  const comparison = page.getByRole("region", { name: "Comparison" });
  await expect(comparison).toContainText("v2 is better than v1. On the same inputs it passes 88% against 70%");
  const links = await figureLinks(page);
  expect(links.length).toBeGreaterThan(10);
  expect(await wrongFigures(api, links)).toEqual([]);
  await expectAccessible(page);
  await comparison.getByLabel("Worker").selectOption("v1");
  await expect(comparison).toContainText("v1 is worse than v2.");
  await comparison.getByRole("link", { name: "20", exact: true }).click();
  await expect(page.getByRole("heading", { name: "20 cases" })).toBeVisible();

  const picked = [1, 2, 3].map((at) => [`p${at}`, `odd question ${at}`, "odd answer", "v2", "fail"]);
  await importTable(
    api,
    { task, ...COLUMNS, worker: "worker", ...GOLD, selection: "handpicked" },
    table(header, picked),
  );
  await page.goto(`/tasks/${task}`);
  await expect(page.getByText("3 labelled cases were hand-picked, and count toward no rate")).toBeVisible();
  await page.getByRole("link", { name: "3 labelled cases" }).click();
  await expect(page.getByRole("heading", { name: "3 cases" })).toBeVisible();

  const early = Array.from({ length: 100 }, (_, at) => [
    `e${at}`,
    `question ${at}`,
    `draft ${at}`,
    at < 50 ? "fail" : "pass",
  ]);
  await importTable(api, { task, ...COLUMNS, ...GOLD }, table(["id", "input", "output", "human"], early));
  await page.goto(`/tasks/${task}/workers?a=v2&b=v1`);
  await comparison.getByLabel("Against").selectOption({ label: "No worker named" });
  await expect(comparison).toContainText(
    "v2 is better than the unnamed worker. On the same inputs it passes 88% against 50%",
  );
});
