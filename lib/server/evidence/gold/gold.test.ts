import { beforeAll, describe, expect, test } from "vitest";
import { aCase, judgeKey, newTask, putLabels } from "@/test/builders";
import { testConsole } from "@/test/console";
import { importFile } from "@/test/imports";

const app = testConsole();
let owner, first, second;
beforeAll(async () => {
  owner = await app.person("owner", { name: "Olive" });
  first = await app.person(["reviewer", "owner"], { name: "First reviewer" });
  second = await app.person("reviewer", { name: "Second reviewer" });
});

const WORDS = { p: "pass", f: "fail", c: "cannot-judge", "?": "insufficient-evidence" };
const byCase = (letters) => Object.fromEntries([...letters].flatMap((it, at) => (WORDS[it] ? [[at, WORDS[it]]] : [])));

/** A fully sampled task in which case n has the nth letter of each voice. */
async function labelled(judged, ...evaluatorKeys) {
  const task = await newTask(owner);
  await owner.post(`${task.path}/rubrics`, { ref: "quality_rubric", criteria: [{ id: "a", text: "Is right" }] });
  const cases = [...judged].map((it, at) => aCase(at, { a: WORDS[it] }, { class: at < 4 ? "short" : "long" }));
  await owner.post(`${task.path}/cases`, { cases });
  await owner.post(`${task.path}/samples`, { properties: ["quality"], size: cases.length });
  for (const [at, letters] of evaluatorKeys.entries())
    await putLabels(app, [first, second][at], task.name, byCase(letters));
  return task;
}
const counts = async (path) => (await owner.get(`${path}/calibration`)).evaluators[0].counts;
const rule = (who, path, id, fields = {}) =>
  who.try.post(`${path}/cases/${id}/adjudication`, { property: "quality", verdict: "fail", reason: "Why", ...fields });

describe("agreement", () => {
  test("gives the figures worked out by hand, for people and for the judge", async () => {
    const { path } = await labelled("ppffpf?p", "ppffpffp", "pfffpfp-");
    const report = await owner.get(`${path}/agreement`);
    // 5 of 7 the same, against 25/49 by chance. Alpha is 1 - 13 × 4 / (2 × 6 × 8).
    expect(report).toMatchObject({ property: "quality", overlapped: 7, differed: 2, disputed: 2, agreement: 5 / 7 });
    expect(report.alpha).toBeCloseTo(11 / 24);
    expect(report.pairs).toMatchObject([{ cases: 7, kappa: expect.closeTo(10 / 24) }]);
    expect([report.pairs[0].a, report.pairs[0].b].sort()).toEqual(["First reviewer", "Second reviewer"]);
    expect(report.judges).toEqual([{ key: judgeKey(), cases: 6, agreement: 11 / 12, kappa: expect.closeTo(5 / 6) }]);
    expect(report.classes).toMatchObject([
      { class: "short", overlapped: 4, disputed: 1 },
      { class: "long", overlapped: 3, disputed: 1 },
    ]);

    await rule(owner, path, 1);
    expect(await owner.get(`${path}/agreement`)).toMatchObject({ differed: 2, disputed: 1, alpha: report.alpha });
  });

  test("is undefined, not perfect, where everyone always gave one answer or no one overlapped", async () => {
    const same = await owner.get(`${(await labelled("pp", "pp", "pp")).path}/agreement`);
    expect(same).toMatchObject({ overlapped: 2, alpha: null, pairs: [{ kappa: null, agreement: 1 }] });
    const apart = await owner.get(`${(await labelled("pp", "p-", "-p")).path}/agreement`);
    expect(apart).toMatchObject({ overlapped: 0, alpha: null, agreement: null, pairs: [] });
  });
});

