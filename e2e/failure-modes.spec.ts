import { completion, startModelServer } from "../test/model-server";
import { expect, expectAccessible, importTable, test, unique } from "./support";

const TAGS = ["wrong date", "wrong date", "bad dates", "rude", ""];
const row = (n: number) =>
  [
    ...[`c${n}`, `Question ${n}?`, `Answer ${n}`, n % 3 ? "billing" : "returns", `v${1 + (n % 4 > 1 ? 1 : 0)}`],
    `2026-05-${10 + (n % 7)}T10:00:00Z`,
    ...(n % 10 < 5 ? ["fail", n % 10 === 4 ? "Invents a refund" : "Not right", TAGS[n % 10]] : ["pass", "", ""]),
  ].join();
const FILE = ["id,question,answer,topic,model,at,label,why,tags", ...Array.from({ length: 60 }, (_, n) => row(n))];

test("with labels and no judge, an owner names the failure modes and makes a criterion of one", async ({
  person,
  admin,
}) => {
  const { page, api } = await person(["owner"]);
  const task = unique("modes");
  const columns = { id: "id", input: "question", output: "answer", class: "topic", worker: "model", occurredAt: "at" };
  const labels = [{ column: "label", reason: "why", tags: "tags" }];
  await importTable(api, { task, ...columns, labels, selection: "random" }, FILE.join("\n"));
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  const mode = (tag: string) => page.getByRole("table", { name: "Failure modes" }).getByRole("row", { name: tag });
  const toModes = () => page.getByRole("link", { name: "Failure modes" }).click();

  const proposed = [{ tag: "vague", description: "It says too little.", notes: [1, 2, 3] }];
  const mock = await startModelServer(() => completion({ modes: proposed }));
  await admin.post("/endpoints", { name: task, url: mock.url, models: [{ name: "m", inputUsd: 1, outputUsd: 1 }] });

  await page.goto(`/tasks/${task}`);
  await expect(page.getByText("People pass 50% of the work.")).toBeVisible();
  await page.getByRole("link", { name: "See how it fails" }).click();
  await expect(mode("wrong date")).toContainText("40%");
  await expectAccessible(page);

  await button("More for bad dates").click();
  await page.getByRole("menuitem", { name: "Rename or merge" }).click();
  await page.getByLabel("New name").fill("Wrong date");
  await expect(page.getByRole("dialog")).toContainText("6 cases will be tagged “wrong date” instead");
  await page.getByLabel("Reason").fill("They are one fault");
  await button("Merge").click();
  await expect(mode("wrong date")).toContainText("60%");

  await page.getByLabel("Search the notes").fill("refund");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "6 cases" })).toBeVisible();
  await page.getByLabel("Select all that are shown").check();
  await button("Tag 6").click();
  await page.getByLabel("Add", { exact: true }).fill("Invented policy");
  await button("Save tags").click();
  await expect(page.getByRole("list", { name: "Cases" }).getByText("invented policy")).toHaveCount(6);

  await page.getByRole("link", { name: "c4", exact: true }).click();
  await page.getByLabel("Note", { exact: true }).fill("<b>No such policy</b>");
  await page.getByRole("combobox", { name: "Failure modes" }).fill("rude");
  await button("Add").dblclick();
  await expect(page.getByRole("list", { name: "Notes" }).getByRole("listitem")).toHaveText([/<b>No such policy<\/b>/]);
  await button("Remove the tag rude").click();
  await expect(page.getByRole("list", { name: "Tags" }).getByRole("listitem")).toHaveText(["invented policy"]);

  await toModes();
  await mode("invented policy").getByRole("button", { name: "Make a criterion" }).click();
  await page.getByLabel("What must be true").fill("Every policy that it cites exists.");
  await button("Add criterion").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  expect((await api.get(`/tasks/${task}/rubrics`)).rubrics).toMatchObject([
    { criteria: [{ id: "invented_policy", text: "Every policy that it cites exists." }] },
  ]);

  await button("Propose from the notes").click();
  await page.getByRole("combobox", { name: "Model" }).selectOption({ label: `m at ${task}` });
  await button("Propose").click();
  await page.getByText("Untick any that do not fit").click();
  await page.getByRole("dialog").getByRole("checkbox").first().uncheck();
  await button("Accept").click();
  await expect(button("Tagged 2 cases")).toBeVisible();
  await button("Done").click();
  await mock.close();
  await expect(mode("vague")).toBeVisible();

  await button("More for rude").click();
  await page.getByRole("menuitem", { name: "Make a property" }).click();
  await button("Add property").click();
  await expect(page.getByRole("combobox", { name: "Property" })).toContainText("no_rude");

  await mode("wrong date").getByRole("link", { name: "18", exact: true }).click();
  await expect(page.getByRole("heading", { name: "18 cases" })).toBeVisible();
});
