import { describe, expect, onTestFinished, test } from "vitest";
import { judge, judgeKey } from "@/test/builders";
import { testConsole } from "@/test/console";
import { governedTask } from "@/test/governance";
import { flawless, judgedTask } from "@/test/judged";
import { startReceiver } from "@/test/receiver";
import { runQueuedJobs } from "@/test/run-queued-jobs";

const app = testConsole();
const CHECK = "quality:deterministic:1";

const inboxOf = async (person, { name }) => (await person.get("/inbox")).items.filter((it) => it.task === name);
const kindsOf = (list) => list.map(({ kind, type }) => kind ?? type);
const monitor = ({ owner, path }) => owner.post(`${path}/monitor`);
const alertsOf = async ({ owner, path }, state = "open") => (await owner.get(`${path}/alerts?state=${state}`)).alerts;

/** Adds a webhook for the task. The function that it gives returns what has arrived since it was last called. */
async function listen({ name }, format = "plain") {
  const receiver = await startReceiver();
  onTestFinished(receiver.close);
  await (await app.person("admin")).post("/webhooks", { name: format, url: receiver.url, tasks: [name], format });
  return async () => {
    await runQueuedJobs(app.db, app.now);
    return receiver.requests.splice(0).map(({ body }) => JSON.parse(body));
  };
}

describe("a problem", () => {
  test("in eight classes is nine alerts and events but one notice, though two checks run at once", async () => {
    const task = await judgedTask(app);
    const [plain, slack] = [await listen(task), await listen(task, "slack")];
    await task.send(0, ...Array.from({ length: 8 }, (_, at) => [5, null, "error", { class: `c${at}` }]));
    await Promise.all([1, 2].map(() => monitor(task)));
    const alerts = await alertsOf(task);
    expect(alerts.map((it) => it.class).sort()).toEqual(["c0", "c1", "c2", "c3", "c4", "c5", "c6", "c7", null]);
    expect(await inboxOf(task.owner, task)).toMatchObject([
      {
        title: "Quality judge a too often ends in an error",
        message: expect.stringMatching(/classes “c.”(.*“c.”){7}/),
      },
    ]);
    const idsOf = (events) => events.map(({ data }) => data.alert.id).sort();
    const ids = alerts.map(({ id }) => id).sort();
    expect(idsOf(await plain())).toEqual(ids);
    expect((await slack()).filter(({ text }) => !text.includes("Quality judge a"))).toMatchObject([
      { text: `${task.name}: 5 more alerts opened` },
    ]);

    await task.owner.post(`${task.path}/alerts/${ids[0]}/problem/acknowledgement`);
    expect((await alertsOf(task)).filter((it) => it.acknowledged)).toHaveLength(9);

    app.advance(32);
    await monitor(task);
    const closings = await plain();
    expect([idsOf(closings), [...new Set(kindsOf(closings))]]).toEqual([ids, ["closed.abstention"]]);
    expect(await slack()).toHaveLength(5);
    expect(await inboxOf(task.owner, task)).toMatchObject([
      { kind: "closed.abstention", title: "Closed: Quality judge a too often ends in an error", read: false },
      { kind: "alert.abstention", read: true },
    ]);
  });

  test("brings a new notice when it gets worse, but not when it spreads, and again once it has returned", async () => {
    const task = await judgedTask(app);
    const events = await listen(task);
    const step = async (...runs) => {
      await task.labelled(0, ...runs);
      await monitor(task);
      const items = await inboxOf(task.owner, task);
      if (items.length) await task.owner.post("/inbox/read", { upTo: items[0].id });
      return items;
    };
    const missed = (name) => [3, "fail", "pass", { class: name }];
    const [first] = await step(...flawless(), missed("long"));
    expect(first).toMatchObject({ kind: "alert.class_below", read: false });
    expect(await step(missed("short"))).toMatchObject([
      { id: first.id, read: true, title: "Quality judge a is below the bar in 2 classes" },
    ]);
    expect(await step([40, "fail", "pass"])).toMatchObject([
      { kind: "alert.below", read: false, message: expect.stringContaining("in the classes “long” and “short”.") },
    ]);
    expect(kindsOf(await events())).toEqual(["alert.class_below", "alert.class_below", "alert.below"]);

    expect(await step([200, "fail", "fail"])).toMatchObject([{ kind: "alert.class_below", read: true }]);
    expect(await events()).toMatchObject([
      { type: "closed.below", data: { message: expect.stringContaining("the problem has not") } },
    ]);
    await step(...flawless({ class: "long" }), ...flawless({ class: "short" }));
    expect(kindsOf(await step(missed("new")))).toEqual([
      "alert.class_below",
      "closed.class_below",
      "alert.class_below",
    ]);
  });

  test("holds a drifted judge's suspension, of which a governor still hears", async () => {
    const task = await governedTask(app);
    await task.label({ passes: 60, fails: 60 });
    await task.trust();
    const events = await listen(task);
    app.advance(2);
    await task.label({ fails: 30, verdicts: () => ({ a: "pass" }), fields: { class: "long" } });
    await task.monitor();
    const news = async (person) => (await inboxOf(person, task)).filter(({ kind }) => !kind.startsWith("motion."));
    expect(await news(task.owner)).toMatchObject([
      {
        kind: "alert.drift",
        title: expect.stringMatching(/^Quality judge a has drifted/),
        message: expect.stringMatching(/class “long”.*It is suspended/),
      },
    ]);
    expect(kindsOf(await news(task.governor))).toEqual(["grader.suspended"]);
    const sent = await events();
    expect(kindsOf(sent)).toEqual(expect.arrayContaining(["grader.suspended", "alert.drift", "alert.class_below"]));
    expect(sent.map(({ data }) => data.title + data.message).join()).not.toContain(":llm_judge:");
  });

  test("for each of eight judges is five notices", async () => {
    const judges = [..."abcdefgh"];
    const task = await judgedTask(app, { judges });
    await task.send(0, [20, null, Object.fromEntries(judges.map((it) => [it, "error"]))]);
    await monitor(task);
    const items = await inboxOf(task.owner, task);
    expect([items.length, items.at(-1).title]).toEqual([5, "4 more problems opened"]);
  });

  test("that was stored with keys in its text is read with names", async () => {
    const task = await judgedTask(app);
    await task.send(0, [20, null, "error"]);
    await monitor(task);
    const data = { title: `${judgeKey()} has gone silent` };
    await app.db.orm.alert.updateMany({ where: { id: (await alertsOf(task))[0].id }, data });
    await app.db.orm.inboxItem.updateMany({ where: { task: task.name }, data });
    const named = { title: "Quality judge a has gone silent" };
    expect([...(await alertsOf(task)), ...(await inboxOf(task.owner, task))]).toMatchObject([named, named]);
  });
});