describe("adjudication", () => {
  test("a ruling brings a case into the rates, and an ambiguous one stays out", async () => {
    const { path } = await labelled("fff", "ffp", "fpf");
    expect((await counts(path)).goldFail.fail).toBe(1);
    await rule(owner, path, 1, { reason: "NUL \0 and 🙂" });
    await rule(owner, path, 2, { verdict: "ambiguous" });
    expect((await counts(path)).goldFail.fail).toBe(2);
    const { gold, labels } = await owner.get(`${path}/cases/1`);
    expect([gold[0].verdict, labels.at(-1)]).toMatchObject(["fail", { adjudication: true, reason: "NUL \0 and 🙂" }]);
    expect((await owner.get(`${path}/cases/2`)).gold[0].verdict).toBe("ambiguous");
  });

  test("is refused to an owner who labelled the case, a reviewer and a key, and where there is no dispute", async () => {
    const { path } = await labelled("ff", "ff", "fp");
    for (const who of [first, second, await app.key("import")]) expect((await rule(who, path, 1)).status).toBe(403);
    expect((await rule(owner, path, 0)).error.code).toBe("not_disputed");
    expect((await rule(owner, path, 1, { reason: " " })).status).toBe(422);
  });

  test("of two owners at once one rules, a repeat changes nothing, and a correction names what it replaces", async () => {
    const { path } = await labelled("f", "f", "p");
    const owners = [owner, await app.person("owner")];
    const answers = await Promise.all(owners.map((who) => rule(who, path, 0)));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
    const won = answers.findIndex(({ status }) => status === 200);
    expect((await rule(owners[won], path, 0)).body).toEqual(answers[won].body);
    await rule(owner, path, 0, { verdict: "pass", supersedes: answers[won].body.label });
    const { gold, labels } = await owner.get(`${path}/cases/0`);
    expect([gold[0].verdict, ...labels.map(({ status }) => status)]).toEqual([
      "pass",
      "live",
      "live",
      "superseded",
      "live",
    ]);
  });

  test("an imported label is its column's voice, so the owner who imported it may rule", async () => {
    const mapping = { task: "columns", id: "id", input: "q", output: "a", selection: "random" };
    await importFile(
      app,
      owner,
      { ...mapping, labels: [{ column: "x" }, { column: "y" }] },
      "id,q,a,x,y\n1,q,a,yes,no\n",
    );
    expect((await owner.get("/tasks/columns/cases/1")).labels).toMatchObject([
      { by: "x", own: false, imported: { by: "Olive" } },
      { by: "y" },
    ]);
    expect((await rule(owner, "/tasks/columns", 1)).status).toBe(200);
    const { sources } = await owner.get("/tasks/columns/label-sources");
    const { target, name } = sources.find((it) => it.target.kind === "import");
    expect(name).toBe("x and y, imported by Olive");
    expect(await owner.post("/tasks/columns/voids", { target, reason: "Wrong file" })).toMatchObject({ labels: 2 });
    expect((await owner.get("/tasks/columns/cases/1")).gold).toEqual([]);
  });
});

describe("voiding", () => {
  test("the preview changes nothing and foretells the rates; the labels stay stored and the ledger verifies", async () => {
    const { path } = await labelled("ffpfpppf", "fffppp--", "fppppfpf");
    const target = { kind: "person", id: second.id };
    const reading = async () => {
      const [{ status, tpr, tnr }] = (await owner.get(`${path}/calibration`)).evaluators;
      return { status, tpr, tnr };
    };
    const before = await reading();
    const preview = await owner.post(`${path}/voids/preview`, { target });
    expect(await reading()).toEqual(before);

    expect(await owner.post(`${path}/voids`, { target, reason: "Careless" })).toMatchObject({ labels: 8, cases: 8 });
    const after = await reading();
    expect([before.tpr.estimate, after.tpr.estimate]).toEqual([1, expect.closeTo(2 / 3)]);
    expect(preview).toMatchObject({ labels: 8, motionRequired: false, evaluators: [{ before, after }] });
    expect((await owner.get(`${path}/cases/1`)).labels.map(({ status }) => status)).toEqual(["live", "voided"]);
    expect((await owner.get("/ledger/verify")).faults).toEqual([]);
    expect((await owner.try.post(`${path}/voids`, { target, reason: "Again" })).error.code).toBe("nothing_to_void");
  });

  test("a rubric version takes only the labels given under it, in this task", async () => {
    const other = await labelled("p", "p");
    const { path, name } = await labelled("pp", "p-");
    await owner.post(`${path}/rubrics`, { ref: "quality_rubric", criteria: [{ id: "a", text: "Is exactly right" }] });
    await putLabels(app, first, name, { 1: "pass" });
    await owner.post(`${path}/voids`, {
      target: { kind: "rubric", ref: "quality_rubric", version: 1 },
      reason: "Vague",
    });
    expect((await owner.get(`${path}/cases?gold=pass`)).cases).toMatchObject([{ id: "1" }]);
    expect((await counts(other.path)).goldPass.pass).toBe(1);
  });
});
