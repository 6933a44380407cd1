import { expect, test } from "vitest";
import { alertKindSchema } from "@/lib/schemas/alert";
import { judge, judgeKey, putLabels } from "@/test/builders";
import { testConsole } from "@/test/console";
import { flawless, judgedTask } from "@/test/judged";
import { monitorTasks } from "./run-monitors";

const app = testConsole();
const CHECK = "quality:deterministic:1";
const setPolicy = (task, policy) => task.owner.patch(`${task.path}/policy`, policy);
const costing = (costUsd) => [{ evaluator: judgeKey(), verdict: "pass", costUsd }];

/** Two people label new cases, and differ on the first so many. */
async function overlap(task, cases, differing) {
  const ids = await task.send(0, [cases, null, {}, { class: "long" }]);
  await putLabels(app, task.owner, task.name, Object.fromEntries(ids.map((id) => [id, "pass"])));
  const second = ids.map((id, at) => [id, at < differing ? "fail" : "pass"]);
  await putLabels(app, await app.person("reviewer"), task.name, Object.fromEntries(second));
}

/** For each monitor: what falls just short of it, what then trips it, and what ends it. */
const STORIES = {
  drift: {
    async almost(task) {
      await task.labelled(20, ...flawless());
      await task.labelled(10, [7, "fail", "pass"]);
    },
    async cause(task) {
      await task.labelled(9, [1, "fail", "pass"]);
      await task.send(5, ...flawless());
    },
    cure: (task) => task.label(),
    says: /catches fewer failures.*alarm rose on the cases of/,
  },
  below: {
    almost: (task) => task.labelled(1, [2, "fail", "pass"]),
    cause: (task) => task.labelled(1, [1, "fail", "pass"]),
    cure: (task) => task.labelled(1, ...flawless()),
    says: /less often than the bar of 80%.*3 labelled cases/,
  },
  under_bar: {
    async almost(task) {
      await task.labelled(1, ...flawless());
      const motion = { kind: "succession", candidate: judgeKey(), reason: "It meets the bar" };
      const { id, evidenceSha256 } = await task.owner.post(`${task.path}/motions`, motion);
      const governor = await app.person("governor");
      await governor.post(`/motions/${id}/votes`, { decision: "approve", evidenceSha256, reason: "It does" });
      await task.labelled(1, [9, "fail", "pass"]);
    },
    async cause(task) {
      await task.labelled(1, [2, "fail", "pass"]);
      await task.send(1, ...flawless());
    },
    cure: (task) => task.label(),
    says: /catches failures 78%.*against a bar of 80%/,
  },
  class_below: {
    almost: (task) => task.labelled(1, ...flawless(), [2, "fail", "pass", { class: "long" }]),
    cause: (task) => task.labelled(1, [1, "fail", "pass", { class: "long" }]),
    cure: (task) => task.labelled(1, ...flawless({ class: "long" })),
    says: /below the bar in the class “long”/,
    class: "long",
  },
  stale_soon: {
    almost: (task) => task.labelled(22, ...flawless()),
    async cause(task) {
      app.advance(2);
      await task.send(0, ...flawless());
    },
    cure: (task) => task.label(),
    says: /passes the limit of 30 days/,
  },
  stale: {
    almost: (task) => task.labelled(29.5, ...flawless()),
    async cause(task) {
      app.advance(1);
      await task.send(0, ...flawless());
    },
    cure: (task) => task.label(),
    says: /30 days old, and the limit is 30 days/,
  },
  abstention: {
    almost: (task) =>
      task.send(1, [200, null, "pass"], [17, null, "pass", { class: "long" }], [3, null, "error", { class: "long" }]),
    cause: (task) => task.send(0, [10, null, "insufficient-evidence", { class: "long" }]),
    cure: () => app.advance(32),
    says: /43% \(25 to 63\) of 30 cases.*10 abstentions and 3 errors/,
    class: "long",
  },
  disagreement: {
    almost: (task) => overlap(task, 20, 6),
    cause: (task) => overlap(task, 10, 10),
    cure: (task) => overlap(task, 60, 0),
    says: /differed on 53% \(34 to 72\) of the last 30 cases/,
    class: "long",
  },
  verdict_shift: {
    async almost(task) {
      await task.send(14, [90, null, "pass"], [10, null, "fail"]);
      await task.send(1, [40, null, "pass"], [10, null, "fail"]);
    },
    cause: (task) => task.send(0, [30, null, "fail"]),
    cure: (task) => task.send(0, [300, null, "pass"]),
    says: /fails more cases.*50% \(39 to 61\).*10% \(5 to 18\)/,
  },
  exact_check: {
    async almost(task) {
      await task.owner.post(`${task.path}/evaluators`, { ...judge("1"), technique: "deterministic" });
      await task.send(1, [99, null, [{ evaluator: CHECK, verdict: "pass" }]]);
    },
    cause: (task) => task.send(0, [1, null, [{ evaluator: CHECK, verdict: "fail" }]]),
    cure: () => app.advance(8),
    says: /^The Quality check is failing.*failed 1 of 100 cases/,
  },
  silent: {
    async almost(task) {
      await task.send(3, [20, null, "pass"]);
      await task.send(1, [9, null, {}]);
    },
    cause: (task) => task.send(0, [1, null, {}]),
    cure: (task) => task.send(0, [1, null, "pass"]),
    says: /10 cases came since/,
  },
  cost: {
    async almost(task) {
      await setPolicy(task, { actionCostUsd: 0.1 });
      await task.send(1, [3, null, costing(0.1)]);
    },
    cause: (task) => task.send(0, [1, null, costing(0.5)]),
    cure: (task) => setPolicy(task, { actionCostUsd: 0.25 }),
    says: /cost \$0\.20 on average.*action costs \$0\.10/,
  },
  review_overdue: {
    async almost(task) {
      await setPolicy(task, { reviewCadenceDays: 7, owner: "the support team" });
      app.advance(7);
    },
    cause: () => app.advance(0.1),
    cure: (task) => task.owner.post(`${task.path}/reviews`, { note: "All is well" }),
    says: /asks the support team for a review every 7 days/,
  },
};

