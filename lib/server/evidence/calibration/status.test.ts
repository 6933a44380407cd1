import { expect, test } from "vitest";
import { describeGroups, describeOpenRange } from "@/lib/rules/calibration/describe-labels";
import { describeChange } from "@/lib/rules/dashboards/describe-change";
import { spendBudgets } from "@/lib/server/evidence/samples/budgets";
import { judge, judgeKey, putLabels } from "@/test/builders";
import { testConsole } from "@/test/console";
import { bundleFaults } from "@/test/governance";
import { importFile } from "@/test/imports";
import { flawless, judgedTask } from "@/test/judged";
import { runQueuedJobs } from "@/test/run-queued-jobs";

// The ways in which ordinary use could earn a judge a status that it does not deserve.

const app = testConsole();

const read = async (task, version = "a") =>
  (await task.read("calibration")).evaluators.find((it) => it.version === version);
const propose = (task, version = "a") =>
  task.owner.try.post(`${task.path}/motions`, { kind: "succession", candidate: judgeKey(version), reason: "Measured" });
const unmet = async (task, version?) => (await propose(task, version)).error?.details.filter(({ ok }) => !ok) ?? [];
async function trust(task, version?) {
  const governor = await app.person("governor");
  const { id, evidenceSha256 } = (await propose(task, version)).body;
  await governor.post(`/motions/${id}/votes`, { decision: "approve", evidenceSha256, reason: "Shown" });
  return governor;
}

/** A task whose judge `late` came after 80 labels, and agrees with every one. */
async function tunedTask() {
  const task = await judgedTask(app);
  const ids = await task.send(5, ...flawless());
  await task.label();
  app.advance(0.1);
  await task.owner.post(`${task.path}/evaluators`, judge("late"));
  const verdicts = ids.map((id, at) => ({ case: id, evaluator: judgeKey("late"), verdict: at < 40 ? "fail" : "pass" }));
  await task.owner.post(`${task.path}/verdicts`, { verdicts });
  return task;
}

test("a judge that may have been tuned to the labels has one status everywhere, which fresh labels decide", async () => {
  const task = await tunedTask();
  const statuses = async () => [
    (await read(task, "late")).status,
    (await task.read("trend", { evaluator: judgeKey("late") })).gold.status,
    (await task.read("health")).graders.find(({ key }) => key === judgeKey("late")).status,
    (await unmet(task, "late"))[0].message.match(/late is (\w+)/)[1],
  ];
  expect(await statuses()).toEqual(Array(4).fill("uncalibrated"));
  expect(await read(task, "late")).toMatchObject({
    basis: "all",
    possiblyTuned: true,
    pairs: 80,
    canDraw: false,
    canAttest: true,
  });

  await task.labelled(
    5,
    [10, "fail", { late: "fail" }],
    [10, "fail", { late: "pass" }],
    [20, "pass", { late: "pass" }],
  );
  expect(await statuses()).toEqual(Array(4).fill("below"));
  expect(await read(task, "late")).toMatchObject({ basis: "fresh", pairs: 40, olderGold: 80, tpr: { estimate: 0.5 } });
  expect(
    (await task.owner.get(`${task.path}/cases?counted=true&limit=500&evaluator=${judgeKey("late")}`)).cases,
  ).toHaveLength(40);
});

test("an owner's attestation makes the older labels fresh, and is one ledger entry", async () => {
  const task = await tunedTask();
  const attest = (evaluator) => task.owner.try.post(`${task.path}/attestations`, { evaluator, reason: "Bought in" });
  expect((await attest("quality:human:1")).error.code).toBe("not_a_grader");
  await attest(judgeKey("late"));
  await attest(judgeKey("late"));
  expect(await read(task, "late")).toMatchObject({ status: "meets", basis: "fresh", canAttest: false });
  expect(await app.db.orm.ledgerEntry.count({ where: { task: task.name, type: "judge.attested" } })).toBe(1);
});

