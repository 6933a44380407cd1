import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { aCase, newTask } from "@/test/builders";
import { signIn, unique } from "@/test/http";
import { byKeyword, startModelServer, startProxy } from "@/test/model-server";
import { reply } from "@/test/replies";
import { freePort, startServer } from "@/test/server";
import { finishImport, startImport } from "@/test/simulated";

/** A folder that holds `llama-server`, and a `python` that has `gguf`. */
const LLAMA_BIN = process.env.TRIAL_LLAMA_BIN;
const SECRET = "a-secret-for-this-trial";
const WITHIN_A_MINUTE = { timeout: 60_000, interval: 250 };

const folder = mkdtempSync(path.join(tmpdir(), "touchstone-endpoints-"));
const [key, cert, model] = ["key.pem", "cert.pem", "tiny.gguf"].map((name) => path.join(folder, name));

let server, admin, proxy;
beforeAll(async () => {
  const selfSigned = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost";
  execFileSync("openssl", [...selfSigned.split(" "), "-keyout", key, "-out", cert], { stdio: "pipe" });
  proxy = await startProxy("password");
  const unset = { https_proxy: undefined, no_proxy: undefined, NO_PROXY: undefined };
  server = await startServer({ ...unset, HTTPS_PROXY: proxy.url, NODE_EXTRA_CA_CERTS: cert });
  admin = await signIn(server.url);
});
afterAll(async () => {
  await server?.stop();
  await proxy?.close();
  rmSync(folder, { recursive: true });
});

async function addEndpoint(name, url, secret) {
  const { id } = await admin.post("/endpoints", {
    name,
    url,
    secret,
    models: [{ name: "m", inputUsd: 1, outputUsd: 1 }],
  });
  return () => admin.post(`/endpoints/${id}/test`);
}

test("an address from Azure's portal is reached over TLS, through HTTPS_PROXY", async () => {
  const azure = await startModelServer(byKeyword, { key: readFileSync(key), cert: readFileSync(cert) });
  onTestFinished(azure.close);
  const host = `localhost:${new URL(azure.url).port}`;
  const url = `https://${host}/openai/deployments/m/chat/completions?api-version=2025-01-01-preview`;
  expect(await (await addEndpoint("azure", url, SECRET))()).toMatchObject({ ok: true });
  expect(proxy.tunnels).toEqual([host]);
  expect(azure.requests).toMatchObject([
    { path: "/openai/v1/chat/completions", headers: { authorization: `Bearer ${SECRET}` }, body: { model: "m" } },
  ]);
  expect(azure.requests[0].headers).not.toHaveProperty("proxy-authorization");
});

/** Serves the tiny model until the test ends, and gives its address. */
async function startLlama(flags) {
  execFileSync(path.join(LLAMA_BIN, "python"), ["trials/tiny-model.py", model]);
  const port = await freePort();
  const settings = `--host 127.0.0.1 --port ${port} --threads 1 --parallel 1 ${flags} --api-key ${SECRET}`;
  const llama = spawn(path.join(LLAMA_BIN, "llama-server"), ["--model", model, ...settings.split(" ")], {
    stdio: "ignore",
  });
  onTestFinished(() => void llama.kill());
  await expect.poll(async () => (await fetch(`http://127.0.0.1:${port}/health`)).ok, WITHIN_A_MINUTE).toBe(true);
  return `http://127.0.0.1:${port}/v1`;
}

