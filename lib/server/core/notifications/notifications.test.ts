import { setTimeout as sleep } from "node:timers/promises";
import { Webhooks } from "openai/resources/webhooks";
import { describe, expect, onTestFinished, test } from "vitest";
import { addDays } from "@/lib/common/time";
import { lockLedger } from "@/lib/server/platform/db/locks";
import { newTask } from "@/test/builders";
import { testConsole } from "@/test/console";
import { testServerUrl } from "@/test/database";
import { startReceiver } from "@/test/receiver";
import { runQueuedJobs } from "@/test/run-queued-jobs";
import { deliverWebhook } from "./deliver-webhook";
import { forgetOldNotifications } from "./forget-old-notifications";
import { notify } from "./notify";

const app = testConsole();

const news = { kind: "alert.drift", title: "A judge slipped", message: "Draw a sample.", href: "/monitor" };
const tell = (task, changes = {}) =>
  app.db.transaction((tx) => notify(tx, app.context(), { task, ...news, to: "alerts.manage", ...changes }));

async function withWebhook({ statuses = [], ...fields } = {}) {
  const receiver = await startReceiver(statuses);
  onTestFinished(receiver.close);
  const admin = await app.person(["admin", "owner"]);
  const { name: task } = await newTask(admin);
  const webhook = await admin.post("/webhooks", { name: "On call", url: receiver.url, tasks: [task], ...fields });
  const path = `/webhooks/${webhook.id}`;
  const latest = async () => (await admin.get(`${path}/deliveries`)).deliveries[0];
  return { receiver, admin, task, webhook, path, latest };
}

/** Runs each attempt when it falls due, and returns the minutes that passed between them. */
async function attemptToTheEnd(latest) {
  const waits = [];
  for (let now = new Date(); ;) {
    await runQueuedJobs(app.db, now);
    const { nextAttemptAt } = await latest();
    if (!nextAttemptAt) return waits;
    waits.push((new Date(nextAttemptAt) - now) / 60_000);
    now = new Date(nextAttemptAt);
  }
}

describe("the inbox", () => {
  test("holds an item for those who have the permission and reach the task, for as long as they do", async () => {
    const owner = await app.person("owner");
    const { name } = await newTask(owner);
    const limited = await app.person("owner", { tasks: [name] });
    const others = [await app.person("owner", { tasks: ["another"] }), await app.person(["governor", "reviewer"])];
    await tell(name);

    for (const person of [owner, limited]) {
      expect(await person.get("/inbox")).toMatchObject({ unread: 1, items: [{ task: name, ...news, read: false }] });
    }
    for (const person of others) expect((await person.get("/inbox")).items).toEqual([]);

    await app.db.orm.user.update({ where: { id: owner.id }, data: { roles: ["reviewer"] } });
    await app.db.orm.user.update({ where: { id: limited.id }, data: { tasks: ["another"] } });
    for (const person of [owner, limited]) expect(await person.get("/inbox")).toMatchObject({ unread: 0, items: [] });
  });

  test("is paged and marked as read by each person alone, and forgets after 90 days", async () => {
    const [owner, colleague] = [await app.person("owner"), await app.person("owner")];
    const { name } = await newTask(owner);
    for (const title of ["1", "2", "3", "4"]) await tell(name, { title });
    const first = await owner.get("/inbox?limit=3");
    const rest = await owner.get(`/inbox?cursor=${first.nextCursor}`);
    expect([...first.items, ...rest.items].map(({ title }) => title)).toEqual(["4", "3", "2", "1"]);

    await colleague.post("/inbox/read", { id: first.items[1].id });
    await owner.post("/inbox/read", { id: first.items[0].id });
    await owner.post("/inbox/read", { upTo: first.items[2].id });
    expect(await owner.get("/inbox?unread=true")).toMatchObject({ unread: 1, items: [{ title: "3" }] });
    expect((await colleague.get("/inbox")).unread).toBe(4);
    expect((await owner.try.get("/inbox?cursor=x")).status).toBe(422);

    await forgetOldNotifications.run({ db: app.db, now: addDays(app.now, 89) });
    expect((await owner.get("/inbox")).items).toHaveLength(4);
    await forgetOldNotifications.run({ db: app.db, now: addDays(app.now, 91) });
    expect((await owner.get("/inbox")).items).toEqual([]);
  });
});

