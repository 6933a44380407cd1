import { describe, expect, test } from "vitest";
import { verifyBundle } from "@/lib/rules/ledger/verify-bundle";
import { aCase, judge, judgeKey, newTask, putLabels, queuedCases } from "@/test/builders";
import { testConsole } from "@/test/console";
import { forge } from "@/test/forge";
import { bundleLines, exact, EXACT, governedTask, person } from "@/test/governance";
import { importFile, tryImport } from "@/test/imports";
import {
  codeOf,
  expectVerified,
  figuresOf,
  fileOf,
  range,
  reason,
  rowCounts,
  sameCase,
  taskTables,
  truthOf,
} from "@/test/mending";
import { runQueuedJobs } from "@/test/run-queued-jobs";
import { loadDependents } from "./dependent-rows";

const app = testConsole();

test("every table is removed with its task, or is listed as no task's", async () => {
  const dependents = await loadDependents(app.db);
  const reached = new Set(["tasks"]);
  for (const table of reached) for (const { child } of dependents.get(table) ?? []) reached.add(child);
  // A table that fails this needs a column that dependent-rows.ts knows, a foreign key, or a place in NOT_A_TASKS (test/mending.ts).
  expect((await taskTables(app)).filter((name) => !reached.has(name))).toEqual([]);
});

describe("a task", () => {
  test("archived, is in no list or queue, takes no writes and holds at its gate, until it is brought back", async () => {
    const task = await governedTask(app);
    const { owner, path, name } = task;
    await task.earnHotl();
    await owner.post(`${path}/cases`, { cases: range(0, 4).map((n) => sameCase(n, { a: "pass" })) });
    await owner.post(`${path}/samples`, { properties: ["quality"], size: 4 });
    const { assignment } = await owner.post("/review/next", { task: name });
    const { body: motion } = await task.propose({ kind: "policy", policy: { minTpr: 0.7 } });
    const shown = async () => {
      const pages = await Promise.all(["/tasks", "/home", "/overview", "/review/queues"].map((it) => owner.get(it)));
      return [...pages, await task.governor.get("/inbox")].map((it) => JSON.stringify(it).includes(`"${name}"`));
    };
    expect(await shown()).not.toContain(false);

    await owner.post(`${path}/archive`, { reason });
    expect(await shown()).not.toContain(true);
    expect((await owner.get("/archived-tasks")).tasks).toMatchObject([{ task: name }]);
    expect(await task.gate("0")).toBe("hold archived");
    const [mapping, content] = fileOf(name, [9]);
    const writes = [
      await owner.try.post(`${path}/cases`, { cases: [aCase("late")] }),
      await owner.try.post(`${path}/samples`, { properties: ["quality"], size: 1 }),
      await owner.try.post("/tasks", { ...task.declaration, version: 9 }),
      await owner.try.post(`/review/${assignment}/label`, { labels: [{ property: "quality", verdict: "pass" }] }),
      await task.vote(motion),
    ];
    expect(writes.map(codeOf)).toEqual(writes.map(() => "409 task_archived"));
    await expect(tryImport(app, owner, mapping, content)).rejects.toThrow(/task_archived/);
    expect((await owner.try.post("/review/next", { task: name })).body?.assignment).toBeUndefined();
    expect(codeOf(await owner.try.post(`${path}/deletion`, { reason }))).toBe("409 task_in_use");

    await owner.delete(`${path}/archive`, { reason });
    expect(await shown()).not.toContain(false);
    expect((await task.ask("0")).decision).toBe("allow");
    await expectVerified(owner);
  });

  test("deleted, leaves no row, and its name starts afresh", async () => {
    const task = await governedTask(app);
    const { owner, path, declaration } = task;
    await owner.post(`${path}/deletion`, { reason });
    const before = await rowCounts(app);
    await owner.post("/tasks", declaration);
    await task.label({ passes: 5, fails: 5 });
    await owner.patch(`${path}/policy`, { minTpr: 0.6 });
    await owner.post(`${path}/rubrics`, { ref: "quality_rubric", criteria: [{ id: "true", text: "It is true" }] });
    await owner.post(`${path}/budgets`, { properties: ["quality"], size: 5 });
    await task.monitor();
    await owner.post(`${path}/deletion`, { reason });
    await runQueuedJobs(app.db, app.now);
    expect(await rowCounts(app)).toEqual(before);

    await owner.post("/tasks", { ...declaration, description: "Another task" });
    await task.label({ passes: 80, fails: 60 });
    const { influences } = (await owner.get(`/motions/${(await task.trust()).id}`)).evidence;
    expect(influences).toMatchObject({ policyChanges: [], mendings: [] });
    expect(codeOf(await owner.try.post(`${path}/deletion`, { reason }))).toBe("409 task_in_use");
    await expectVerified(owner);
  });

  test("the hidden demo's inbox items are hidden with it", async () => {
    const task = await governedTask(app);
    await task.propose({ kind: "policy", policy: { minTpr: 0.7 } });
    await app.db.orm.task.update({ where: { name: task.name }, data: { simulated: true } });
    expect(await task.governor.get("/inbox")).toMatchObject({ unread: 1 });
    await task.owner.delete("/demo");
    expect(await task.governor.get("/inbox")).toMatchObject({ items: [], unread: 0 });
  });
});

