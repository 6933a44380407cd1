import { expect, test } from "vitest";
import { loadTask } from "@/lib/server/core/tasks/find-task";
import { gatherSuccession } from "@/lib/server/governance/motions/gather-succession";
import { judgeKey, putLabels } from "@/test/builders";
import { testConsole } from "@/test/console";
import { governedTask } from "@/test/governance";
import { importFile } from "@/test/imports";
import { labelledReplies, numbers, truthOf, unjudged, verdictOn } from "@/test/labelled-replies";
import { trainAndRegister } from "@/test/classifiers";
import { runnerRig } from "@/test/runner";

const app = testConsole();
const { rig, work, sweep } = runnerRig(app);

const [WORDS, CASCADE, CHEAP] = ["words", "cascade", "cheap"].map((version) => `quality:classifier:${version}`);
const CLASSIFIER = { kind: "classifier" };
const BOTH = { kind: "cascade", first: CHEAP, then: judgeKey() };
const labelled = (count, options?) => labelledReplies(app, rig.owner, count, options);
const jsonl = (rows) => rows.map((row) => JSON.stringify(row)).join("\n");

/** A judge that reports no cost, scores from 0 to 100, and abstains on every fourth case. */
const cheapOn = (number) =>
  number % 4
    ? { evaluator: CHEAP, verdict: truthOf(number), score: truthOf(number) === "pass" ? 90 : 10 }
    : { evaluator: CHEAP, verdict: "abstained" };
const sendVerdicts = ({ owner, path }, cases, verdictOf) =>
  owner.post(`${path}/verdicts`, { verdicts: cases.map((it) => ({ case: `r${it}`, ...verdictOf(it) })) });

async function registerThreshold({ owner, path }, version, method) {
  const draft = { property: "quality", version, method: { kind: "threshold", ...method } };
  const { id, key } = await owner.post(`${path}/runnables`, draft);
  await owner.post(`${path}/runnables/${id}/registration`, {});
  await work();
  return key;
}

test("a cascade's share and cost count the cases on which its first judge abstains, and no hand-picked label", async () => {
  const task = await labelled(400);
  const { owner, path } = task;
  await sendVerdicts(task, numbers(400), cheapOn);
  await owner.post(`${path}/attestations`, { evaluator: CHEAP, reason: "It never saw them" });
  const { training, at } = await task.register("cascade", BOTH);
  const { report, saving } = await owner.get(`${at}/training`);
  expect(report.passes + report.fails + report.leftOut).toBe(400);
  expect(Math.abs(training.decidedShare - 0.75)).toBeLessThan(0.1);
  expect(saving.usdAMonth).toBeCloseTo(400 * 0.02 * training.decidedShare);
  const { sides } = await owner.get(`${path}/comparison?a=${CASCADE}`);
  expect(sides[0].costPerVerdictUsd).toBeCloseTo(0.02 / 4);

  // Labels that no sample drew, on which the first judge is wrong.
  const picked = numbers(100, 400);
  await task.send(picked.map((it) => ({ ...unjudged(it), verdicts: [verdictOn(it), { ...cheapOn(1), score: 95 }] })));
  await putLabels(app, owner, task.name, Object.fromEntries(picked.map((it) => [`r${it}`, "fail"])));
  expect((await owner.get(`${(await task.train("again", BOTH)).at}/training`)).report.chosen).toEqual(report.chosen);

  const mistaken = { kind: "cascade", first: judgeKey("risk"), then: judgeKey() };
  const risk = (it) => ({ evaluator: mistaken.first, verdict: "pass", score: Number(truthOf(it) === "fail") });
  await sendVerdicts(task, numbers(400), risk);
  const given = await task.train("given", { ...mistaken, band: { failBelow: 0.2, passAbove: 0.8 } });
  expect(given.training.problem).toMatch(/scores failures higher than passes.*reversed: true/);
});

test("a cascade whose second judge reports no cost claims none either", async () => {
  const { owner, path } = await governedTask(app, {}, { owner: rig.owner });
  const rows = numbers(200).map((it) => ({ ...unjudged(it), gold: truthOf(it) }));
  const columns = { id: "id", input: "input", output: "output", labels: [{ column: "gold" }], selection: "random" };
  const verdicts = [{ column: "gold", technique: "llm_judge", version: "a" }];
  await importFile(app, owner, { task: path.split("/")[2], ...columns, verdicts }, jsonl(rows), "a.jsonl");
  await trainAndRegister(app, owner, path, "quality", "words", CLASSIFIER);
  await trainAndRegister(app, owner, path, "quality", "cascade", { ...BOTH, first: WORDS });
  expect((await owner.get(`${path}/comparison?a=${CASCADE}`)).sides[0].costPerVerdictUsd).toBeNull();
});

