import { beforeAll, expect, test } from "vitest";
import { stringify } from "yaml";
import { starterDeclaration } from "@/lib/rules/declarations";
import { judge, judgeKey, newTask } from "@/test/builders";
import { testConsole } from "@/test/console";

const app = testConsole();
let owner;
beforeAll(async () => void (owner = await app.person("owner")));

const YAML = { "content-type": "application/yaml" };

test("a declaration in YAML makes a task, and a dry run makes none", async () => {
  const yaml = stringify(starterDeclaration("from_yaml", "quality", [judge()]));
  expect(await owner.post("/tasks?dryRun=true", yaml, YAML)).toMatchObject({
    task: "from_yaml",
    version: 1,
    status: "active",
  });
  expect((await owner.try.get("/tasks/from_yaml")).status).toBe(404);
  await owner.post("/tasks", yaml, YAML);
  expect(await owner.get("/tasks/from_yaml")).toMatchObject({
    position: "hitl",
    caseCount: 0,
    policy: { minTpr: 0.8, minLabels: 30 },
    evaluators: [{ key: "quality:human:1" }, { key: judgeKey(), suspended: false, ...judge() }],
  });
});

test("an invalid declaration names each fault with its path", async () => {
  const declaration = starterDeclaration("Bad-Name", "quality", [{ ...judge(), authority: "veto" }]);
  const { status, error } = await owner.try.post("/tasks", { ...declaration, description: undefined });
  expect([status, error.details.map(({ path }) => path)]).toEqual([
    422,
    ["/task", "/description", "/evaluators/1/authority"],
  ]);
  expect((await owner.try.post("/tasks", "task: [unclosed", YAML)).error.message).toMatch(/line \d+/);
});

test("a version never changes, and a key keeps its identity", async () => {
  const { declaration } = await newTask(owner);
  const send = (changes) => owner.try.post("/tasks", { ...declaration, ...changes });
  expect((await send({})).status).toBe(200);
  expect((await send({ description: "Other" })).error.code).toBe("version_exists");
  const moved = await send({ version: 2, evaluators: [declaration.evaluators[0], { ...judge(), target: "process" }] });
  expect(moved.error.details).toMatchObject([{ code: "evaluator.identity_changed", path: "/evaluators/1" }]);
  expect((await send({ version: 2, description: "Other" })).body).toMatchObject({ version: 2, status: "active" });
});

test.each([
  ["a blocking grader", (it) => ({ evaluators: [it.evaluators[0], { ...judge(), authority: "blocking" }] })],
  ["automatic promotion", (it) => ({ promotion: { ...it.promotion, execution: "automatic" } })],
  ["a start past hitl", () => ({ initial_position: "hotl" })],
])("a declaration with %s waits, and leaves the one in force", async (_, changes) => {
  const { path, declaration } = await newTask(owner);
  expect((await owner.post("/tasks", { ...declaration, version: 2, ...changes(declaration) })).status).toBe("pending");
  expect(await owner.get(path)).toMatchObject({ version: 1, latestVersion: 2, position: "hitl", declaration });
});

test("a policy is checked field by field, and a quorum needs its governors", async () => {
  const { path } = await newTask(owner);
  expect(await owner.patch(`${path}/policy`, { minTnr: 0.75 })).toMatchObject({ minTpr: 0.8, minTnr: 0.75 });
  for (const change of [{ minTpr: 0.3 }, { minTpr: "0.9" }, { bar: 1 }, { quorum: 2 }]) {
    expect((await owner.try.patch(`${path}/policy`, change)).status).toBe(422);
  }
});

test.each([
  [400, "{", {}],
  [403, "{}", { origin: "https://elsewhere.example" }],
  [413, "{}", { "content-length": String(33 * 1024 * 1024) }],
  [422, "null", {}],
])("a request that cannot be read answers %i in the error envelope", async (status, body, headers) => {
  const { path } = await newTask(owner);
  expect(await owner.try.post(`${path}/cases`, body, headers)).toMatchObject({
    status,
    error: { code: expect.any(String) },
  });
});
