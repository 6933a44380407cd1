import { mkdir, writeFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { expect, expectAccessible, test, unique } from "./support";

test("a folder is one import, and a JSON file with two lists asks which", async ({ person }, info) => {
  const task = unique("folder");
  const folder = info.outputPath(task);
  await mkdir(`${folder}/more`, { recursive: true });
  const row = (n) => ({
    id: `r${n}`,
    question: `Question ${n}`,
    answer: `Answer ${n}`,
    llm_judge: n % 3 ? "pass" : "fail",
  });
  for (let n = 1; n < 330; n++) await writeFile(`${folder}/${n}.json`, JSON.stringify(row(n), null, 1));
  await writeFile(`${folder}/more/330.jsonl.gz`, gzipSync(JSON.stringify(row(330))));
  await writeFile(`${folder}/README.md`, "# Simulated");

  const { page, api } = await person(["owner"], { tasks: [task] });
  await page.goto("/import");
  await expect(page.getByText("None yet.")).toBeVisible();
  await page.getByLabel("File to import").setInputFiles({
    name: "splits.json",
    mimeType: "application/json",
    buffer: Buffer.from(JSON.stringify({ train: [row(1)], test: [row(2), row(3)] })),
  });
  await expect(page.getByText("several lists that could be its rows: train, test")).toBeVisible();
  await page.getByLabel("List of rows").fill("test");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("button", { name: "Import 2 rows" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Choose another file" }).click();

  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Choose a folder" }).click();
  await (await chooser).setFiles(folder);
  await page.getByRole("button", { name: "Import 330 rows" }).click();
  await expect
    .poll(async () => (await api.get(`/imports?task=${task}`)).imports)
    .toMatchObject([{ status: "done", cases: 330, verdicts: 330, file: { name: `${task}/` } }]);
});
