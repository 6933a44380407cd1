import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";
import { starterDeclaration } from "../lib/rules/declarations";
import { logs, result } from "../test/otlp";
import { expect, expectAccessible, test, unique } from "./support";

test("an empty task's snippets run as shown, and its page tells of arrivals and refusals", async ({
  person,
  admin,
}) => {
  const task = unique("empty");
  const { page, api } = await person(["owner"], { tasks: [task] });
  await api.post("/tasks", starterDeclaration(task, "quality"));
  const { key } = await admin.post("/keys", { name: "Snippets", kind: "pipeline", tasks: [task] });
  await api.post(`/tasks/${task}/otlp/v1/logs`, logs([result(1, { score: 1 }), result(2, { label: "pass" })]));
  await page.goto(`/tasks/${task}`);
  await expect(page.getByText("has only a score. Set touchstone.pass_at")).toBeVisible();
  await expect(page.getByText("Waiting for a case: 1 evaluation.")).toBeVisible();
  await expectAccessible(page);

  async function snippet(way) {
    await page.getByRole("radio", { name: way }).check();
    return page.getByRole("group", { name: "Snippet" }).innerText();
  }
  const [python, typescript, curl] = [await snippet("Python"), await snippet("TypeScript"), await snippet("curl")];
  const settings = { PYTHONPATH: path.resolve("clients/python/src"), PYTHONDONTWRITEBYTECODE: "1" };
  const run = (program, ...args) =>
    promisify(execFile)(program, args, { env: { ...process.env, ...settings, TOUCHSTONE_API_KEY: key } });

  expect((await run("sh", "-c", curl)).stdout).toContain('"created":1');
  await expect(page.getByText("The first case has arrived")).toBeVisible();
  await expect(page.getByRole("group", { name: "Snippet" })).toBeHidden();

  // With its comment taken off, each also sends a verdict of the task's judge.
  await run("python3", "-c", python.replace('# "verdicts"', '"verdicts"').replace("example-1", "python"));
  const asJavaScript = typescript
    .replace("KEY!", "KEY")
    .replace("// verdicts", "verdicts")
    .replace("example-1", "node");
  await run(process.execPath, "--input-type=module", "-e", asJavaScript);
  for (const id of ["python", "node"]) {
    expect((await api.get(`/tasks/${task}/cases/${id}`)).verdicts).toMatchObject([{ verdict: "pass" }]);
  }
});
