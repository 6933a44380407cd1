import { describe, expect, test } from "vitest";
import { loadTask } from "@/lib/server/core/tasks/find-task";
import { gatherEvidence } from "@/lib/server/governance/motions/gather-evidence";
import { aCase, judgeKey, newTask, putLabels } from "@/test/builders";
import { testConsole } from "@/test/console";
import { importFile } from "@/test/imports";

const app = testConsole();
const property = "quality";
const reason = "Why";

/** A task whose people reach no other, with a case for each verdict of its judge. `draw` null leaves it unsampled. */
async function sampled(verdicts, draw = {}) {
  const founder = await app.person("owner");
  const { name, path } = await newTask(founder);
  await app.db.orm.user.update({ where: { id: founder.id }, data: { tasks: [name] } });
  await founder.post(`${path}/cases`, { cases: verdicts.map((a, at) => aCase(at, { a })) });
  if (draw) await founder.post(`${path}/samples`, { properties: [property], size: verdicts.length, ...draw });
  const join = async (roles = "reviewer", options = {}) => {
    const person = await app.person(roles, { tasks: [name], ...options });
    /** Answers up to `limit` cases, and gives their ids. */
    async function answer(say, limit = Infinity) {
      const seen = [];
      for (let held; seen.length < limit && (held = await person.post("/review/next", {})); seen.push(held.case.id)) {
        const verdict = say.call ? say(Number(held.case.id)) : say;
        if (verdict === "skip") await person.post(`/review/${held.assignment}/skip`);
        else await person.post(`/review/${held.assignment}/label`, { labels: [{ property, verdict }] });
      }
      return seen;
    }
    return { ...person, answer };
  };
  return {
    name,
    path,
    owner: founder,
    join,
    gold: async (id = 0) => (await founder.get(`${path}/cases/${id}`)).gold[0],
    judge: async () => (await founder.get(`${path}/calibration`)).evaluators[0],
    agreement: (query = "") => founder.get(`${path}/agreement${query}`),
    rule: (verdict, id = 0, who = founder) =>
      who.try.post(`${path}/cases/${id}/adjudication`, { property, verdict, reason }),
    challenge: (id = 0) => founder.try.post(`${path}/cases/${id}/challenge`, { property, reason }),
  };
}

describe.each(["skip", "cannot-judge"])("a case answered with %s", (declined) => {
  test("is an open dispute until another reviewer labels it", async () => {
    const task = await sampled(["pass", "pass"]);
    const [first, second] = [await task.join(), await task.join()];
    await first.answer((id) => (id ? "pass" : declined));
    expect(await task.gold()).toMatchObject({ verdict: "disputed", dispute: "hard-case" });
    expect([(await task.judge()).setAside.disputed, (await task.agreement()).disputed]).toEqual([1, 1]);
    expect(await second.answer("pass")).toEqual(["0"]);
    expect((await task.judge()).counts.goldPass.pass).toBe(2);
    expect(await task.agreement()).toMatchObject({ disputed: 0, overlapped: 0 });
  });

  test("twice goes to the owner and no further, and the weekly sample still draws", async () => {
    const task = await sampled(Array(4).fill("pass"), null);
    await task.owner.post(`${task.path}/budgets`, { properties: [property], size: 2 });
    const [first, second, third] = [await task.join(), await task.join(), await task.join()];
    const [id] = await first.answer(declined);
    expect(await second.answer(declined, 1)).toEqual([id]);
    const again = await task.owner.post(`${task.path}/budgets`, { properties: [property], size: 2 });
    expect(again.lastNote).toBe("Drew 2 cases.");
    expect(await third.answer("pass")).not.toContain(id);
    expect((await task.owner.get(`${task.path}/cases?gold=disputed`)).cases).toMatchObject([{ id }]);
    await task.rule("fail", id);
    expect((await task.judge()).counts).toMatchObject({ goldFail: { pass: 1 }, goldPass: { pass: 3 } });
  });

  test.each([
    ["pass", "allow"],
    ["ambiguous", "block"],
  ])("that the gate holds reaches the owner, whose ruling of %s ends the hold", async (ruling, decision) => {
    const task = await sampled(["pass"], null);
    const gate = async () => (await task.owner.post(`${task.path}/cases/0/gate`)).decision;
    await gate();
    await (await task.join()).answer(declined);
    expect([await gate(), (await task.gold()).verdict]).toEqual(["hold", "disputed"]);
    await task.rule(ruling);
    expect(await gate()).toBe(decision);
  });
});