describe("a webhook", () => {
  test("is signed so that another implementation of Standard Webhooks accepts it", async () => {
    const { receiver, admin, task, webhook } = await withWebhook();
    await tell(task);
    await tell((await newTask(admin)).name);
    await runQueuedJobs(app.db);

    expect(receiver.requests).toHaveLength(1);
    const [{ body, headers }] = receiver.requests;
    const verifier = new Webhooks({});
    expect(await verifier.unwrap(body, headers, webhook.secret)).toEqual({
      type: "alert.drift",
      timestamp: app.now.toISOString(),
      data: {
        task,
        title: news.title,
        message: news.message,
        url: expect.stringMatching(/^http.*\/monitor$/),
      },
    });
    await expect(verifier.unwrap(`${body} `, headers, webhook.secret)).rejects.toThrow(/signature/);
  });

  test("says nothing of a change that was rolled back", async () => {
    const { receiver, admin, task } = await withWebhook();
    const change = app.db.transaction(async (tx) => {
      await notify(tx, app.context(), { task, ...news, to: "read" });
      throw new Error("undone");
    });
    await expect(change).rejects.toThrow("undone");
    await runQueuedJobs(app.db);
    expect([receiver.requests, (await admin.get("/inbox")).items]).toEqual([[], []]);
  });

  test("is tried again under the same id, and follows no redirect", async () => {
    const { receiver, task, latest } = await withWebhook({ statuses: [500, 307] });
    await tell(task);
    expect(await attemptToTheEnd(latest)).toEqual([0.25, 1]);
    expect(await latest()).toMatchObject({ status: "delivered", attempts: 3, outcome: "The receiver answered 200." });
    expect(receiver.requests.map(({ path }) => path)).toEqual(Array(3).fill("/hooks/private-token"));
    expect(new Set(receiver.requests.map(({ headers }) => headers["webhook-id"])).size).toBe(1);
  });

  test("gives up after eight attempts, and can then be sent again", async () => {
    const { admin, task, path, latest } = await withWebhook({ statuses: Array(8).fill(503) });
    await tell(task);
    await attemptToTheEnd(latest);
    const { id, ...failed } = await latest();
    expect(failed).toMatchObject({ status: "failed", attempts: 8 });

    await admin.post(`${path}/deliveries/${id}/resend`);
    await runQueuedJobs(app.db);
    expect(await latest()).toMatchObject({ status: "delivered", attempts: 9 });
    expect((await admin.try.post(`${path}/deliveries/${id}/resend`)).error.code).toBe("not_failed");
  });

  test("is switched off by a 410, which the admins hear of, and loses no message until it is on again", async () => {
    const { receiver, admin, task, webhook, path, latest } = await withWebhook({ statuses: [500, 410] });
    const [limited, elsewhere] = [
      await app.person("admin", { tasks: [task] }),
      await app.person("admin", { tasks: ["another"] }),
    ];
    const shown = async () => (await admin.get("/webhooks")).webhooks.find(({ id }) => id === webhook.id);
    for (const title of ["awaits a retry", "refused", "after"]) {
      await tell(task, { title });
      await runQueuedJobs(app.db);
    }
    const { deliveries } = await admin.get(`${path}/deliveries`);
    expect(deliveries).toMatchObject([
      { status: "failed", attempts: 0, outcome: "Not sent: the webhook was switched off." },
      { status: "failed", attempts: 1, outcome: expect.stringContaining("410"), nextAttemptAt: null },
      { status: "failed", attempts: 1, nextAttemptAt: null },
    ]);
    await runQueuedJobs(app.db, addDays(new Date(), 1));
    expect(receiver.requests).toHaveLength(2);
    expect((await shown()).disabledAt).not.toBeNull();
    const told = async (person) =>
      (await person.get("/inbox")).items.filter(({ kind }) => kind === "webhook.disabled").length;
    expect([await told(admin), await told(limited), await told(elsewhere)]).toEqual([1, 1, 0]);
    const resend = `${path}/deliveries/${deliveries[0].id}/resend`;
    expect((await admin.try.post(resend)).error.code).toBe("webhook_disabled");

    await Promise.all([1, 2].map(() => admin.post(`${path}/enable`)));
    await admin.post(resend);
    await runQueuedJobs(app.db);
    expect([(await shown()).disabledAt, (await latest()).status]).toEqual([null, "delivered"]);
    const ledger = await app.db.query`SELECT type FROM ledger_entries WHERE type LIKE 'webhook.%abled' ORDER BY seq`;
    expect(ledger).toEqual([{ type: "webhook.disabled" }, { type: "webhook.enabled" }]);
  });

  test.each([
    [429, "120", 120],
    [503, "Thu, 01 Jan 2099 01:00:00 GMT", 3_600],
    [503, "Thu, 01 Jan 2026 00:00:00 GMT", 15],
    [503, "Thu Jan  1 00:10:00 2099", 600],
    [429, "9".repeat(400), 86_400],
    [503, "Fri, 01 Jan 2100 00:00:00 GMT", 86_400],
    [429, "1", 15],
    [503, "-5", 15],
    [503, "soon", 15],
  ])("after a %i with Retry-After %s, is next tried in %i seconds", async (status, header, seconds) => {
    const { admin, task, path, latest } = await withWebhook({ statuses: [[status, { "retry-after": header }]] });
    const now = new Date("2099-01-01T00:00:00Z");
    await tell(task);
    await deliverWebhook.run({ db: app.db, now }, { id: (await latest()).id, attempt: 1 });
    const waited = (new Date((await latest()).nextAttemptAt) - now) / 1000;
    expect(waited).toBeGreaterThanOrEqual(seconds);
    expect(waited).toBeLessThan(seconds + 11);
    await admin.delete(path);
  });

  test("keeps its other messages back for as long as the receiver asked, at no cost in attempts", async () => {
    const { receiver, task, latest } = await withWebhook({ statuses: [[429, { "retry-after": "3600" }]] });
    for (const title of ["first", "second"]) await tell(task, { title });
    await runQueuedJobs(app.db);
    await runQueuedJobs(app.db, new Date(Date.now() + 3_500_000));
    expect([receiver.requests.length, await latest()]).toMatchObject([1, { status: "pending", attempts: 0 }]);
    await runQueuedJobs(app.db, new Date(Date.now() + 3_601_000));
    expect([receiver.requests.length, await latest()]).toMatchObject([3, { status: "delivered", attempts: 1 }]);
  });

  test("in Slack's form lets no one's text mention a channel or make a link", async () => {
    const { receiver, task } = await withWebhook({ format: "slack" });
    await tell(task, { title: "<!channel> & <https://example.com|here>", message: "<".repeat(4_000) });
    await runQueuedJobs(app.db);
    const { text, blocks } = JSON.parse(receiver.requests[0].body);
    expect(text).toBe(`${task}: &lt;!channel&gt; &amp; &lt;https://example.com|here&gt;`);
    expect(blocks[0].text).toMatchObject({ type: "plain_text", text });
    expect(blocks[1].text.text).toMatch(/^(&lt;){599}…$/);
  });

  test("shows its secret once and its path never, and a test tells at once whether it works", async () => {
    const { receiver, admin, webhook, path } = await withWebhook();
    expect(await admin.post(`${path}/test`)).toMatchObject({ status: "delivered" });
    await receiver.close();
    expect(await admin.post(`${path}/test`)).toMatchObject({
      status: "failed",
      outcome: expect.stringContaining("could not be reached"),
    });
    const shown = [
      await admin.get("/webhooks"),
      await admin.get(`${path}/deliveries`),
      await app.db.orm.ledgerEntry.findMany(),
    ];
    expect(JSON.stringify(shown)).toContain(receiver.origin);
    for (const hidden of [webhook.secret, "private-token", "what the receiver said"]) {
      expect(JSON.stringify(shown)).not.toContain(hidden);
    }
  });

  test("hears nothing of a simulated task", async () => {
    const { receiver, admin, task } = await withWebhook();
    await app.db.orm.task.update({ where: { name: task }, data: { simulated: true } });
    await tell(task);
    await runQueuedJobs(app.db);
    expect([receiver.requests.length, (await admin.get("/inbox")).unread]).toEqual([0, 1]);
  });

  test("sends nothing once it is removed", async () => {
    const { receiver, admin, task, path } = await withWebhook();
    await tell(task);
    await admin.delete(path);
    await runQueuedJobs(app.db);
    expect(receiver.requests).toEqual([]);
    for (const gone of [path, "/webhooks/abc"]) expect((await admin.try.delete(gone)).status).toBe(404);
  });

  test("is set only by an admin, for tasks that they reach, at an http address", async () => {
    const { receiver, admin, task, path } = await withWebhook();
    const given = { name: "Mine", url: receiver.url };
    for (const other of [await app.person(["owner", "governor", "auditor"]), await app.key("pipeline")]) {
      expect((await other.try.post("/webhooks", given)).status).toBe(403);
      expect((await other.try.get("/webhooks")).status).toBe(403);
    }
    const limited = await app.person("admin", { tasks: ["another"] });
    expect((await limited.try.post("/webhooks", given)).status).toBe(403);
    expect((await limited.try.post("/webhooks", { ...given, tasks: [task] })).status).toBe(403);
    expect((await limited.try.post(`${path}/test`)).status).toBe(404);
    expect((await limited.get("/webhooks")).webhooks).toEqual([]);

    for (const url of ["not an address", receiver.url.replace("http", "ftp"), receiver.url.replace("//", "//me:pw@")]) {
      const { status, error } = await admin.try.post("/webhooks", { ...given, url, tasks: [task] });
      expect([status, error.message]).toEqual([422, expect.stringContaining("url")]);
    }
  });
});

test.runIf(testServerUrl)("removing a webhook fails neither itself nor a decision that is being told", async () => {
  const { admin, task, path } = await withWebhook();
  let removal;
  await app.db.transaction(async (tx) => {
    await lockLedger(tx);
    removal = admin.try.delete(path);
    await sleep(200);
    await notify(tx, app.context(), { task, ...news, to: "alerts.manage" });
  });
  expect((await removal).status).toBe(204);
});

test.runIf(testServerUrl)("an alert is told while one of its webhooks is being removed", async () => {
  const { admin, task, webhook } = await withWebhook();
  let told;
  await app.db.transaction(async (tx) => {
    await tx.orm.webhook.delete({ where: { id: webhook.id } });
    told = tell(task);
    await sleep(200);
  });
  await told;
  expect((await admin.get("/inbox")).items).toMatchObject([{ task, title: news.title }]);
});
