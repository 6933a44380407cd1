import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { aCase, judgeKey, newTask } from "@/test/builders";
import { testConsole } from "@/test/console";
import { listen } from "@/test/listen";
import { freePort } from "@/test/server";
import { Touchstone } from ".";

describe("with a console", () => {
  const app = testConsole();
  const address = listen(app);
  let owner, client;
  beforeAll(async () => {
    owner = await app.person("owner");
    client = new Touchstone({ url: `${address.url}/`, apiKey: (await app.key("pipeline")).secret });
  });

  test("more cases than a request may hold go in batches, and come back page by page", async () => {
    const { name } = await newTask(owner);
    async function* cases() {
      for (let n = 0; n < 5_001; n++) yield aCase(n, {}, { class: n < 501 ? "first" : "later" });
    }
    expect(await client.sendCases(name, cases())).toEqual({ created: 5_001, unchanged: 0 });
    const ids = new Set();
    for await (const { id } of client.cases(name, { class: "first" })) ids.add(id);
    expect(ids.size).toBe(501);
  });

  test("long integers, odd ids and dates stay as they are", async () => {
    const { name } = await newTask(owner);
    const [long, odd, occurredAt] = [9007199254740993n, "a/b?c #日本語%", app.daysAgo(3)];
    await client.sendCases(name, [{ id: long, input: { order: long }, output: "\0", occurredAt }, aCase(odd)]);
    await client.sendVerdicts(name, [{ case: odd, evaluator: judgeKey(), verdict: "fail", score: 0 }]);
    expect(await client.getCase(name, long)).toMatchObject({
      id: "9007199254740993",
      input: { order: long },
      output: "\0",
      occurredAt: occurredAt.toISOString(),
    });
    expect((await client.getCase(name, odd)).verdicts).toMatchObject([{ verdict: "fail", score: 0 }]);
  });

  test("a case is sent and the gate asked in one call", async () => {
    const { name } = await newTask(owner);
    const sent = { ...aCase("", { a: "pass" }), id: 9007199254740993n };
    const answer = await client.sendAndGate(name, sent, { wait: 0.05 });
    expect(answer).toMatchObject({ decision: "hold", expiresAt: expect.any(String) });
    expect(await client.gate(name, sent.id)).toEqual(answer);
    expect((await client.getCase(name, sent.id)).verdicts).toMatchObject([{ verdict: "pass" }]);
  });

  test("an import whose answer is lost is sent again, and is one import", async () => {
    const { name } = await newTask(owner);
    const reach = fetch;
    const losing = vi.spyOn(globalThis, "fetch").mockImplementationOnce(async (...request) => {
      await reach(...request);
      throw new TypeError("fetch failed");
    });
    onTestFinished(() => losing.mockRestore());
    losing.mockImplementationOnce(reach).mockResolvedValueOnce(Response.json({ status: "done" }));
    await client.import(new File(["q,a\n1,2\n"], "replies.csv"), { task: name, input: "q", output: "a" });
    expect([losing.mock.calls.length, await app.db.orm.import.count({ where: { task: name } })]).toEqual([3, 1]);
  });

  test("a refusal carries its code, and says how much was stored before it", async () => {
    const { name, path } = await newTask(owner);
    const cases = [...Array.from({ length: 1_000 }, (_, n) => aCase(n)), aCase(0, {}, { output: "other" })];
    await expect(client.sendCases(name, cases)).rejects.toMatchObject({
      name: "TouchstoneError",
      status: 409,
      code: "case_conflict",
      message: expect.stringContaining("The first 1000 cases are stored"),
    });
    expect((await owner.get(path)).caseCount).toBe(1_000);
  });
});

describe("with a proxy that falters", () => {
  /** Gives each request the next answer: `[status, headers]`, "busy" or "drop". After those it succeeds. */
  async function behind(answers, options = {}) {
    const [bodies, waits] = [[], []];
    const server = createServer(async (request, response) => {
      const answer = answers[bodies.push(await text(request)) - 1];
      if (answer === "drop") return request.destroy().socket.destroy();
      if (answer === "busy")
        return response.writeHead(429, { "retry-after": "1" }).end('{"error":{"code":"server_busy"}}');
      if (answer) return response.writeHead(...answer).end("<html>Busy</html>");
      response.writeHead(200, { "content-type": "application/json" }).end('{"created":1,"unchanged":0}');
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close().closeAllConnections());
    const url = `http://127.0.0.1:${server.address().port}`;
    const client = new Touchstone({ url, apiKey: "key", onRetry: (_, ms) => waits.push(ms), ...options });
    return { client, bodies, waits };
  }

  test("the same batch is sent again after 429, 503 and a lost connection", async () => {
    const { client, bodies, waits } = await behind([[429, { "retry-after": "1" }], [503], "drop"]);
    expect(await client.sendCases("task", [aCase(1)])).toEqual({ created: 1, unchanged: 0 });
    expect([bodies.length, new Set(bodies).size]).toEqual([4, 1]);
    expect(waits.map((ms) => ms > 1_000)).toEqual([true, false, false]);
  });

  test("waiting for a busy server uses up no retries", async () => {
    const { client, waits } = await behind(["busy", [503]], { retries: 1 });
    expect(await client.sendCases("task", [aCase(1)])).toEqual({ created: 1, unchanged: 0 });
    expect(waits.map((ms) => ms > 1_000)).toEqual([true, false]);
  });

  test("an upload is sent again whole", async () => {
    const { client, bodies } = await behind([[502]]);
    await client.previewImport(new File(["id,answer\n"], "replies.csv"));
    expect(bodies).toEqual(Array(2).fill(expect.stringMatching(/filename="replies.csv".*id,answer/s)));
  });

  test("large cases are batched by size", async () => {
    const { client, bodies } = await behind([]);
    const cases = Array.from({ length: 9 }, (_, n) => aCase(n, {}, { output: "語".repeat(330_000) }));
    await client.sendCases("task", cases);
    expect(bodies.map((body) => JSON.parse(body).cases.length)).toEqual([4, 4, 1]);
  });

  test.each([
    ["a refusal", [[403]], 1, "answered 403"],
    ["the last of its retries", [[503], [503]], 2, "answered 503"],
    ["a wait of more than an hour", [[503, { "retry-after": "99999999999" }]], 1, "answered 503"],
    ["a page that is not the API", [[200]], 1, "did not answer as Touchstone"],
    ["a redirect", [[308, { location: "/elsewhere" }]], 1, "redirect"],
  ])("it stops at %s", async (_, answers, requests, words) => {
    const { client, bodies } = await behind(answers, { retries: 1 });
    await expect(client.calibration("task")).rejects.toThrow(words);
    expect(bodies).toHaveLength(requests);
  });

  test("a signal ends a long wait", async () => {
    const stop = new AbortController();
    const onRetry = () => stop.abort(new Error("Enough"));
    const { client } = await behind([[429, { "retry-after": "3600" }]], { signal: stop.signal, onRetry });
    await expect(client.calibration("task")).rejects.toThrow("Enough");
  });

  test("a console that is not there is named", async () => {
    const url = `http://127.0.0.1:${await freePort()}`;
    await expect(new Touchstone({ url, apiKey: "key", retries: 0 }).calibration("task")).rejects.toMatchObject({
      status: 0,
      message: expect.stringContaining(`Cannot reach ${url}: connect ECONNREFUSED`),
    });
  });
});