test("undoing a skip ends its dispute, and bringing the case back does not", async () => {
  const task = await sampled(["pass"]);
  const person = await task.join();
  const { assignment } = await person.post("/review/next", {});
  await person.post(`/review/${assignment}/skip`);
  await person.post(`/review/${assignment}/undo`);
  expect(await task.gold()).toBeUndefined();
  await person.answer("skip");
  await person.post("/review/restore-skipped");
  expect((await task.gold()).verdict).toBe("disputed");
  await person.answer("pass");
  expect((await task.gold()).verdict).toBe("pass");
});

describe("a single fail", () => {
  test("stands until a second reviewer reads it, whatever the judge said, and a split is a dispute", async () => {
    const task = await sampled(["fail", "pass", "pass", "fail"]);
    const first = await task.join("reviewer", { name: "Ada" });
    await first.answer((id) => (id < 3 ? "fail" : "pass"));
    const unconfirmed = async () => (await task.owner.get(`${task.path}/unconfirmed-fails`)).properties;
    expect((await task.judge()).counts.goldFail).toMatchObject({ fail: 1, pass: 2 });
    expect(await unconfirmed()).toEqual([{ property, waiting: 0, noReader: 3 }]);
    expect((await first.get("/review/queues")).queues).toEqual([]);

    const second = await task.join();
    expect(await unconfirmed()).toEqual([{ property, waiting: 3, noReader: 0 }]);
    expect((await second.answer((id) => ["fail", "pass", "cannot-judge"][id])).sort()).toEqual(["0", "1", "2"]);
    expect(await Promise.all([0, 1, 2].map(task.gold))).toMatchObject([
      { verdict: "fail", unconfirmed: false },
      { dispute: "split" },
      { dispute: "hard-case" },
    ]);
    await task.rule("pass", 1);
    const report = await task.agreement();
    expect(report).toMatchObject({ overlapped: 0, disputed: 1, pairs: [], alpha: null });
    expect(report.reviewers).toMatchObject([
      { name: "Ada", labels: 4, lastWeek: 4, fails: { checked: 2, stood: 1 }, passes: { checked: 0 } },
      { labels: 3, cannotJudge: 1, fails: { checked: 0 }, passes: { checked: 0 } },
    ]);
  });

  test("is read early among other cases, and holds up an alarm only where someone can read it", async () => {
    const task = await sampled(Array(24).fill("pass"));
    const awaited = async () =>
      app.db.orm.gold.count({
        where: {
          awaitsConfirmation: true,
          taskId: (await app.db.orm.task.findFirst({ where: { name: task.name } })).id,
        },
      });
    const first = await task.join();
    const failed = await first.answer("fail", 1);
    expect(await awaited()).toBe(0);
    const second = await task.join();
    failed.push(...(await first.answer("fail", 9)));
    expect(await awaited()).toBe(9);
    const order = (await second.answer("pass", 10)).map((id) => (failed.includes(id) ? "F" : "o")).join("");
    expect(order).not.toMatch(/FFFF|oooo/);
  });

  test("is not read again where the sample says so, and is where it was given before the draw", async () => {
    const off = await sampled(["pass"], { confirmFails: false });
    await (await off.join()).answer("fail");
    expect(await (await off.join()).answer("fail")).toEqual([]);

    const early = await sampled(["pass"], null);
    await early.owner.post(`${early.path}/handpicks`, { cases: ["0"], properties: [property] });
    await (await early.join()).answer("fail");
    const second = await early.join();
    expect(await second.answer("fail")).toEqual([]);
    await early.owner.post(`${early.path}/samples`, { properties: [property], size: 1 });
    expect(await second.answer("fail")).toEqual(["0"]);
  });
});

/** No judge here is eligible, so this reads the evidence that a motion would freeze. */
const influences = async ({ name }) => {
  const reader = { ...app.context(), task: await loadTask(app.db, name) };
  return (await gatherEvidence(reader, { kind: "succession", candidate: judgeKey() })).influences;
};

