import { once } from "node:events";
import { createServer, get } from "node:http";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { requestListener } from "@/lib/cli/server/request-listener";
import { starterDeclaration } from "@/lib/rules/declarations";
import { placeInWords } from "@/lib/schemas/plain-messages";
import { processMetrics } from "@/lib/server/platform/metrics/request-metrics";
import { aCase, newTask } from "@/test/builders";
import { testConsole } from "@/test/console";
import { chatSpan } from "@/test/otlp";

const app = testConsole();
const keyed = (key) => ({ "idempotency-key": key });
const newKey = (name) => ({ name, kind: "pipeline" });
const keysNamed = (name) => app.db.orm.apiKey.count({ where: { name } });

describe("an Idempotency-Key", () => {
  test("acts once for requests sent together or later, and keeps no secret in the clear", async () => {
    const admin = await app.person("admin");
    const send = () => admin.try.post("/keys", newKey("once"), keyed("a-secret-request-key"));
    const answers = [...(await Promise.all([send(), send(), send(), send()])), await send()];
    expect(new Set(answers.map(({ status, text }) => `${status} ${text}`)).size).toBe(1);
    expect(answers.filter(({ headers }) => headers.has("idempotent-replayed"))).toHaveLength(4);
    expect(await keysNamed("once")).toBe(1);
    const stored = JSON.stringify(await app.db.orm.keyedRequest.findMany());
    for (const secret of [answers[0].body.key, "a-secret-request-key"]) expect(stored).not.toContain(secret);

    app.advance(1);
    expect((await send()).body.key).not.toBe(answers[0].body.key);
  });

  test("belongs to its sender and its request, and is free again after a refusal", async () => {
    const [one, other] = [await app.person("admin"), await app.person("admin")];
    expect((await one.try.post("/tasks/none/erasures", { cases: ["a"], reason: "x" }, keyed("k"))).status).toBe(404);
    const first = await one.post("/keys", newKey("own"), keyed("k"));
    expect((await other.post("/keys", newKey("own"), keyed("k"))).key).not.toBe(first.key);
    expect((await one.try.post("/keys", newKey("else"), keyed("k"))).error.code).toBe("idempotency_key_reused");
    expect((await one.try.post("/keys", newKey("else"), keyed("k".repeat(256)))).status).toBe(400);
    expect(await keysNamed("else")).toBe(0);
  });

  test("after a crash, acts again only where that is harmless", async () => {
    const admin = await app.person(["admin", "owner"]);
    const addKey = () => admin.try.post("/keys", newKey("crashed"), keyed("c1"));
    const declare = () => admin.try.post("/tasks", starterDeclaration("crashed", "tone"), keyed("c2"));
    await Promise.all([addKey(), declare()]);
    await app.db.execute`UPDATE keyed_requests SET sealed = NULL, alive_at = now() - interval '1 minute'`;
    expect((await addKey()).error.code).toBe("outcome_unknown");
    expect(await keysNamed("crashed")).toBe(1);
    expect((await declare()).body.version).toBe(1);
  });

  test("after the database is lost at a commit, acts again only where that is harmless", async () => {
    const admin = await app.person(["admin", "owner"]);
    async function cutAtCommit(send) {
      const { transaction } = app.db;
      const cut = vi.spyOn(app.db, "transaction").mockImplementation(async (work) => {
        await transaction(work);
        throw new Error("Connection terminated unexpectedly");
      });
      expect((await send().finally(() => cut.mockRestore())).status).toBe(503);
      return send();
    }
    const added = await cutAtCommit(() => admin.try.post("/keys", newKey("cut"), keyed("d1")));
    expect([added.error?.code, await keysNamed("cut")]).toEqual(["outcome_unknown", 1]);
    const declared = await cutAtCommit(() => admin.try.post("/tasks", starterDeclaration("cut", "tone"), keyed("d2")));
    expect(declared.body.version).toBe(1);
  });

  test("knows an upload by the bytes of all its files", async () => {
    const owner = await app.person("owner");
    const send = (rows) => {
      const form = new FormData();
      form.set("mapping", JSON.stringify({ task: "uploaded", property: "tone", input: "q", output: "a" }));
      form.append("file", new Blob(["q,a\n0,0\n"]), "first.csv");
      form.append("file", new Blob([`q,a\n${rows}\n`]), "rows.csv");
      return owner.try.post("/imports", form, keyed("u"));
    };
    const first = await send("1,2");
    expect([first.status, (await send("1,2")).body.id]).toEqual([202, first.body.id]);
    expect((await send("1,3")).error.code).toBe("idempotency_key_reused");
  });
});