test.skipIf(!LLAMA_BIN)("llama.cpp's server gives verdicts under our schemas, and its refusals are told", async () => {
  const url = await startLlama("--ctx-size 4096");
  expect(await (await addEndpoint("llama", url, SECRET))()).toMatchObject({ ok: true });
  expect((await (await addEndpoint("mistyped", url, "wrong"))()).message).toContain("refused its secret");

  const task = await newTask(admin);
  const ids = [1, 2, 3, 4, 5, 6];
  await admin.post(`${task.path}/cases`, {
    cases: [...ids.map((id) => aCase(id)), aCase("long", {}, { output: "word ".repeat(2_000) })],
  });
  await admin.post(`${task.path}/rubrics`, {
    ref: "quality_rubric",
    criteria: [{ id: "right", text: "It is right." }],
  });

  for (const [version, rubric] of [["plain"], ["rubric", { ref: "quality_rubric" }]]) {
    const method = { kind: "judge", endpoint: "llama", model: "m", prompt: "Is it right?", rubric };
    const { id, key } = await admin.post(`${task.path}/runnables`, { property: "quality", version, method });
    const at = `${task.path}/runnables/${id}`;
    await admin.post(`${at}/registration`, {});
    await admin.post(`${at}/run`, { over: "all" });
    await expect
      .poll(() => admin.get(at), WITHIN_A_MINUTE)
      .toMatchObject({ problem: null, run: { status: "done", done: 7 } });
    const verdictOn = async (id) =>
      (await admin.get(`${task.path}/cases/${id}`)).verdicts.find(({ evaluator }) => evaluator === key);

    for (const { verdict, reason, costUsd } of await Promise.all(ids.map(verdictOn))) {
      // The schema lets the model list no criterion, or one twice, and a random one often does.
      if (verdict === "error") expect([version, reason]).toEqual(["rubric", expect.stringContaining("or one twice")]);
      expect(costUsd).toBeGreaterThan(0);
    }
    expect(await verdictOn("long")).toMatchObject({
      verdict: "error",
      reason: expect.stringContaining("context size"),
    });
  }
});

test.skipIf(!LLAMA_BIN)("a classifier trains and judges on llama.cpp's embeddings", async () => {
  await addEndpoint("embedder", await startLlama("--ctx-size 512 --embeddings --pooling mean"), SECRET);
  const task = unique("embedded");
  const rows = Array.from({ length: 150 }, (_, at) => {
    const { id, input, output } = reply(at, at % 3 === 0);
    return `${id},${input},"${output}",${at % 3 ? "pass" : "fail"}`;
  });
  const columns = { id: "id", input: "input", output: "output", labels: [{ column: "gold" }] };
  const file = new Blob([["id,input,output,gold", ...rows].join("\n")]);
  const mapping = { task, property: "quality", selection: "random", ...columns };
  await finishImport(admin, await startImport(admin, { mapping, file }));

  const path = `/tasks/${task}`;
  const method = { kind: "classifier", embeddings: { endpoint: "embedder", model: "m" } };
  const { id, key } = await admin.post(`${path}/runnables`, { property: "quality", version: "1", method });
  const at = `${path}/runnables/${id}`;
  await expect.poll(async () => (await admin.get(at)).training.status, WITHIN_A_MINUTE).not.toBe("running");
  expect((await admin.get(at)).training).toMatchObject({ status: "done", problem: null });
  expect((await admin.get(`${at}/weights`)).embedding.weights).toHaveLength(64);

  const cases = [reply(201, true), reply(202, false), { id: "long", input: "Help", output: "word ".repeat(500) }];
  await admin.post(`${path}/cases`, { cases });
  await admin.post(`${at}/registration`, {});
  await admin.post(`${at}/run`, { over: "all" });
  await expect.poll(() => admin.get(at), WITHIN_A_MINUTE).toMatchObject({ problem: null, run: { status: "done" } });
  const verdictOn = async ({ id }) =>
    (await admin.get(`${path}/cases/${id}`)).verdicts.find(({ evaluator }) => evaluator === key);
  const [bad, good, long] = await Promise.all(cases.map(verdictOn));
  expect([bad.verdict, good.verdict, long.verdict]).toEqual(["fail", "pass", "error"]);
  expect(long.reason).toMatch(/too large|context size/);
  expect(good.costUsd).toBeGreaterThan(0);
});
