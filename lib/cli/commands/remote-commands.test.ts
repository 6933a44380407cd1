import { once } from "node:events";
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { aCase, judgeKey, newTask } from "@/test/builders";
import { testConsole } from "@/test/console";
import { governedTask } from "@/test/governance";
import { csv, promptfoo, TABLE_MAPPING } from "@/test/import-samples";
import { listen } from "@/test/listen";
import { runCli } from "@/test/server";

const app = testConsole();
const address = listen(app);
let owner, folder, keys;
beforeAll(async () => {
  [owner, folder] = [await app.person("owner"), await mkdtemp(join(tmpdir(), "touchstone-cli-"))];
  keys = { import: (await app.key("import")).secret, pipeline: (await app.key("pipeline")).secret };
});
afterAll(() => rm(folder, { recursive: true }));

const touchstone = (...args) =>
  runCli(args, { TOUCHSTONE_URL: address.url, TOUCHSTONE_API_KEY: keys[args[0]] ?? keys.pipeline });
const saved = (name, content) => writeFile(join(folder, name), content).then(() => join(folder, name));
const ends = (code, words, stream = "stdout") => ({ code, [stream]: expect.stringContaining(words) });

describe("import", () => {
  test("a mapping, with settings ahead of it; then the same again, which changes nothing", async () => {
    const mapping = await saved("mapping.json", `\uFEFF${JSON.stringify({ ...TABLE_MAPPING, task: "other" })}`);
    const args = ["import", await saved("rows.csv", csv()), "--mapping", mapping, "--task", "mapped"];
    expect(await touchstone(...args)).toEqual({
      code: 0,
      stdout: expect.stringMatching(
        `^Read 3 rows, and imported 3 cases, 6 verdicts and 2 labels into mapped.\nTo take it back: touchstone undo [\\w-]{36}\n${address.url}/tasks/mapped\n$`,
      ),
      stderr: "",
    });
    const again = JSON.parse((await touchstone(...args, "--json")).stdout);
    expect(again).toMatchObject({ status: "done", cases: 0, unchanged: { cases: 3, verdicts: 6, labels: 2 } });
  });

  test("a guess is printed and stores nothing, until it is agreed to", async () => {
    const args = ["import", "examples/replies.csv", "--task", "guessed"];
    const guessed = await touchstone(...args);
    expect(guessed).toMatchObject(ends(3, "Labels need --selection", "stderr"));
    expect(JSON.parse(guessed.stdout)).toMatchObject({ id: "ticket", output: "answer", labels: [{ column: "human" }] });
    expect((await owner.try.get("/tasks/guessed")).status).toBe(404);
    expect(await touchstone(...args, "--yes", "--selection", "random")).toMatchObject(ends(0, "and 8 labels"));
  });

  test("--yes answers no question: a judge's label is not taken for a person's", async () => {
    const rows = ["input,output,label,score", "q1,a1,correct,1", "q2,a2,incorrect,0", "q3,a3,correct,1"];
    const args = ["import", await saved("whose.csv", rows.join("\n")), "--task", "whose", "--selection", "random"];
    expect(await touchstone(...args, "--yes")).toMatchObject(ends(3, "Nothing was stored. The guess leaves", "stderr"));
    expect((await owner.try.get("/tasks/whose")).status).toBe(404);
  });

  test("another tool's file needs only a task", async () => {
    const result = await touchstone("import", await saved("results.json", promptfoo()), "--task", "tool");
    expect(result).toMatchObject(ends(0, "imported 3 cases and 5 verdicts"));
  });

  test("a folder and a file are one import, which one faulty file stops", async () => {
    await mkdir(join(folder, "runs/late"), { recursive: true });
    const mapping = await saved("runs.json", JSON.stringify({ task: "runs", input: "q", output: "a", worker: "file" }));
    await Promise.all([
      saved("runs/a.csv", "q,a\n1,x"),
      saved("runs/notes.md", "#"),
      saved("runs/late/b.csv", "q,a\n2"),
    ]);
    const args = ["import", join(folder, "runs"), await saved("c.jsonl", '{"q": "3", "a": "z"}'), "-m", mapping];
    expect((await touchstone(...args)).stdout).toMatch(
      /Nothing was stored.\n +row 2: runs\/late\/b.csv: This row has 1 cell/,
    );
    await saved("runs/late/b.csv", "q,a\n2,y");
    expect(await touchstone(...args)).toMatchObject(ends(0, "imported 3 cases"));
    const { cases } = await owner.get("/tasks/runs/cases");
    expect(cases.map(({ worker }) => worker).sort()).toEqual(["c.jsonl", "runs/a.csv", "runs/late/b.csv"]);
  });

  test("a faulty file is named by row and column, and its text cannot drive the terminal", async () => {
    const file = await saved("faulty.csv", csv().replace("fail", "\u009B2Jmaybe"));
    const mapping = await saved("faulty.json", JSON.stringify({ ...TABLE_MAPPING, task: "faulty" }));
    const result = await touchstone("import", file, "-m", mapping);
    expect(result).toMatchObject(ends(2, 'row 3, column judge: "\\u009b2Jmaybe" is not a verdict'));
  });

  test.each([
    ["a stray comma", '{\n  "task": "a",\n}', "on line 3"],
    ["another encoding", Buffer.from('{"task": "a", "input": "Résumé"}', "latin1"), "is not UTF-8"],
    ["a misspelt field", '{"task": "a", "inptu": "q"}', "inptu"],
  ])("a mapping with %s is refused", async (_, content, words) => {
    const result = await touchstone("import", "examples/replies.csv", "-m", await saved("bad.json", content));
    expect(result).toMatchObject(ends(1, words, "stderr"));
  });
});

