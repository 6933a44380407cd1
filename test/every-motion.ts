import { aCase, judge, judgeKey, putLabels, queuedCases } from "./builders";
import { EXACT, exact, governedTask, person } from "./governance";

// A simulated history with an approved motion of every kind, and a motion with every other outcome.

const reason = "Simulated.";
const promotion = { kind: "autonomy", to: "hotl" };
const opposite = { pass: "fail", fail: "pass" };

export async function decideEveryKind(app) {
  const people = { owner: await app.person(["owner", "reviewer"]), governor: await app.person("governor") };
  const open = (options) => governedTask(app, options, people);
  await handOverAndFallBack(app, await open({ judges: ["a", "b"] }));
  await promoteAndSwap(app, await open({ evaluators: [person, judge(), exact] }));
  await moveWithNoVote(app, open);
  await decideOnVotesAlone(await open({ initial_position: "hotl", evaluators: [person, blocking(judge())] }));
}

const blocking = (evaluator) => ({ ...evaluator, authority: "blocking" });

/** Imperfect judges, in two classes, on a random sample and on one that is stratified. */
async function handOverAndFallBack(app, task) {
  const verdicts = (truth, at) => ({
    a: at % 25 === 1 ? opposite[truth] : truth,
    b: at % 50 === 2 ? opposite[truth] : at % 100 === 3 ? "insufficient-evidence" : truth,
  });
  await task.label({ passes: 500, fails: 500, verdicts, fields: { class: "short" } });
  await task.trust("a");

  app.advance(0.01);
  const truthOf = (id) => (id % 3 ? "pass" : "fail");
  const cases = Array.from({ length: 600 }, (_, id) => aCase(id, verdicts(truthOf(id), id), { class: "long" }));
  await task.owner.post(`${task.path}/cases`, { cases });
  await task.owner.post(`${task.path}/samples`, { properties: ["quality"], size: 300, by: [judgeKey("b")] });
  const drawn = await queuedCases(app, task.name);
  await putLabels(app, task.owner, task.name, Object.fromEntries(drawn.map((id) => [id, truthOf(id)])));
  await task.trust("b");
  for (const version of ["b", "a"]) {
    await task.governor.post(`${task.path}/fallbacks`, { evaluator: judgeKey(version), reason });
  }
}

async function promoteAndSwap(app, task) {
  const { owner, path } = task;
  const passExactly = (ids) =>
    owner.post(`${path}/verdicts`, { verdicts: ids.map((id) => ({ case: id, evaluator: EXACT, verdict: "pass" })) });
  async function work(worker, counts) {
    const ids = await task.label({ ...counts, fields: { worker } });
    app.advance(0.001);
    await owner.post(`${path}/cases`, { cases: [aCase(`trial-${worker}`, {}, { worker, scenario: "s", trial: 1 })] });
    await passExactly([...ids, `trial-${worker}`]);
  }
  await owner.patch(`${path}/policy`, { minPassRate: 0.5 });
  await owner.post(`${path}/suites`, { name: "release", evaluators: [EXACT], scenarios: [{ id: "s", trials: 1 }] });
  await work("w1", { passes: 120, fails: 40 });
  await task.trust();
  await task.pass(promotion);
  app.advance(8);
  await work("w2", { passes: 60 });
  await task.pass({ kind: "worker", worker: "w2" });
  const eased = { name: "release", evaluators: [EXACT], scenarios: [{ id: "t", trials: 1 }] };
  await task.pass({ kind: "suite", suite: eased });
  await task.pass({ kind: "suite", retire: "release" });
  // The second follows an edge that the declaration lacks.
  for (const from of ["hotl", "hitl"]) await task.governor.post(`${path}/demotions`, { from, reason });
}

async function moveWithNoVote(app, open) {
  const window = { kind: "cases", size: 50 };
  const edge = { from: "hitl", to: "hotl", report: "promotion_report", execution: "automatic", window };
  const task = await open({ scopes: ["eu", "us"], promotion: edge, judges: [] });
  await task.pass({ kind: "declaration" });
  await task.label({ passes: 100, fields: { scope: "eu" } });
  await task.monitor();
  app.advance(1);
  const before = async (ids) => {
    for (const id of ids) await task.ask(id);
  };
  await task.label({ passes: 30, fails: 20, fields: { scope: "eu" }, before });
  await task.monitor();

  await task.owner.patch(`${task.path}/policy`, { minPassRate: 0.6 });
  await task.label({ passes: 100, fields: { scope: "us" } });
  await task.pass({ ...promotion, scope: "us" });
}

async function decideOnVotesAlone(task) {
  const { owner, governor, path } = task;
  const proposePolicy = async (policy) => (await task.propose({ kind: "policy", policy })).body;
  await task.pass({ kind: "declaration" });
  await task.label({ passes: 60, fails: 40 });
  await task.pass({ kind: "lift", evaluator: judgeKey() });

  await owner.post(`${path}/evaluators`, judge("adviser"));
  const { declaration, latestVersion } = await task.read();
  await owner.post("/tasks", { ...declaration, version: latestVersion + 1, deployment: "shadow" });
  await task.pass({ kind: "declaration" });
  for (const text of ["It is true", "It is true and whole"]) {
    await task.pass({ kind: "rubric", rubric: { ref: "quality_rubric", criteria: [{ id: "true", text }] } });
  }

  await owner.post(`${path}/cases`, { cases: ["Long", "long"].map((name) => aCase(name, {}, { class: name })) });
  await task.pass({ kind: "mend", act: { kind: "merge", from: "Long", into: "long" } });

  await task.vote(await proposePolicy({ minTpr: 0.5 }), governor, "reject");
  await owner.post(`/motions/${(await proposePolicy({ minTnr: 0.5 })).id}/withdrawal`, { reason });
  // The next decision makes this one stale.
  await proposePolicy({ margin: 0.1 });
  await task.pass({ kind: "policy", policy: { minTpr: 0.7, owner: "Simulated owner" } });
  await task.pass({ kind: "void", labels: { kind: "person", id: owner.id } });
  await task.monitor();
  // Left open, for a later version to decide.
  await proposePolicy({ holdHours: 24 });
}