describe("retiring", () => {
  const retire = ({ owner, path }, evaluator, successor?) =>
    owner.try.post(`${path}/retirements`, { evaluator, successor, reason });

  test("an advisory judge leaves the dashboards and its alerts close, with no motion; a blocking one cannot", async () => {
    const task = await governedTask(app, { judges: ["a", "b"] });
    await task.label({ passes: 80, fails: 60, verdicts: () => ({ b: "pass" }) });
    await task.trust();
    await task.monitor();
    const alertsOnB = () => app.db.orm.alert.count({ where: { evaluator: judgeKey("b"), closedAt: null } });
    const verdicts = await app.db.orm.verdict.count();
    expect(await alertsOnB()).toBeGreaterThan(0);
    expect(codeOf(await retire(task, judgeKey()))).toBe("409 cannot_retire");
    expect(codeOf(await retire(task, judgeKey("b")))).toBe("200 ok");
    expect((await task.owner.get("/inbox")).items[0]).toMatchObject({
      title: expect.stringMatching(/^Closed: Quality judge b/),
      message: expect.stringContaining("retired"),
    });
    await task.monitor();
    expect([await alertsOnB(), await app.db.orm.verdict.count()]).toEqual([0, verdicts]);
    expect((await task.owner.get(`${task.path}/calibration`)).evaluators.map(({ key }) => key)).toEqual([judgeKey()]);
    await expectVerified(task.owner);

    const forged = forge(await bundleLines(task.owner), (first) => {
      first("evaluator.retired").event.declaration.deployment = "shadow";
    });
    expect((await verifyBundle(forged)).faults[0].message).toMatch(/cannot be read as an act that could follow/);
  });

  test("a blocking exact check hands its authority and placement to its next version, by motion once governed", async () => {
    const version = (it) => ({ ...exact, version: it, authority: "advisory" });
    const overrides = [
      { selector: { property: "schema", technique: "deterministic", version: "x" }, placement: "async" },
    ];
    const position_policy = { hitl: "blocking", hotl: { default: "blocking", overrides } };
    const task = await governedTask(app, {
      evaluators: [person, judge(), exact, version("y"), version("z")],
      position_policy,
    });
    const [y, z] = ["schema:deterministic:y", "schema:deterministic:z"];
    expect(codeOf(await retire(task, EXACT))).toBe("409 cannot_retire");
    await retire(task, EXACT, y);
    await task.label({ passes: 80, fails: 60 });
    await task.trust();
    expect(codeOf(await retire(task, y, z))).toBe("409 motion_required");
    await task.pass({ kind: "mend", act: { kind: "retire", evaluator: y, successor: z } });
    expect(await task.authorities()).toEqual({ 1: "blocking", a: "blocking", z: "blocking" });
    expect((await task.read()).declaration.position_policy.hotl.overrides).toMatchObject([
      { selector: { version: "z" } },
    ]);
    await expectVerified(task.owner);
  });
});

test("merged classes show as if they had been sent as one, and the old name can still be sent", async () => {
  const owner = await app.person(["owner", "reviewer"]);
  const [merged, one] = [await newTask(owner), await newTask(owner)];
  const [mapping, content, file] = fileOf(merged.name, range(0, 40));
  await importFile(app, owner, mapping, content, file);
  await importFile(app, owner, { ...mapping, task: one.name }, content.replaceAll('"odd"', '"even"'), file);
  for (const { name } of [merged, one]) await putLabels(app, owner, name, { 1: "fail", 2: "pass", 3: "pass" });
  await figuresOf(owner, merged.name);
  const merge = (from) => owner.try.post(`${merged.path}/class-merges`, { from, into: "even", reason });
  expect(codeOf(await merge("od"))).toBe("409 unknown_class");
  await merge("odd");
  expect(await importFile(app, owner, mapping, content, file)).toMatchObject({ cases: 0 });
  await owner.post(`${merged.path}/cases`, { cases: [sameCase(41, { a: "pass" })] });
  await owner.post(`${one.path}/cases`, { cases: [{ ...sameCase(41, { a: "pass" }), class: "even" }] });
  expect(await figuresOf(owner, merged.name)).toEqual(await figuresOf(owner, one.name));
  const disagreements = await app.db.query`SELECT d.class, overlapped, differed FROM disagreements d
    JOIN tasks t ON t.id = task_id WHERE t.name = ${merged.name}`;
  expect(disagreements).toEqual([{ class: "even", overlapped: 3, differed: 2 }]);
  await expectVerified(owner);
});

test("a draw is taken back until someone labels from it", async () => {
  const owner = await app.person(["owner", "reviewer"]);
  const { name, path } = await newTask(owner);
  await owner.post(`${path}/cases`, { cases: range(0, 50).map((n) => sameCase(n, { a: truthOf(n) })) });
  const draw = (more) => owner.post(`${path}/samples`, { properties: ["quality"], size: 10, ...more });
  const takeBack = ({ id }) => owner.try.post(`${path}/samples/${id}/take-back`, { reason });
  const state = async () => [await figuresOf(owner, name), await queuedCases(app, name)];
  const undrawn = await state();
  await takeBack(await draw());
  expect(await state()).toEqual(undrawn);

  const first = await draw();
  await putLabels(app, owner, name, { [(await queuedCases(app, name))[0]]: "pass" });
  const before = await state();
  expect(codeOf(await takeBack(await draw({ by: [judgeKey()], size: 30 })))).toBe("200 ok");
  expect(await state()).toEqual(before);
  expect(codeOf(await takeBack(first))).toBe("409 already_labelled");
  await expectVerified(owner);
});