/** What a next step's page asks of the API must find something. */
async function follow({ owner, path }, href) {
  const { pathname, searchParams } = new URL(href, "http://localhost");
  const { property, by, size, from } = Object.fromEntries(searchParams);
  const pages = {
    cases: async () => (await owner.get(href)).cases.length,
    samples: async () => (await owner.post(pathname, { properties: [property], by: [by], size: +size, from })).queued,
    agreement: async () => (await owner.get(href)).disputed,
    compare: async () => (await owner.get(`${path}/comparison?${searchParams}`)).sides.length,
    drift: async () => Number((await owner.get(`${path}/health`)).reviewOverdue),
  };
  expect(await pages[pathname.slice(path.length + 1)]()).toBeGreaterThan(0);
}

// The others are tested beside what causes them: demotion, a cascade, the runner and a promotion.
test.each(alertKindSchema.exclude(["escapes", "passed_on", "stopped", "labels_stopped"]).options)(
  "%s opens once, explains itself, leads to its next step, is acknowledged and closes itself",
  async (kind) => {
    const { almost, cause, cure, says, class: name = null } = STORIES[kind];
    const task = await judgedTask(app);
    const { owner, path } = task;
    const check = async (state = "open") => {
      await owner.post(`${path}/monitor`);
      return (await owner.get(`${path}/alerts?state=${state}`)).alerts.filter((it) => it.kind === kind);
    };
    await almost(task);
    expect(await check()).toEqual([]);

    await cause(task);
    const opened = await check();
    expect(opened).toMatchObject([{ class: name, acknowledged: null }]);
    const [{ id, title, message, nextStep }] = opened;
    expect(`${title} ${message}`).toMatch(says);
    expect(`${title} ${message}`).not.toMatch(/:(llm_judge|deterministic):/);
    await follow(task, nextStep.href);

    await owner.post(`${path}/alerts/${id}/acknowledgement`);
    expect(await check()).toMatchObject([{ id, acknowledged: { by: "owner" } }]);
    expect((await owner.get("/inbox")).items.filter((it) => it.kind.startsWith("alert."))).toHaveLength(1);

    await cure(task);
    expect(await check()).toEqual([]);
    expect(await check("closed")).toMatchObject([{ id, closedAt: app.now.toISOString() }]);
    expect((await owner.try.post(`${path}/alerts/${id}/acknowledgement`)).status).toBe(409);
  },
);

test("the schedule checks a task every five minutes, and at the next minute after a label", async () => {
  await app.db.orm.task.updateMany({ data: { hidden: true } });
  const task = await judgedTask(app);
  const kindsAfter = async (minutes) => {
    app.advance(minutes / 1440);
    await monitorTasks.run({ db: app.db, now: app.now, signal: new AbortController().signal });
    return (await task.owner.get(`${task.path}/alerts`)).alerts.map(({ kind }) => kind);
  };
  await kindsAfter(0);
  await task.labelled(0, [3, "fail", "pass"]);
  expect(await kindsAfter(1)).toEqual(["below"]);
  await task.send(0, [20, null, "error"]);
  expect([await kindsAfter(1), await kindsAfter(4)]).toEqual([["below"], ["abstention", "below"]]);
});
