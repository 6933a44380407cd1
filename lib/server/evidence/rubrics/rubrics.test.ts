import { beforeAll, describe, expect, test } from "vitest";
import { aCase, judgeKey, newTask, putLabels } from "@/test/builders";
import { testConsole } from "@/test/console";

const app = testConsole();
let owner;
beforeAll(async () => void (owner = await app.person(["owner", "reviewer"])));

const rubric = {
  ref: "quality_rubric",
  criteria: [
    { id: "tests", text: "The tests pass.", required: true },
    { id: "scope", text: "Nothing else changed.", required: true },
    { id: "tone", text: "It reads well.", required: false },
  ],
};
const evidence = {
  items: [
    { ref: "log", content: "12 passed" },
    { ref: "diff", content: "+1 -1" },
  ],
};
const claim = (criterionId, result, ...evidenceRefs) => ({ criterionId, result, evidenceRefs, reason: "because" });
const verdict = (id, value, fields = {}) => ({ case: id, evaluator: judgeKey(), verdict: value, ...fields });

async function taskWithRubric() {
  const task = await newTask(owner);
  await owner.post(`${task.path}/rubrics`, rubric);
  await owner.post(`${task.path}/cases`, { cases: [aCase("packed", {}, { evidence }), aCase("plain")] });
  return task;
}
const verdictsOn = async (path, id) => (await owner.get(`${path}/cases/${id}`)).verdicts;

describe("the derived verdict", () => {
  const [tests, scope] = [claim("tests", "pass", "log"), claim("scope", "pass", "diff")];
  test.each([
    [
      "one required criterion cites nothing",
      "packed",
      "pass",
      [tests, claim("scope", "pass")],
      "insufficient-evidence",
    ],
    ["one cites what is not there", "packed", "pass", [tests, claim("scope", "pass", "nope")], "insufficient-evidence"],
    [
      "one cites the worker's own account",
      "packed",
      "pass",
      [tests, claim("scope", "pass", "output")],
      "insufficient-evidence",
    ],
    ["one is missing", "packed", "pass", [tests], "insufficient-evidence"],
    ["all are missing", "packed", "pass", undefined, "insufficient-evidence"],
    ["the list is empty", "plain", "pass", [], "insufficient-evidence"],
    ["only an advisory one fails", "packed", "fail", [tests, scope, claim("tone", "fail")], "pass"],
    ["a fail beats an error", "packed", "pass", [claim("tests", "error"), claim("scope", "fail")], "fail"],
    ["an error beats a gap", "packed", "pass", [claim("tests", "error")], "error"],
    ["a bare fail", "packed", "fail", undefined, "fail"],
    ["an error with no criteria", "packed", "error", [], "error"],
    ["a bare pass with no packet", "plain", "pass", undefined, "pass"],
    [
      "a case with no packet is cited",
      "plain",
      "pass",
      [claim("tests", "pass", "output"), claim("scope", "pass", "input")],
      "pass",
    ],
    [
      "a part that it lacks is cited",
      "plain",
      "pass",
      [claim("tests", "pass", "output"), claim("scope", "pass", "reference")],
      "insufficient-evidence",
    ],
  ])("%s", async (_, id, claimed, criteria, expected) => {
    const { path } = await taskWithRubric();
    const send = () => owner.post(`${path}/verdicts`, { verdicts: [verdict(id, claimed, { criteria })] });
    await send();
    expect(await send()).toEqual({ created: 0, unchanged: 1 });
    const inline = [{ evaluator: judgeKey(), verdict: claimed, criteria }];
    const twin = aCase("twin", {}, { evidence: id === "packed" ? evidence : null, verdicts: inline });
    await owner.post(`${path}/cases`, { cases: [twin] });
    expect([(await verdictsOn(path, id))[0].verdict, (await verdictsOn(path, "twin"))[0].verdict]).toEqual([
      expected,
      expected,
    ]);
  });

  test("each criterion shows the derived result beside the claim", async () => {
    const { path } = await taskWithRubric();
    await owner.post(`${path}/verdicts`, {
      verdicts: [verdict("packed", "pass", { criteria: [tests, claim("scope", "pass")] })],
    });
    expect((await verdictsOn(path, "packed"))[0].criteria).toMatchObject([
      { criterionId: "tests", result: "pass", evidenceRefs: ["log"], reason: "because" },
      { criterionId: "scope", result: "insufficient-evidence", claimed: "pass" },
      { criterionId: "tone", result: "insufficient-evidence", claimed: null },
    ]);
  });

  test.each([
    [{ subjectDigest: "0".repeat(64) }, "digest_mismatch"],
    [{ criteria: [claim("other", "pass", "log")] }, "unknown_criterion"],
    [{ criteria: [tests, tests] }, "repeated_criterion"],
  ])("%o is refused", async (fields, code) => {
    const { path } = await taskWithRubric();
    const { status, error } = await owner.try.post(`${path}/verdicts`, {
      verdicts: [verdict("packed", "pass", fields)],
    });
    expect([status, error.code, await verdictsOn(path, "packed")]).toEqual([422, code, []]);
  });

  test("a verdict sent again under a later rubric changes nothing, and another verdict still conflicts", async () => {
    const { path } = await taskWithRubric();
    await owner.post(`${path}/cases`, { cases: [aCase("bare", { a: "pass" }, { evidence })] });
    const verdicts = [verdict("packed", "pass", { criteria: [tests, scope] }), verdict("bare", "pass")];
    await owner.post(`${path}/verdicts`, { verdicts });
    await owner.post(`${path}/rubrics`, { ...rubric, criteria: [{ id: "new", text: "New.", required: true }] });
    expect(await owner.post(`${path}/verdicts`, { verdicts })).toEqual({ created: 0, unchanged: 2 });
    expect((await owner.try.post(`${path}/verdicts`, { verdicts: [verdict("bare", "fail")] })).status).toBe(409);
  });
});