test("what a classifier was trained on is in no trial, agreement or pass rate of it", async () => {
  // One fail in seven is labelled a pass, so that it makes mistakes.
  const task = await labelled(300, { gold: (it) => (it % 7 ? truthOf(it) : "pass") });
  const { owner, path } = task;
  const golds = Object.fromEntries(numbers(300).map((it) => [`r${it}`, it % 7 ? truthOf(it) : "pass"]));
  await putLabels(app, await app.person("reviewer"), task.name, golds);
  const { at } = await task.train("words", CLASSIFIER);
  const { leftOut } = (await owner.get(`${at}/training`)).report;
  await owner.post(`${at}/run`, { over: "gold" });
  await work();
  const [trial, comparison] = [await owner.get(`${at}/trial`), await owner.get(`${at}/comparison`)];
  expect([trial.judged, comparison.compared]).toEqual([leftOut, leftOut]);

  await owner.post(`${at}/registration`, {});
  await work();
  const { judges } = await owner.get(`${path}/agreement`);
  expect(Object.fromEntries(judges.map(({ key, cases }) => [key, cases]))).toEqual({
    [judgeKey()]: 300,
    [WORDS]: leftOut,
  });
  const passes = Object.values(golds).filter((it) => it === "pass").length;
  expect((await owner.get(`${path}/pass-rate?evaluator=${WORDS}`)).corrected.estimate).toBeCloseTo(passes / 300, 6);
});

test("a judge that sees only what is passed on or sampled does not bend the pass rate", async () => {
  const task = await labelled(300);
  const { owner, path } = task;
  await sendVerdicts(task, numbers(300), cheapOn);
  await task.register("cascade", BOTH);
  app.advance(2);
  const later = numbers(900, 300);
  await task.send(later.map((it) => ({ ...unjudged(it), verdicts: [cheapOn(it)] })));
  await sweep();
  const waiting = async () =>
    (await owner.get(`${path}/evaluators/${judgeKey()}/waiting?limit=1000`)).cases.map(({ id }) => Number(id.slice(1)));
  await sendVerdicts(task, await waiting(), verdictOn);
  const passRate = (query = "") => owner.get(`${path}/pass-rate?evaluator=${judgeKey()}${query}`);
  expect((await passRate()).projection).toMatchObject({ rate: null, explanation: expect.stringMatching(/hard cases/) });

  await owner.post(`${path}/samples`, { properties: ["quality"], size: 300, confirmFails: false });
  await sendVerdicts(task, await waiting(), verdictOn);
  const drawn = await app.db.query`
    SELECT c.external_id AS id FROM queue_items q JOIN cases c ON c.id = q.case_id JOIN tasks t ON t.id = q.task_id
    WHERE t.name = ${task.name} AND q.open`;
  await putLabels(app, owner, task.name, Object.fromEntries(drawn.map(({ id }) => [id, truthOf(Number(id.slice(1)))])));
  const { corrected } = await passRate(`&from=${app.now.toISOString().slice(0, 10)}`);
  expect(Math.abs(corrected.estimate - 2 / 3)).toBeLessThan(0.12);
  expect(corrected.upper - corrected.lower).toBeLessThan(0.15);
});

