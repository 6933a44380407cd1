import { describe, expect, test } from "vitest";
import { encodeSegment } from "@/lib/common/paths";
import { starterDeclaration } from "@/lib/rules/declarations";
import { aCase, judgeKey, newTask } from "@/test/builders";
import { testConsole } from "@/test/console";

const app = testConsole();
const criterion = (id) => ({ id, text: `It is ${id}` });

async function holding(rubric = {}, ids = ["c0"]) {
  const owner = await app.person(["owner", "admin"]);
  const task = await newTask(owner);
  const { ref } = (await owner.get(task.path)).evaluators.find((it) => it.technique === "human").evaluation_basis;
  const saveRubric = (more) => owner.try.post(`${task.path}/rubrics`, { ref, criteria: [criterion("true")], ...more });
  await owner.post(`${task.path}/cases`, { cases: ids.map((id) => aCase(id, { a: "pass" })) });
  await saveRubric(rubric);
  await owner.post(`${task.path}/samples`, { properties: ["quality"], size: ids.length });
  const reviewer = await app.person("reviewer", { tasks: [task.name] });
  const held = await reviewer.post("/review/next", {});
  const act = (action, body) => reviewer.try.post(`/review/${held.assignment}/${action}`, body);
  const label = (verdict, name = {}, more = {}) =>
    act("label", { ...name, labels: [{ property: "quality", verdict, ...more }] });
  const labels = async () => (await owner.get(`${task.path}/cases/${held.case.id}`)).labels;
  const live = async () => (await labels()).filter(({ status }) => status === "live").map(({ verdict }) => verdict);
  return { ...task, ref, owner, reviewer, held, saveRubric, act, label, labels, live };
}

describe("an answer that names what it replaces", () => {
  test("changes nothing when it comes again after a correction", async () => {
    const { label, act, live, labels, reviewer, held } = await holding();
    const first = { answer: "one", replaces: held.lastAnswer };
    expect([(await label("pass", first)).body.created, (await label("pass", first)).body.created]).toEqual([1, 0]);
    const { lastAnswer } = await reviewer.get(`/review/${held.assignment}`);
    await label("fail", { answer: "two", replaces: lastAnswer });
    for (const late of [await label("pass", first), await act("undo", { replaces: "one" }), await act("skip", first)])
      expect(late.error).toMatchObject({ code: "answered_elsewhere", details: { lastAnswer: "two" } });
    expect([await live(), (await labels()).length]).toEqual([["fail"], 2]);
  });

  test("of two tabs only one wins, an undo acts once, and a program that names nothing still corrects", async () => {
    const { label, act, live } = await holding();
    const both = await Promise.all(["pass", "fail"].map((it) => label(it, { answer: it, replaces: null })));
    expect(both.map(({ status }) => status).sort()).toEqual([200, 409]);
    const [won] = await live();
    expect((await label(won, { answer: "third-tab", replaces: null })).body.unchanged).toBe(1);
    const undo = () => act("undo", { answer: "undo", replaces: won });
    expect([(await undo()).status, (await undo()).status, await live()]).toEqual([200, 200, []]);
    await label("pass");
    expect([(await undo()).status, await live()]).toEqual([409, ["pass"]]);
    await label("fail");
    expect(await live()).toEqual(["fail"]);
  });
});