test("an owner who labelled a case rules on it only where there is no other, and a motion counts that", async () => {
  const task = await sampled(["pass", "pass"]);
  const both = await task.join(["owner", "reviewer"]);
  await both.answer((id) => (id ? "pass" : "cannot-judge"));
  expect((await task.rule("pass", 0, both)).status).toBe(403);
  await app.db.orm.user.update({ where: { id: task.owner.id }, data: { removedAt: app.now } });
  expect((await task.rule("pass", 0, both)).status).toBe(200);
  expect((await both.get(`${task.path}/cases/0`)).labels.at(-1)).toMatchObject({ adjudication: true, selfRuled: true });
  expect((await influences(task)).rulings).toEqual({ own: 1, majority: 0 });
});

describe("a challenge", () => {
  test("goes to someone else, and a motion says how many labels it changed in the judge's favour", async () => {
    const task = await sampled(["fail", "fail", "pass", "pass"]);
    const [first, second] = [await task.join(), await task.join()];
    expect((await task.challenge()).error.code).toBe("no_gold");
    await first.answer("pass");
    for (const id of [0, 1, 2]) expect((await task.challenge(id)).body.sentTo).toBe("reviewer");
    expect((await task.challenge()).error.code).toBe("already_disputed");
    expect((await task.judge()).setAside.disputed).toBe(3);
    expect(await first.answer("pass")).toEqual([]);

    await second.answer((id) => (id === 1 ? "pass" : "fail"));
    expect(await Promise.all([0, 1].map(task.gold))).toMatchObject([{ dispute: "challenge" }, { verdict: "pass" }]);
    for (const id of [0, 2]) await task.rule("fail", id);
    expect((await influences(task)).challenges).toEqual({ cases: 3, inFavour: 1, against: 1 });
    expect((await task.agreement()).overlapped).toBe(0);
    expect((await task.owner.get("/ledger/verify")).faults).toEqual([]);
  });

  test("sets a ruling aside, and goes to the owners where no one else can read it", async () => {
    const task = await sampled(["pass"]);
    await (await task.join()).answer("cannot-judge");
    await task.rule("fail");
    expect((await task.challenge()).body.sentTo).toBe("owner");
    expect((await task.gold()).verdict).toBe("disputed");
    await task.rule("fail");
    expect((await task.gold()).verdict).toBe("fail");
  });
});

/** Imports one row for each text of letters: the judge's verdict, then each column's label. */
async function imported(task, rows, selection = "random") {
  const owner = await app.person("owner", { tasks: [task] });
  const columns = [..."xyz"].slice(0, rows[0].length - 1);
  const words = { p: "pass", f: "fail", c: "cannot-judge", "-": "" };
  const lines = rows.map((row, at) => [at, `q${at}`, "a", ...[...row].map((it) => words[it])].join());
  const mapping = { task, id: "id", input: "q", output: "a", selection, labels: columns.map((column) => ({ column })) };
  const text = [["id,q,a,j", ...columns].join(), ...lines].join("\n");
  const { id, status } = await importFile(
    app,
    owner,
    { ...mapping, verdicts: [{ column: "j", technique: "llm_judge", version: "a" }] },
    text,
  );
  expect(status).toBe("done");
  const path = `/tasks/${task}`;
  const { property } = await owner.get(`${path}/agreement`);
  return {
    owner,
    path,
    property,
    target: { kind: "import", id },
    void: () => owner.post(`${path}/voids`, { target: { kind: "import", id }, reason }),
    gold: async () => (await owner.get(`${path}/cases`)).cases.reverse().map(({ gold }) => gold[0]?.verdict),
    pairs: async () => (await owner.get(`${path}/calibration`)).evaluators[0].pairs,
  };
}

test("the majority settles all but ties in one entry, as its preview said, until one of its labels is void", async () => {
  const { owner, path, property, gold, pairs } = await imported("votes", [
    "pppf",
    "fffp",
    "ppf-",
    "pppp",
    "pc--",
    "pppc",
  ]);
  expect(await gold()).toEqual(["disputed", "disputed", "disputed", "pass", "ambiguous", "disputed"]);
  const entries = async () => (await owner.get("/ledger/verify")).entries;
  const before = await entries();
  const preview = await owner.post(`${path}/majority-ruling/preview`, { property });
  expect(preview).toMatchObject({
    settled: 3,
    fails: 1,
    left: 1,
    evaluators: [{ before: { pairs: 1 }, after: { pairs: 4 } }],
  });
  for (const settled of [3, 0])
    expect(await owner.post(`${path}/majority-ruling`, { property, reason })).toMatchObject({ settled, left: 1 });
  expect(await gold()).toEqual(["pass", "fail", "disputed", "pass", "ambiguous", "pass"]);
  expect([await pairs(), await entries()]).toEqual([4, before + 1]);

  const task = await sampled(["pass"], { overlap: 3 });
  const people = [await task.join(), await task.join(), await task.join()];
  for (const [at, person] of people.entries()) await person.answer(at ? "pass" : "fail");
  await task.owner.post(`${task.path}/majority-ruling`, { property: "quality", reason });
  expect((await influences(task)).rulings).toEqual({ own: 0, majority: 1 });
  await task.owner.post(`${task.path}/voids`, { target: { kind: "person", id: people[1].id }, reason });
  expect((await task.gold()).verdict).toBe("disputed");
});