test("a cascade reads labels that came after its classifier, and a threshold version as the judge under it", async () => {
  const task = await labelled(150);
  const { owner, path } = task;
  await task.register("words", CLASSIFIER);
  const later = numbers(300, 150);
  await task.send(later.map((it) => ({ ...unjudged(it), verdicts: [verdictOn(it)] })));
  await owner.post(`${path}/samples`, { properties: ["quality"], size: 300, confirmFails: false });
  await putLabels(app, owner, task.name, Object.fromEntries(later.map((it) => [`r${it}`, truthOf(it)])));
  const dear = (it) => ({ ...verdictOn(it), evaluator: judgeKey("dear"), score: truthOf(it) === "pass" ? 4 : 2 });
  await sendVerdicts(task, numbers(450), dear);
  await work();
  const first = await registerThreshold(task, "strict", { of: WORDS, passAt: 0.9 });
  const then = await registerThreshold(task, "cut", { of: judgeKey("dear"), passAt: 3 });

  const ranked = (await owner.get(`${path}/ranking`)).properties[0].judges.find(({ key }) => key === then);
  const reader = { db: app.db, now: app.now, task: await loadTask(app.db, task.name) };
  const { facts } = await gatherSuccession(reader, then, "succession");
  expect([ranked.costPerVerdictUsd, facts.candidate.traffic.costUsd]).toEqual(
    [0.02, 0.02].map((it) => expect.closeTo(it)),
  );

  const band = { failBelow: null, passAbove: null };
  const { method, at } = await task.register("cascade", { kind: "cascade", first, then, band });
  const { report, stageCosts } = await owner.get(`${at}/training`);
  expect([method.first, report.passes + report.fails + report.leftOut]).toEqual([WORDS, 450]);
  expect(stageCosts.second).toBeCloseTo(0.02);

  await task.send([unjudged(1005)]);
  await sweep();
  expect((await owner.get(`${path}/evaluators/${judgeKey("dear")}/waiting`)).cases).toEqual([
    { id: "r1005", why: "passed_on" },
  ]);
  await sendVerdicts(task, [1005], (it) => ({ ...dear(it), verdict: "pass" }));
  expect(await task.verdict("r1005", CASCADE)).toMatchObject({ verdict: "fail", decidedBy: then, costUsd: 0.02 });
});

test("a blocking threshold version of a classifier answers the gate at once, and its classifier cannot be retired", async () => {
  const task = await labelled(150);
  const { owner, path } = task;
  await task.register("words", CLASSIFIER);
  const key = await registerThreshold(task, "cut", { of: WORDS, passAt: 0.5 });
  const act = { kind: "retire", evaluator: WORDS };
  expect((await owner.post(`${path}/mendings/preview`, { act })).effects.join()).toMatch(/cut will stop judging/);

  const clear = numbers(400, 150).filter((it) => it % 5);
  await task.send(clear.map(unjudged));
  await owner.post(`${path}/samples`, { properties: ["quality"], size: 400, confirmFails: false });
  await putLabels(app, owner, task.name, Object.fromEntries(clear.map((it) => [`r${it}`, truthOf(it)])));
  await work();
  await task.pass({ kind: "succession", candidate: key });
  await task.send([unjudged(1002)]);
  expect(await task.gate("r1002")).toBe("block");
  const { error } = await owner.try.post(`${path}/retirements`, { evaluator: WORDS, reason: "It seems unused" });
  expect(error).toMatchObject({ code: "cannot_retire", message: expect.stringContaining("needs the verdicts") });

  // The gate waits on the classifier too, so muting it does not hide that it has stopped.
  await owner.put(`${path}/evaluators/${WORDS}/mute`);
  const where = { key: WORDS, taskId: (await loadTask(app.db, task.name)).id };
  await app.db.orm.runnable.updateMany({ where, data: { problem: "Its endpoint is gone." } });
  await task.monitor();
  expect((await owner.get(`${path}/alerts`)).alerts.filter(({ kind }) => kind === "stopped")).toMatchObject([
    { severity: "critical", evaluator: key, title: "Quality classifier words has stopped judging", mutable: false },
  ]);
});

test("undoing the import of a stage's verdicts takes a cascade's with them, and it follows the corrected file", async () => {
  const task = await labelled(200);
  const { owner, name } = task;
  const verdicts = [{ column: "score", technique: "classifier", version: "cheap", passAt: 50 }];
  const load = (scoreOf) => {
    const rows = numbers(200).map((it) => ({ ...unjudged(it), class: `c${it % 2}`, score: scoreOf(it) }));
    const mapping = { task: name, id: "id", input: "input", output: "output", class: "class", verdicts };
    return importFile(app, owner, mapping, jsonl(rows), "scores.jsonl");
  };
  const scoreOf = (it) => (truthOf(it) === "pass" ? 90 : 10);
  const { id } = await load((it) => (it === 3 ? 95 : scoreOf(it)));
  await task.register("cascade", { ...BOTH, band: { failBelow: 30, passAbove: 70 } });
  const cut = await registerThreshold(task, "cut", { of: CHEAP, passAt: 60 });
  const derived = async () => [(await task.verdict("r3", CASCADE))?.verdict, (await task.verdict("r3", cut))?.verdict];
  expect(await derived()).toEqual(["pass", "pass"]);

  expect((await owner.get(`/imports/${id}/undo`)).effects.join()).toMatch(/cascade and .* cut will lose the verdicts/);
  await owner.post(`/imports/${id}/undo`, { reason: "The wrong column" });
  expect(await derived()).toEqual([undefined, undefined]);
  await load(scoreOf);
  expect(await derived()).toEqual(["fail", "fail"]);
});