describe("a label's rubric", () => {
  const both = { labelCriteria: true, criteria: [criterion("true"), criterion("kind")] };

  test("is the one that was sent with the case, whatever has been saved since", async () => {
    const { saveRubric, label, labels, reviewer, held } = await holding({ labelCriteria: true });
    await saveRubric(both);
    expect((await label("pass", {}, { criteria: { true: "pass" } })).status).toBe(200);
    expect((await reviewer.get(`/review/${held.assignment}`)).properties[0].rubric.version).toBe(1);
    expect(await labels()).toMatchObject([{ verdict: "pass", rubricVersion: 1 }]);
  });

  test("is the one that it names, though another tab was sent a later one", async () => {
    const { saveRubric, label, labels, reviewer } = await holding({ labelCriteria: true });
    await saveRubric(both);
    expect((await reviewer.post("/review/next", {})).properties[0].rubric.version).toBe(2);
    expect((await label("pass", {}, { criteria: { true: "pass" } })).status).toBe(422);
    expect((await label("pass", {}, { rubricVersion: 3 })).error.details[0].path).toBe("/labels/0/rubricVersion");
    await label("pass", {}, { criteria: { true: "pass" }, rubricVersion: 1 });
    await label("fail", {}, { rubricVersion: null });
    expect((await labels()).map(({ rubricVersion }) => rubricVersion)).toEqual([1, null]);
  });

  test("keeps the criteria that were answered when no score can be given", async () => {
    const { label, labels } = await holding({ labelCriteria: true, scale: { min: 1, max: 5, passAt: 4 } });
    expect((await label("cannot-judge", {}, { criteria: { true: "pass" }, score: 5 })).status).toBe(422);
    await label("cannot-judge", {}, { criteria: { true: "pass" } });
    expect(await labels()).toMatchObject([{ verdict: "cannot-judge", criteria: { true: "pass" } }]);
  });
});

test("a rubric, a policy, a suite and a declaration refuse a save that began from an older version", async () => {
  const { owner, path, ref, saveRubric } = await holding();
  const { declaration, policyVersion } = await owner.get(path);
  const suite = (id) => ({ name: "release", evaluators: [judgeKey()], scenarios: [{ id, trials: 1 }] });
  await owner.post(`${path}/suites`, { ...suite("first"), basedOn: 0 });
  const saves = [
    (at) => owner.try.post(`${path}/suites`, { ...suite(`s${at}`), basedOn: 1 }),
    (at) => saveRubric({ instructions: `Edit ${at}`, basedOn: 1 }),
    (at) => owner.try.patch(`${path}/policy`, { minLabels: 40 + at, basedOn: policyVersion }),
    (at) => owner.try.post("/tasks?basedOn=1", { ...declaration, version: 2 + at, description: `Edit ${at}` }),
  ];
  for (const save of saves) {
    expect((await save(0)).status).toBe(200);
    expect((await save(1)).error).toMatchObject({ code: "stale_version", details: { basedOn: 1, latest: 2 } });
  }
  const rubric = { ref, criteria: [criterion("new")] };
  for (const edit of [{ rubric }, { suite: suite("s") }, { policy: { minLabels: 5 } }]) {
    const motion = { kind: Object.keys(edit)[0], ...edit, reason: "From an old tab", basedOn: 1 };
    expect((await owner.try.post(`${path}/motions`, motion)).error.code).toBe("stale_version");
  }
  expect((await saveRubric({ basedOn: 0 })).error.message).toContain("already exists");
  expect(await owner.get(path)).toMatchObject({ version: 2, policy: { minLabels: 40 } });
  expect((await owner.get(`${path}/rubrics`)).rubrics).toMatchObject([{ version: 2, instructions: "Edit 0" }]);

  const changed = {
    ...declaration,
    version: 3,
    evaluators: declaration.evaluators.map((it) => ({ ...it, target: "input" })),
  };
  for (const refused of [declaration, changed]) {
    const [dry, real] = [await owner.try.post("/tasks?dryRun=true", refused), await owner.try.post("/tasks", refused)];
    expect([dry.error, dry.status > 400]).toEqual([real.error, true]);
  }
});

test("a setting with no versions refuses a save that began from other values", async () => {
  const { owner, path, reviewer, name } = await holding();
  const endpoint = { url: "http://127.0.0.1:9/v1", models: [{ name: "m" }] };
  const { id, retries } = await owner.post("/endpoints", { name: "edited", ...endpoint });
  const saves = [
    () =>
      owner.try.patch(`/people/${reviewer.id}`, {
        roles: ["reviewer", "auditor"],
        was: { roles: ["reviewer"], tasks: [name] },
      }),
    () => owner.try.put(`/endpoints/${id}`, { ...endpoint, retries: 1, was: { retries } }),
    () => owner.try.put(`${path}/retention`, { days: 900, reason: "Policy", was: { days: null } }),
    () => owner.try.put(`${path}/review/classes`, { class: "legal", reviewers: [reviewer.id], was: { reviewers: [] } }),
  ];
  for (const save of saves) expect([(await save()).status, (await save()).error?.code]).toEqual([200, "stale_version"]);
});