test("an import's `unseen` is that attestation, which a pipeline's key cannot give and an undo takes back", async () => {
  const task = await judgedTask(app);
  const ids = await task.send(5, ...flawless());
  await task.label();
  app.advance(0.1);
  const rows = ids.map((id, at) => `${id},question ${id},answer ${id},${at < 40 ? "fail" : "pass"}`);
  const send = (who, version, unseen) => {
    const verdicts = [{ column: "said", technique: "llm_judge", version, unseen }];
    const mapping = { task: task.name, id: "id", input: "q", output: "a", verdicts };
    return importFile(app, who, mapping, ["id,q,a,said", ...rows].join("\n"), "verdicts.csv");
  };
  await send(task.owner, "tuned", undefined);
  await send(task.owner, "bought", true);
  expect([(await read(task, "tuned")).status, (await read(task, "bought")).status]).toEqual(["uncalibrated", "meets"]);
  await expect(send(await app.key("pipeline"), "tuned", true)).rejects.toThrow();
  expect((await send(await app.key("pipeline"), "tuned", false)).status).toBe("done");
  expect((await read(task, "tuned")).status).toBe("uncalibrated");

  const statusWithout = async ({ id }) => {
    await task.owner.post(`/imports/${id}/undo`, { reason: "The wrong box was ticked" });
    await runQueuedJobs(app.db, app.now);
    return (await read(task, "tuned")).status;
  };
  const [first, second] = [await send(task.owner, "tuned", true), await send(task.owner, "tuned", true)];
  expect([await statusWithout(first), await statusWithout(second)]).toEqual(["meets", "uncalibrated"]);
  const third = await send(task.owner, "tuned", true);
  await task.owner.post(`${task.path}/attestations`, { evaluator: judgeKey("tuned"), reason: "Bought in" });
  expect(await statusWithout(third)).toBe("meets");
});

test("labels that an approved decision counted stay fresh", async () => {
  const task = await tunedTask();
  await task.owner.patch(`${task.path}/policy`, { freshGold: false });
  const governor = await trust(task, "late");
  const { id, evidenceSha256 } = await task.owner.post(`${task.path}/motions`, {
    kind: "policy",
    policy: { freshGold: true },
    reason: "Stricter",
  });
  await governor.post(`/motions/${id}/votes`, { decision: "approve", evidenceSha256, reason: "Yes" });
  expect(await read(task, "late")).toMatchObject({ status: "meets", basis: "fresh" });
});

/** Twenty questions, half of them failures, each judged rightly ten times. */
const tenTimes = (fieldsOf) =>
  Array.from({ length: 20 }, (_, at) => [10, at % 2 ? "pass" : "fail", at % 2 ? "pass" : "fail", fieldsOf(at)]);

test.each([
  ["an input", (at) => ({ input: `question ${at}` })],
  ["a group", (at) => ({ group: `conversation ${at}` })],
  ["a scenario", (at) => ({ scenario: `scenario ${at}` })],
  ["the task's one input and an output", (at) => ({ input: "Write a poem", output: `poem ${at}` })],
])("cases that share %s are worth one", async (_, fieldsOf) => {
  const task = await judgedTask(app);
  await task.labelled(1, ...tenTimes(fieldsOf));
  const figures = await read(task);
  expect(figures).toMatchObject({
    status: "inconclusive",
    designEffect: { tpr: 10, tnr: 10 },
    tpr: { lower: expect.closeTo(0.025 ** 0.1) },
  });
  expect(describeGroups(figures)).toMatch(/^200 labels on 20 groups of related cases are worth about 20 independent/);
  expect(await unmet(task)).toMatchObject([{ name: "meets_bar", step: { label: "Bring in more cases" } }]);
  expect(figures.explanation).toMatch(
    /Between \d+ and [\d,]+ more labels .* Every case has been drawn|At least \d+ more labels.* Every case has been drawn/,
  );
});

test("the input groups nothing under `groupBy: case`, nor while every case has the same", async () => {
  const task = await judgedTask(app);
  await task.labelled(1, ...flawless({ input: { a: 1, b: 2 } }));
  await task.send(1, [1, null, "pass", { input: { b: 2, a: 1 } }]);
  expect((await read(task)).status).toBe("meets");
  await task.send(1, [1, null, "pass"]);
  expect((await read(task)).designEffect).toEqual({ tpr: 40, tnr: 40 });
  await task.owner.patch(`${task.path}/policy`, { groupBy: "case" });
  expect((await read(task)).status).toBe("meets");
});

test("a handoff on grouped cases verifies", async () => {
  const task = await judgedTask(app);
  await task.labelled(
    1,
    ...Array.from({ length: 40 }, (_, at) => [
      [2, "fail", "fail", { group: `f${at}` }],
      [2, "pass", "pass", { group: `p${at}` }],
    ]).flat(),
  );
  expect(await bundleFaults(await trust(task))).toEqual([]);
});