test("the alternative annotator test needs three people, and its handicap decides a close call", async () => {
  // The judge is outvoted by everyone on 4 cases of 60, so each person's lead has a mean of 1/15 and t = -2.57 at 0.15.
  const rows = [...Array(56).fill("pppp"), ...Array(4).fill("fppp")];
  const three = await imported("three", rows);
  const altTest = async ({ owner, path }, query = "") => (await owner.get(`${path}/agreement${query}`)).altTest;
  expect(await altTest(three)).toMatchObject([{ winningRate: 1, advantage: expect.closeTo(56 / 60), people: 3 }]);
  expect(await altTest(three, "?epsilon=0.1")).toMatchObject([{ winningRate: 0 }]);
  expect((await three.owner.try.get(`${three.path}/agreement?epsilon=much`)).status).toBe(422);
  expect(
    await altTest(
      await imported(
        "two",
        rows.map((row) => row.slice(0, 3)),
      ),
    ),
  ).toEqual([]);
});

describe("voiding", () => {
  test("brings back what the voided labels had overwritten, unless that is void too", async () => {
    const first = await imported("overwritten", ["pp", "pp"]);
    const second = await imported("overwritten", ["pf", "pp"]);
    await second.void();
    expect([await first.gold(), await first.pairs()]).toEqual([["pass", "pass"], 2]);
    const third = await imported("overwritten", ["pf", "pp"]);
    await first.void();
    await third.void();
    expect(await first.gold()).toEqual([undefined, undefined]);
    expect((await first.owner.get("/ledger/verify")).faults).toEqual([]);
  });

  test("leaves labels that come again as hand-picked out of the rates, and counts them if they come as random", async () => {
    const random = await imported("picked", ["pp", "ff"]);
    await random.void();
    const picked = await imported("picked", ["pp", "ff"], "handpicked");
    expect([await picked.gold(), await picked.pairs()]).toEqual([["pass", "fail"], 0]);
    const overwriting = await imported("picked", ["pf", "fp"]);
    expect(await picked.pairs()).toBe(2);
    const preview = await picked.owner.post(`${picked.path}/voids/preview`, { target: overwriting.target });
    await overwriting.void();
    expect([await picked.gold(), await picked.pairs(), preview.evaluators[0].after.pairs]).toEqual([
      ["pass", "fail"],
      0,
      0,
    ]);
  });

  test("takes a ruling with the last of its labels, for good", async () => {
    const split = await imported("revived", ["ppf"]);
    await split.owner.post(`${split.path}/cases/0/adjudication`, { property: split.property, verdict: "fail", reason });
    await split.void();
    expect(await (await imported("revived", ["ppp"])).gold()).toEqual(["pass"]);
    const { labels } = await split.owner.get(`${split.path}/cases/0`);
    expect(labels.find(({ adjudication }) => adjudication).status).toBe("voided");
  });

  test("tells people with one name apart, and brings back no earlier label of the person voided", async () => {
    const task = await sampled(["pass"], { overlap: 2 });
    const twins = [await task.join("reviewer", { name: "Sam" }), await task.join("reviewer", { name: "Sam" })];
    for (const person of twins) await person.answer("pass");
    await putLabels(app, twins[0], task.name, { 0: "fail" });
    const { sources } = await task.owner.get(`${task.path}/label-sources`);
    expect(sources.map(({ name }) => name).sort()).toEqual(twins.map(({ email }) => `Sam (${email})`).sort());
    await task.owner.post(`${task.path}/voids`, { target: { kind: "person", id: twins[0].id }, reason });
    expect((await task.owner.get(`${task.path}/cases/0`)).labels.map(({ status }) => status)).toEqual([
      "voided",
      "live",
      "voided",
    ]);
  });
});
