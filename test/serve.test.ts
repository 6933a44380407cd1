import { once } from "node:events";
import { statSync } from "node:fs";
import { request } from "node:http";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { testPlace, testServerUrl } from "./database";
import { addPerson, ADMIN, signIn } from "./http";
import { envFor, freePort, runCli, startServer } from "./server";
import { simulatedCases } from "./simulated";
import { labelNext, PATH, prepareWork } from "./workload";

let place, server, team;
const restart = async () => (server = await startServer({ ...envFor(place.location), PORT: server?.port }));
beforeAll(async () => {
  place = await testPlace();
  await restart();
  team = await prepareWork(await signIn(server.url), 200);
});
afterAll(() => server.stop().then(place.remove));

test("the log is JSON, and holds no secret, id or text of a case", async () => {
  await team.owner.get(`${PATH}/cases/case-00000001?q=Simulated`);
  await vi.waitFor(() => expect(server.output()).toContain('"route":"GET /tasks/{task}/cases/{id}"'));
  const { stdout, stderr } = await server.stop();
  await restart();
  for (const line of stdout.trim().split("\n")) expect(JSON.parse(line)).toHaveProperty("level");
  const key = team.pipeline.credentials.authorization.replace("Bearer ", "");
  for (const secret of [ADMIN.password, key, team.owner.credentials.cookie.split("=")[1], "case-0000", "Simulated"]) {
    expect(stdout + stderr).not.toContain(secret);
  }
});

test("pages, the API, sign-in and the health check all carry the security headers", async () => {
  for (const path of ["/sign-in", "/api/v1/openapi.json", "/api/auth/csrf", "/api/health?from=probe"]) {
    const { status, headers } = await fetch(server.url + path);
    expect([path, status, headers.get("x-frame-options")]).toEqual([path, 200, "DENY"]);
  }
  for (const method of ["HEAD", "OPTIONS"]) expect((await fetch(`${server.url}/api/health`, { method })).ok).toBe(true);
});

test("an API call that offers to upgrade to HTTP/2 is answered, even once a page has been served", async () => {
  await (await fetch(`${server.url}/sign-in`)).text();
  const headers = { ...team.owner.credentials, connection: "Upgrade", upgrade: "h2c" };
  const call = request(`${server.url}/api/v1/me`, { headers, signal: AbortSignal.timeout(30_000) }).end();
  const [answer] = await once(call, "response");
  expect(answer.resume().statusCode).toBe(200);
});

test("sign-in refuses bad bodies, and a browser that has signed in outlasts a stranger's wrong guesses", async () => {
  const { email, password } = await addPerson(await signIn(server.url), ["reviewer"]);
  const address = `${server.url}/api/auth/callback/credentials`;
  const json = (body) => fetch(address, { method: "POST", headers: { "content-type": "application/json" }, body });
  expect((await json("{")).status).toBe(400);
  expect((await json(" ".repeat(2 ** 20 + 1))).status).toBe(413);

  const csrf = await fetch(`${server.url}/api/auth/csrf`);
  const { csrfToken } = await csrf.json();
  const attempt = (password, cookies = []) =>
    fetch(address, {
      method: "POST",
      headers: { cookie: [...csrf.headers.getSetCookie(), ...cookies].map((it) => it.split(";")[0]).join("; ") },
      body: new URLSearchParams({ csrfToken, email, password, json: "true" }),
    });
  const device = (await attempt(password)).headers.getSetCookie().find((it) => it.startsWith("touchstone.device="));
  expect(device).toMatch(/Path=\/api\/auth; HttpOnly; SameSite=Strict/);
  for (let guess = 0; guess < 12; guess++) expect((await attempt("a wrong guess")).status).toBe(401);
  expect((await (await attempt(password)).json()).url).toContain("error=rate_limited");
  expect((await attempt(password, [device])).headers.getSetCookie().join()).toContain("next-auth.session-token=");
});

test("after kill -9 a start succeeds, people are still signed in, and every acknowledged label is there", async () => {
  const labels = [];
  const labelling = (async () => {
    for (let count = 0; count < 200; count++) labels.push(await labelNext(team.reviewer));
  })().catch(() => {});
  await vi.waitFor(() => expect(labels.length).toBeGreaterThan(10), { timeout: 60_000, interval: 5 });
  process.kill(server.pid, "SIGKILL");
  await labelling;
  await restart();
  for (const { id, verdict } of labels)
    expect((await team.owner.get(`${PATH}/cases/${id}`)).gold).toMatchObject([{ verdict }]);
});

test.skipIf(testServerUrl)("a second process on the folder is refused, even while the first is paused", async () => {
  process.kill(server.pid, "SIGSTOP");
  const second = await runCli(["serve"], { ...envFor(place.location), PORT: String(await freePort()) });
  process.kill(server.pid, "SIGCONT");
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining("in use by another Touchstone process") });
  expect((await team.owner.get(PATH)).caseCount).toBe(team.cases);
  expect(statSync(`${place.location.dataDir}/secret`).mode & 0o777).toBe(0o600);
});

test("SIGTERM lets a running request finish", async () => {
  const headers = { ...team.pipeline.credentials, "content-type": "application/json", expect: "100-continue" };
  const slow = request(`${server.url}/api/v1${PATH}/cases`, { method: "POST", headers });
  await once(slow, "continue");
  const stopped = server.stop();
  await vi.waitFor(() => expect(server.output()).toContain('"stopping"'), 30_000);
  slow.end(JSON.stringify({ cases: simulatedCases(5_000, 5_001, 10_000) }));
  const [answer] = await once(slow, "response");
  expect([answer.resume().statusCode, (await stopped).code]).toEqual([200, 0]);
  await restart();
  expect((await team.owner.get(PATH)).caseCount).toBe(team.cases + 1);
});

test.each([
  ["a port that is no number", async () => ({ PORT: "eighty" }), "PORT: must be a whole number"],
  ["a port in use", async () => ({ PORT: server.port }), "it is in use"],
  [
    "a database that is not there",
    async () => ({
      PORT: String(await freePort()),
      DATABASE_URL: `postgres://me:hunter2@127.0.0.1:${await freePort()}/none`,
    }),
    "Cannot connect to the PostgreSQL in DATABASE_URL",
  ],
])("%s stops the start with a plain message", async (_, settings, message) => {
  const { code, stderr } = await runCli(["serve"], { ...envFor(place.location), ...(await settings()) });
  expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
  expect(stderr).not.toMatch(/hunter2|\n\s+at /);
});