describe("the next action", () => {
  const attempts = (id, values) => values.map((value, at) => verdict(id, value, { attempt: at + 1 }));
  const same = (id, value) => aCase(id, value ? { a: value } : {}, { input: "q", output: "a" });
  const last = async (path, id) => (await verdictsOn(path, id)).at(-1).nextAction;

  test.each([
    [
      ["fail", "fail", "pass"],
      ["revise", "revise", "review"],
    ],
    [
      ["pass", "fail"],
      ["stop", "review"],
    ],
    [
      ["fail", "fail", "fail"],
      ["revise", "revise", "review"],
    ],
    [
      ["error", "insufficient-evidence", "error"],
      ["retry", "retry", "review"],
    ],
    [
      ["error", "error", "pass"],
      ["retry", "retry", "stop"],
    ],
    [
      ["fail", "error"],
      ["revise", "revise"],
    ],
  ])("%j gives %j", async (values, actions) => {
    const { path } = await taskWithRubric();
    await owner.post(`${path}/verdicts`, { verdicts: attempts("plain", values) });
    expect((await verdictsOn(path, "plain")).map((it) => it.nextAction)).toEqual(actions);
  });

  test.each([1, 30, 100])("sending the same work under a new id gains nothing, after %i cases of it", async (count) => {
    const [{ path, name }, other] = [await newTask(owner), await newTask(owner)];
    const send = (...cases) => (app.advance(0.01), owner.post(`${path}/cases`, { cases }));
    const label = (labels) => (app.advance(0.01), putLabels(app, owner, name, labels));
    const output = `answer of ${name}`;
    const again = (id, value) => ({ ...same(id, value), output });
    await owner.post(`${other.path}/cases`, { cases: [again("elsewhere", "fail")] });
    await send(again("first", "pass"));
    await send(...Array.from({ length: count }, (_, id) => again(id, "pass")));
    expect(await last(path, "first")).toBe("stop");

    await send(again("failed"));
    await owner.post(`${path}/verdicts`, { verdicts: attempts("failed", ["fail"]) });
    expect([await last(path, "first"), await last(path, "failed")]).toEqual(["review", "review"]);
    await label({ failed: "pass" });
    await send(again("later", "pass"));
    expect(await last(path, "later")).toBe("stop");
    await send(again("against", "fail"));
    expect(await last(path, "later")).toBe("review");
    await label({ against: "fail" });
    expect(await last(path, "later")).toBe("revise");
    await send(again("once more", "pass"));
    expect(await last(path, "later")).toBe("review");
    expect(await last(other.path, "elsewhere")).toBe("revise");
    const { id: taskId } = await app.db.orm.task.findUnique({ where: { name } });
    expect(await app.db.orm.crowdedSubject.count({ where: { taskId } })).toBe(count > 1 ? 1 : 0);
  });

  test("equal cases spend one allowance of attempts", async () => {
    const { path } = await newTask(owner);
    await owner.post(`${path}/cases`, { cases: [same(1, "fail"), same(2, "fail")] });
    expect(await last(path, 2)).toBe("revise");
    await owner.post(`${path}/cases`, { cases: [same(3, "fail")] });
    expect(await last(path, 3)).toBe("review");
  });
});

describe("versions and examples", () => {
  test("a change is a new version, and the same rubric again is not", async () => {
    const { path } = await taskWithRubric();
    await owner.post(`${path}/rubrics`, rubric);
    await owner.post(`${path}/rubrics`, { ...rubric, instructions: "Read the log first." });
    const { versions } = await owner.get(`${path}/rubrics/${rubric.ref}/versions`);
    expect(versions.map((it) => [it.version, it.instructions])).toEqual([
      [2, "Read the log first."],
      [1, undefined],
    ]);
    expect((await owner.try.get(`${path}/rubrics/nope/versions`)).status).toBe(404);
  });

  test("an example must be a case", async () => {
    const { path } = await taskWithRubric();
    const examples = [
      { case: "plain", verdict: "pass" },
      { case: "nope", verdict: "fail" },
    ];
    const { status, error } = await owner.try.post(`${path}/rubrics`, { ...rubric, examples });
    expect([status, error.details[0].path]).toEqual([422, "/examples/1/case"]);
    expect((await owner.get(`${path}/rubrics`)).rubrics[0].version).toBe(1);
  });
});