describe("export", () => {
  test("takes filters, and its format from the file's name", async () => {
    const { name, path } = await newTask(owner);
    await owner.post(`${path}/cases`, { cases: [aCase("007", { a: "fail" }), aCase("008", { a: "pass" })] });
    const piped = await touchstone("export", name, "--json", "--evaluator", judgeKey(), "--verdict", "fail");
    expect(JSON.parse(piped.stdout)).toMatchObject({ id: "007", [judgeKey()]: "fail" });
    const file = join(folder, "cases.XLSX");
    const { stdout } = await touchstone("export", name, "-o", file, "--json");
    const bytes = await readFile(file);
    expect([JSON.parse(stdout), `${bytes.subarray(0, 2)}`]).toEqual([
      { file, format: "xlsx", bytes: bytes.length },
      "PK",
    ]);
  });

  test("a download that breaks off leaves the earlier file", async () => {
    const proxy = createServer((_, response) => response.write("id,input\n", () => response.destroy()));
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => proxy.close());
    const file = await saved("kept.csv", "earlier");
    const result = await touchstone("export", "any", "-o", file, "--url", `http://127.0.0.1:${proxy.address().port}`);
    expect(result).toMatchObject(ends(1, "broke off", "stderr"));
    expect(await readFile(file, "utf8")).toBe("earlier");
    expect((await readdir(folder)).filter((it) => it.endsWith(".part"))).toEqual([]);
  });
});

describe("on a task at hotl", () => {
  let task;
  beforeAll(async () => {
    task = await governedTask(app, { judges: ["a", "lenient", "new"] });
    await task.owner.patch(`${task.path}/policy`, { minPassRate: 0.5 });
    await task.label({ passes: 120, fails: 40, verdicts: () => ({ lenient: "pass", new: null }) });
    await task.trust();
    await task.pass({ kind: "autonomy", to: "hotl" });
    const cases = [aCase("good", { a: "pass" }), aCase("bad", { a: "fail" }), aCase("unjudged")];
    await task.owner.post(`${task.path}/cases`, { cases });
  });

  test("calibration gives each rate with its interval", async () => {
    const { code, stdout } = await touchstone("calibration", task.name);
    expect(code).toBe(0);
    expect(stdout).toMatch(/llm_judge:a +meets +100% \(91 to 100\) +100% \(97 to 100\) +160 /);
    expect(stdout).toMatch(/llm_judge:new +uncalibrated +no data +no data +0 /);
  });

  test.each([
    ["a", "meets", 0],
    ["lenient", "below", 2],
    ["new", "uncalibrated", 3],
  ])("calibration --check of %s, which is %s, exits with %i", async (version, status, code) => {
    const result = await touchstone("calibration", task.name, "--evaluator", judgeKey(version), "--check", "--json");
    expect([result.code, JSON.parse(result.stdout).evaluators]).toMatchObject([code, [{ status }]]);
  });

  test.each([
    ["good", "Allow", 0],
    ["bad", "Block", 2],
    ["unjudged", "Hold", 3],
  ])("gate on the %s case says %s, and exits with %i", async (id, word, code) => {
    expect(await touchstone("gate", task.name, id, "--wait", "1")).toMatchObject(ends(code, word));
  });
});

test("in shadow the gate stops nothing", async () => {
  const { name, path } = await newTask(owner, { deployment: "shadow" });
  await owner.post(`${path}/cases`, { cases: [aCase("one")] });
  expect(await touchstone("gate", name, "one")).toMatchObject(ends(0, "Hold (in shadow, so not enforced)"));
});

test("with no answer the exit code is 1, and --json still prints JSON", async () => {
  const missing = await touchstone("gate", "nowhere", "one", "--json");
  expect([missing.code, JSON.parse(missing.stdout).error.code]).toEqual([1, "not_found"]);
  const keyless = await runCli(["calibration", "any"], { TOUCHSTONE_URL: address.url });
  expect(keyless).toMatchObject(ends(1, "Set TOUCHSTONE_API_KEY", "stderr"));
  expect(await touchstone("gate", "--help")).toMatchObject(ends(0, "2  block\n  3  hold"));
});
