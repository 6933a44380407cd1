import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { SaxesParser } from "saxes";
import { afterAll, beforeAll, expect, test } from "vitest";
import { advisoryEvaluator } from "@/lib/rules/declarations";
import { newTask } from "@/test/builders";
import { testConsole } from "@/test/console";
import { listen } from "@/test/listen";
import { runCli } from "@/test/server";

const app = testConsole();
const address = listen(app);
const CHECK = "works:deterministic:1";
const ODD = `<a href="x">]]>&\x1B[2J`;
const RUNS = {
  good: { refund: "pp", [ODD]: "pf" },
  bad: { refund: "pf", [ODD]: "pp" },
  short: { refund: "p", [ODD]: "pp" },
};
let task, key, folder;

beforeAll(async () => {
  const owner = await app.person("owner");
  [task, key, folder] = [await newTask(owner), await app.key("pipeline"), await mkdtemp(path.join(tmpdir(), "junit-"))];
  await owner.post(
    `${task.path}/evaluators`,
    advisoryEvaluator({ property: "works", technique: "deterministic", version: "1" }),
  );
  const scenarios = [
    { id: "refund", trials: 2, irreversible: true },
    { id: ODD, trials: 2 },
  ];
  await owner.post(`${task.path}/suites`, { name: "main", evaluators: [CHECK], floor: 0.7, scenarios });
  const cases = Object.entries(RUNS).flatMap(([worker, run]) =>
    Object.entries(run).flatMap(([scenario, letters], at) =>
      [...letters].map((letter, trial) => ({
        ...{ id: `${worker}-${at}-${trial}`, input: scenario, output: trial, worker, scenario, trial },
        verdicts: [{ evaluator: CHECK, verdict: letter === "p" ? "pass" : "fail" }],
      })),
    ),
  );
  await owner.post(`${task.path}/cases`, { cases });
});
afterAll(() => rm(folder, { recursive: true }));

const release = (...args) =>
  runCli(["release", task.name, ...args], { TOUCHSTONE_URL: address.url, TOUCHSTONE_API_KEY: key.secret });

/** Each test case that did not pass. The parser throws on XML that is not well formed. */
async function notPassed(file) {
  const found = [];
  const parser = new SaxesParser();
  let current;
  parser.on("opentag", ({ name, attributes }) => {
    if (name === "testcase") current = attributes.name;
    if (["failure", "error", "skipped"].includes(name)) found.push(`${name} ${current}`);
  });
  parser.write(await readFile(file, "utf8")).close();
  return found;
}

test.each([
  ["good", 0, "good passes the suite “main”", [`skipped ${ODD.replace("\x1B", "")}`]],
  ["bad", 1, "Against good: fixed 1, broke 1.", ["failure irreversible scenarios", "failure refund"]],
  ["short", 2, "1 trial not sent", ["error trials", `error ${CHECK}`, "error irreversible scenarios", "error refund"]],
])("the worker %s exits %i, and its JUnit file agrees", { timeout: 120_000 }, async (worker, code, words, tests) => {
  const file = path.join(folder, worker, "release.xml");
  const result = await release("main", "--worker", worker, "--junit", file);
  expect(result).toMatchObject({ code, stdout: expect.stringContaining(words) });
  expect(result.stdout).toContain("A green leaves open any situation that has no scenario.");
  expect(result.stdout).not.toContain("\x1B");
  expect(await notPassed(file)).toEqual(tests);
});

test("--json gives the API's report", { timeout: 120_000 }, async () => {
  const { code, stdout } = await release("main", "--worker", "bad", "--against", "short", "--json");
  expect([code, JSON.parse(stdout)]).toEqual([
    1,
    await key.get(`${task.path}/suites/main/result?worker=bad&against=short`),
  ]);
});

test("--wait stays for a verdict that is still to come", { timeout: 120_000 }, async () => {
  const trial = { id: "late", input: "refund", output: "late", worker: "slow", scenario: "refund" };
  await key.post(`${task.path}/cases`, { cases: [trial] });
  // The key is first used when the command has asked once.
  const waiter = await app.key("read");
  const exited = runCli(["release", task.name, "main", "--worker", "slow", "--wait", "100"], {
    TOUCHSTONE_URL: address.url,
    TOUCHSTONE_API_KEY: waiter.secret,
  });
  await expect
    .poll(async () => (await app.db.orm.apiKey.findUnique({ where: { id: waiter.id } })).lastUsedAt, {
      timeout: 100_000,
    })
    .not.toBeNull();
  await key.post(`${task.path}/verdicts`, { verdicts: [{ case: "late", evaluator: CHECK, verdict: "fail" }] });
  expect((await exited).code).toBe(1);
});

test.each([
  [["nope", "--worker", "good"], "has no suite"],
  [["main"], "--worker"],
])("with no answer it exits 2, which is neither a pass nor a fail: %j", { timeout: 120_000 }, async (args, words) => {
  expect(await release(...args)).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(words) });
});