test("a fault is told in plain words, with its place", async () => {
  const owner = await app.person("owner");
  await owner.post("/tasks", starterDeclaration("worded", "tone"));
  const { error } = await owner.try.post("/tasks/worded/rubrics", {
    ref: "r".repeat(201),
    criteria: [{ id: "a", text: "  ", required: "yes" }, { text: "b" }],
    scale: { min: 1.5, max: 5, passAt: 3 },
    examples: [{ case: "a", verdict: "good" }],
    colour: 1,
  });
  expect(error.details.map(({ path, message }) => `${placeInWords(path)}: ${message}`)).toEqual([
    "Ref: Must have at most 200 characters",
    "Criteria 1, text: Must not be empty",
    "Criteria 1, required: Must be true or false",
    "Criteria 2, id: Required",
    "Scale, min: Must be a whole number",
    "Examples 1, verdict: Must be one of pass, fail",
    ': There is no field named "colour"',
  ]);
});

test("a read ends when its caller goes, and others go on", async () => {
  const [owner, key] = [await app.person("owner"), await app.key("pipeline")];
  const { path } = await newTask(owner);
  await owner.post(`${path}/cases`, { cases: [aCase("c1", {}, { input: "needle" })] });
  const server = createServer(requestListener({ database: app.database, stopping: new AbortController().signal }));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/api/v1${path}/cases?q=needle`;
  const headers = { authorization: `Bearer ${key.secret}` };

  let staying;
  await app.db.transaction(async (tx) => {
    await tx.execute`LOCK TABLE case_texts`;
    const leaving = get(url, { headers }).on("error", () => {});
    const [, outgoing] = await once(server, "request");
    staying = fetch(url, { headers });
    await once(server, "request");
    leaving.destroy();
    await once(outgoing, "close");
  });
  expect((await (await staying).json()).cases).toHaveLength(1);
  await vi.waitFor(async () =>
    expect(await processMetrics().registry.metrics()).toContain('route="GET /tasks/{task}/cases",status="499"} 1'),
  );
});

test.each([
  ["has no socket", { code: "ENOENT", syscall: "connect" }, 503],
  ["is on a network that is down", { code: "ENETUNREACH" }, 503],
  ["has become read-only", { code: "25006" }, 503],
  ["is well, but a file is missing", { code: "ENOENT", syscall: "open" }, 500],
])("when the database %s, an exporter gets the status for it", async (_, fault, status) => {
  const [{ path }, key] = [await newTask(await app.person("owner")), await app.key("pipeline")];
  const failing = vi.spyOn(app.db, "transaction").mockRejectedValue(Object.assign(new Error("No."), fault));
  onTestFinished(() => failing.mockRestore());
  expect((await key.try.post(`${path}/otlp/v1/traces`, { resourceSpans: [] })).status).toBe(status);
});

test("on a full disk an exporter gets a status that it retries, and other callers 507", async () => {
  const owner = await app.person("owner");
  const { path } = await newTask(owner);
  await app.db.execute`CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'`;
  await app.db.execute`CREATE TRIGGER no_room BEFORE INSERT ON cases EXECUTE FUNCTION no_room()`;
  onTestFinished(() => app.db.execute`DROP FUNCTION no_room CASCADE`);
  const spans = { resourceSpans: [{ scopeSpans: [{ spans: [chatSpan(1)] }] }] };
  const { status, headers, error } = await (await app.key("pipeline")).try.post(`${path}/otlp/v1/traces`, spans);
  expect([status, headers.get("retry-after"), error.code]).toEqual([503, "2", "disk_full"]);
  expect((await owner.try.post(`${path}/cases`, { cases: [aCase("c1")] })).status).toBe(507);
});
