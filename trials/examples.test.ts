import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { binOf } from "@/scripts/setup.mjs";
import { signIn } from "@/test/http";
import { startServer } from "@/test/server";

let server, admin, settings;
beforeAll(async () => {
  server = process.env.E2E_URL ? { url: process.env.E2E_URL } : await startServer();
  admin = await signIn(server.url);
  const { key } = await admin.post("/keys", { name: "Examples", kind: "pipeline" });
  settings = { TOUCHSTONE_URL: server.url, TOUCHSTONE_API_KEY: key };
});
afterAll(() => server.stop?.());

const run = ([command, ...args], changes = {}) =>
  promisify(execFile)(command, args, { env: { ...process.env, ...settings, ...changes } });

const IN_WORDS =
  /^import: done, 8 rows\ngate: hold, so the reply may not be sent\nquality:llm_judge:v1: uncalibrated\n$/;
const AS_JSON = /"status":"done".*"rows":8.*\n.*\n{"decision":"hold".*\n.*"status":"uncalibrated"/;

test.each([
  ["typescript", [process.execPath, binOf("tsx"), "examples/quickstart.ts"], IN_WORDS],
  ["python", ["python3", "examples/quickstart.py"], IN_WORDS],
  ["curl", ["sh", "examples/quickstart.sh"], AS_JSON],
])("the example in %s runs, and fails aloud with a wrong key", async (language, command, printed) => {
  expect((await run(command)).stdout).toMatch(printed);
  expect(await admin.get(`/tasks/example_replies/cases/from-${language}`)).toMatchObject({
    output: "Yes, in about five days.",
    verdicts: [{ verdict: "pass" }],
  });
  await expect(run(command, { TOUCHSTONE_API_KEY: "wrong" })).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringContaining("401"),
  });
});