describe("a mute", () => {
  const mutePath = ({ path }, key = judgeKey()) => `${path}/evaluators/${encodeURIComponent(key)}/mute`;
  const mutesOf = async ({ owner, path }) => (await owner.get(`${path}/mutes`)).mutes;

  test("closes one judge's alerts, says who set it, and can be undone", async () => {
    const task = await judgedTask(app, { judges: ["a", "b"] });
    await task.send(0, [20, null, { a: "error", b: "error" }]);
    await monitor(task);
    const events = await listen(task);
    const mute = { task: task.name, evaluator: judgeKey(), by: "owner", at: app.now.toISOString() };
    expect(await task.owner.put(mutePath(task))).toEqual(mute);
    app.advance(0.01);
    await task.owner.put(mutePath(task));
    await monitor(task);
    expect(await mutesOf(task)).toEqual([mute]);
    expect(await alertsOf(task)).toMatchObject([{ evaluator: judgeKey("b"), mutable: true }]);
    expect(await events()).toMatchObject([
      { type: "closed.abstention", data: { message: expect.stringContaining("owner muted the judge") } },
    ]);
    const unread = async () => (await inboxOf(task.owner, task)).filter(({ read }) => !read).length;
    expect(await unread()).toBe(1);

    await task.owner.delete(mutePath(task));
    await monitor(task);
    expect([await mutesOf(task), (await alertsOf(task)).length, await unread()]).toEqual([[], 2, 2]);
  });

  test("ends for good when the judge gains authority, and is refused while it has any", async () => {
    const task = await governedTask(app);
    await task.label({ passes: 60, fails: 60 });
    await task.owner.put(mutePath(task));
    await task.owner.post(`${task.path}/evaluators`, { ...judge("1"), technique: "deterministic" });
    expect(await mutesOf(task)).toHaveLength(1);
    await task.trust();
    expect(await mutesOf(task)).toEqual([]);
    const refusals = [judgeKey(), CHECK, "nothing"].map((key) => task.owner.try.put(mutePath(task, key)));
    expect((await Promise.all(refusals)).map(({ status }) => status)).toEqual([409, 409, 422]);

    await task.label({ fails: 60, verdicts: () => ({ a: "pass" }) });
    await task.monitor();
    expect((await alertsOf(task))[0]).toMatchObject({ suspended: true, mutable: false });
    expect((await task.owner.try.put(mutePath(task))).status).toBe(409);
  });
});