test("the best of many judges needs more evidence than one alone", async () => {
  const versions = ["a", "b", "c", "d"];
  const unmetAmong = async (judges) => {
    const task = await judgedTask(app, { judges });
    const all = (verdict) => Object.fromEntries(judges.map((version) => [version, verdict]));
    await task.labelled(1, [25, "fail", all("fail")], [25, "pass", all("pass")]);
    expect((await read(task)).status).toBe("meets");
    return (await unmet(task)).map(({ name }) => name);
  };
  expect([await unmetAmong(["a"]), await unmetAmong(versions)]).toEqual([[], ["best_of_many"]]);
});

test("many disputes give the range that they leave open", async () => {
  const task = await judgedTask(app);
  await task.labelled(1, ...flawless());
  const ids = await task.send(1, [10, "pass", "pass"], [1, "pass", "pass"]);
  await task.label();
  await putLabels(
    app,
    await app.person("reviewer"),
    task.name,
    Object.fromEntries(ids.slice(0, 10).map((id) => [id, "fail"])),
  );
  const figures = await read(task);
  expect(figures.status).toBe("inconclusive");
  expect(describeOpenRange(figures)).toMatch(/not settled 10 cases.* catches 80% to 100% of failures/);
});

test("a good past hides no fall, and a blocking judge under its bar alerts", async () => {
  const task = await judgedTask(app);
  await task.labelled(20, ...flawless());
  await trust(task);
  // Cases that were labelled in the same moment as the handoff, and on its day, are not watched.
  await task.labelled(20, [12, "fail", "pass"]);
  await task.owner.post(`${task.path}/monitor`);
  expect((await read(task)).status).toBe("inconclusive");
  expect((await task.read("alerts")).alerts.map(({ kind }) => kind)).toContain("under_bar");

  const other = await judgedTask(app);
  await other.labelled(20, [400, "fail", "fail"], [40, "pass", "pass"]);
  for (const daysAgo of [5, 4, 3, 2, 1]) await other.labelled(daysAgo, [7, "fail", "fail"], [3, "fail", "pass"]);
  expect(await read(other)).toMatchObject({
    tpr: { estimate: expect.closeTo(435 / 450) },
    newest: { tpr: { estimate: expect.closeTo(0.7), pairs: 50 } },
  });
});

test("an alarm waits for unconfirmed fails, and after a recovery the drift page says what the status says", async () => {
  const task = await judgedTask(app);
  await app.person("reviewer");
  await task.labelled(20, [200, "fail", "fail"], [40, "pass", "pass"]);
  for (const daysAgo of [10, 9]) await task.labelled(daysAgo, [4, "fail", "pass"]);
  expect(await read(task)).toMatchObject({ status: "meets", alarmWaits: true });
  app.advance(3);
  expect(await read(task)).toMatchObject({ status: "below", alarmWaits: false });
  await task.labelled(5, ...flawless());
  const { gold } = await task.read("trend");
  expect([gold.status, gold.period.tpr]).toEqual(["meets", (await read(task)).tpr]);
  expect(describeChange(gold)).toMatch(/^It has recovered\. Since the alarm on .* it catches 100%/);
});

test("a weekly sample follows the blocking judge, unless it is told not to or the judge has gone quiet", async () => {
  const task = await judgedTask(app);
  await task.labelled(1, ...flawless());
  await trust(task);
  const traffic = [
    [980, "pass", "pass"],
    [20, "fail", "fail"],
  ];
  const lastDraw = async () =>
    (await task.read("samples")).samples
      .toSorted((a, b) => a.id - b.id)
      .at(-1)
      .rounds.at(-1).by;
  await task.send(0, ...traffic);
  const { id } = await task.owner.post(`${task.path}/budgets`, { properties: ["quality"], size: 40 });
  expect(await lastDraw()).toEqual([judgeKey()]);

  await task.label({ size: 1 });
  app.advance(7);
  await task.send(0, [500, "pass", {}]);
  await spendBudgets.run({ db: app.db, now: app.now });
  expect(await lastDraw()).toEqual([]);

  await task.owner.delete(`${task.path}/budgets/${id}`);
  app.advance(9);
  await task.send(0, ...traffic);
  await task.owner.post(`${task.path}/budgets`, { properties: ["quality"], size: 100, by: [] });
  expect(await lastDraw()).toEqual([]);
});
