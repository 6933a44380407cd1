import { describe, expect, test, vi } from "vitest";
import { testConsole } from "@/test/console";
import { createRateLimiter } from "./limit-rate";

const app = testConsole();
const using = ({ key }) => app.caller({ authorization: `Bearer ${key}` });

describe("a key", () => {
  test("is shown once, stored as a hash, and refused once revoked", async () => {
    const admin = await app.person("admin");
    const issued = await admin.post("/keys", { name: "dashboards", kind: "read" });
    expect((await using(issued).try.get("/tasks")).status).toBe(200);

    const { keys } = await admin.get("/keys");
    expect(keys).toMatchObject([{ id: issued.id, hint: issued.key.slice(-4), lastUsedAt: app.now.toISOString() }]);
    expect(
      JSON.stringify([keys, await app.db.orm.apiKey.findMany(), await app.db.orm.ledgerEntry.findMany()]),
    ).not.toContain(issued.key);

    await admin.delete(`/keys/${issued.id}`);
    await admin.delete(`/keys/${issued.id}`);
    expect((await using(issued).try.get("/tasks")).status).toBe(401);
    const entries = await app.db.orm.ledgerEntry.findMany({ orderBy: { seq: "asc" } });
    expect(entries.map(({ type }) => type)).toEqual(["key.created", "key.revoked"]);
  });

  test("of kind import needs a maker who is, and stays, an owner", async () => {
    const [admin, maker] = [await app.person("admin"), await app.person(["admin", "owner"])];
    const body = { name: "nightly", kind: "import" };
    expect((await admin.try.post("/keys", body)).status).toBe(403);
    const key = using(await maker.post("/keys", body));
    expect((await key.try.get("/tasks")).status).toBe(403);
    await admin.patch(`/people/${maker.id}`, { roles: ["admin"] });
    expect((await key.try.get("/tasks")).status).toBe(401);
  });

  test.each([
    [{ kind: "evaluator" }, "/evaluators"],
    [{ kind: "evaluator", evaluators: ["gpt-4"] }, "/evaluators/0"],
    [{ kind: "pipeline", evaluators: ["tone:llm_judge:1"] }, "/evaluators"],
    [{ kind: "read", tasks: [] }, "/tasks"],
  ])("is refused for %j", async (body, path) => {
    const { status, error } = await (await app.person("admin")).try.post("/keys", { name: "k", ...body });
    expect([status, error.details[0].path]).toEqual([422, path]);
  });

  test("beyond a limited admin's tasks is neither listed nor revoked", async () => {
    const [admin, limited] = [await app.person("admin"), await app.person("admin", { tasks: ["a"] })];
    const { id } = await admin.post("/keys", { name: "k", kind: "read", tasks: ["b"] });
    expect((await limited.get("/keys")).keys).toEqual([]);
    expect((await limited.try.delete(`/keys/${id}`)).status).toBe(404);
  });
});

describe("the rate limit", () => {
  const issue = async (rateLimit) => ({
    ...(await (await app.person("admin")).post("/keys", { name: "k", kind: "read", rateLimit })),
    rateLimit,
  });

  test("answers 429 with Retry-After until the minute is over, to that key alone", async () => {
    const [key, other] = [using(await issue(3)), using(await issue(3))];
    for (let request = 0; request < 3; request++) await key.get("/tasks");
    app.now = new Date(app.now.getTime() + 20_000);
    const { status, headers, error } = await key.try.get("/tasks");
    expect([status, headers.get("retry-after"), error.code]).toEqual([429, "40", "rate_limited"]);
    expect((await other.try.get("/tasks")).status).toBe(200);
    app.now = new Date(app.now.getTime() + 40_000);
    expect((await key.try.get("/tasks")).status).toBe(200);
  });

  test("lets exactly the limit through three busy processes", async () => {
    const key = await issue(250);
    const requests = [1, 2, 3].flatMap(() => {
      const limitRate = createRateLimiter();
      return Array.from({ length: 300 }, () => limitRate(app.context(), key));
    });
    const answers = await Promise.allSettled(requests);
    expect(answers.filter(({ status }) => status === "fulfilled")).toHaveLength(250);
  });

  test("at its default costs one count for thousands of requests", async () => {
    const key = { ...(await issue(undefined)), rateLimit: null };
    const query = vi.fn((...sql) => app.db.query(...sql));
    const context = { now: app.now, db: { query, orm: app.db.orm } };
    const limitRate = createRateLimiter();
    await Promise.all(Array.from({ length: 5000 }, () => limitRate(context, key)));
    expect(query).toHaveBeenCalledTimes(1);
  });
});