test("a starter task is made whole or not at all", async () => {
  const owner = await app.person("owner");
  const given = { name: "starter", property: "tone", judge: "v1", bars: { minTpr: 0.9 }, criteria: ["Is kind"] };
  const refused = await owner.try.post("/starter-tasks", { ...given, criteria: ["x".repeat(4_001)] });
  expect([refused.error.details[0].path, (await owner.try.get("/tasks/starter")).status]).toEqual(["/criteria/0", 404]);
  await owner.post("/starter-tasks", given);
  expect(await owner.get("/tasks/starter")).toMatchObject({ policy: { minTpr: 0.9 }, evaluators: [{}, {}] });
  expect((await owner.get("/tasks/starter/rubrics")).rubrics[0].criteria[0].text).toBe("Is kind");
  expect((await owner.try.post("/starter-tasks", given)).status).toBe(409);
});

test("a case whose id is made of dots can be opened", async () => {
  const owner = await app.person("owner");
  await owner.post("/tasks", starterDeclaration("new", "quality"));
  const ids = [".", "..", "...", "~", "~.", "~..", "~~..", "%2e%2e"];
  await owner.post("/tasks/new/cases", { cases: ids.map((id) => ({ id, input: id, output: id })) });
  for (const id of ids) expect((await owner.get(`/tasks/new/cases/${encodeSegment(id)}`)).input).toBe(id);
});

test("erasure takes an example's note from every version, and the case out of the work to do", async () => {
  const examples = [
    { case: "gone", verdict: "fail", note: "It names Ada Secret" },
    { case: "kept", verdict: "pass", note: "It is polite" },
  ];
  const { owner, path, name, ref, saveRubric } = await holding({}, ["c0", "c1", "gone", "kept"]);
  await saveRubric({ examples });
  await saveRubric({ examples, instructions: "Be strict" });
  expect((await owner.get(`${path}/rubrics`)).rubrics[0].examples).toEqual(examples);
  const queued = async () => [
    (await owner.get("/home")).tasks.find(({ task }) => task === name).queued,
    (await owner.get(`${path}/samples`)).properties[0].queued,
    Number((await owner.get("/metrics")).match(new RegExp(`review_queue_depth{task="${name}"} (\\d+)`))[1]),
  ];
  expect(await queued()).toEqual([4, 4, 4]);

  await owner.post(`${path}/erasures`, { cases: ["gone", "c1"], reason: "Asked for" });
  expect(await queued()).toEqual([2, 2, 2]);
  // A program that sends its rubric on every run brings nothing back.
  expect((await saveRubric({ examples, instructions: "Be strict" })).body.version).toBe(3);
  const { versions } = await owner.get(`${path}/rubrics/${ref}/versions`);
  const left = [{ case: "gone", verdict: "fail" }, examples[1]];
  expect(versions.map((it) => it.examples)).toEqual([left, left, undefined]);
  const stored = [await app.db.orm.rubric.findMany(), await app.db.orm.exampleNoteText.findMany()];
  expect(JSON.stringify(stored)).not.toContain("Ada Secret");
  expect((await owner.get("/ledger/verify")).ok).toBe(true);
});

test("marked words are kept with the label, come back for a correction, and are erased with the case", async () => {
  const { label, labels, owner, reviewer, held, path } = await holding();
  const [first, second] = [1, 2].map((occurrence) => ({ quote: "a\0 \ud800 b", occurrence }));
  expect((await label("fail", {}, { marks: [{ quote: "", occurrence: 1 }] })).status).toBe(422);
  await label("fail", {}, { marks: [first, first] });
  expect((await label("fail", {}, { marks: [first] })).body.unchanged).toBe(1);
  expect((await label("fail", {}, { marks: [first, second] })).body.created).toBe(1);
  expect((await reviewer.get(`/review/${held.assignment}`)).labels[0].marks).toEqual([first, second]);
  expect((await labels()).map(({ marks }) => marks)).toEqual([[first], [first, second]]);
  await owner.post(`${path}/erasures`, { cases: [held.case.id], reason: "Asked for by the customer" });
  expect((await labels()).map(({ marks }) => marks)).toEqual([[], []]);
});
