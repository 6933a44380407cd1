import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { send } from "@/lib/client/transport";
import { embeddedPlace } from "@/test/database";
import { signIn, withKey } from "@/test/http";
import { chatSpan } from "@/test/otlp";
import { envFor, startServer } from "@/test/server";
import { declareSimulatedTask } from "@/test/simulated";

const MB = 2 ** 20;
let place, server, admin, apiKey;
beforeAll(async () => {
  place = await embeddedPlace();
  server = await startServer({ ...envFor(place.location), NODE_OPTIONS: "--max-old-space-size=1024" });
  admin = await signIn(server.url);
  for (const task of ["batches", "objects", "stalls", "spans"]) await declareSimulatedTask(admin, task);
  apiKey = (await admin.post("/keys", { name: "sender", kind: "pipeline" })).key;
});
afterAll(() => server.stop().then(place.remove));

const reply = "A simulated reply, which goes on. ".repeat(3_080);
const batchOf = (name, megabytes) =>
  JSON.stringify({
    cases: Array.from({ length: megabytes * 10 }, (_, n) => ({ id: `${name}-${n}`, input: `${n}`, output: reply })),
  });

test("two dozen batches of 30 MB at once are all stored, with a heap of 1 GB", { timeout: 400_000 }, async () => {
  const refusals = [];
  const options = { url: server.url, apiKey, onRetry: (error) => refusals.push(`${error.status} ${error.code}`) };
  const sending = Array.from({ length: 24 }, async (_, n) => {
    const blob = new Blob([batchOf(n, 30)]);
    // Every other one is streamed, and so has no Content-Length.
    const body = () => ({ type: "application/json", content: n % 2 ? blob : blob.stream() });
    return (await send(options, "POST", "/tasks/batches/cases", { body })).json();
  });
  expect((await Promise.all(sending)).map(({ created }) => created)).toEqual(Array(24).fill(300));
  expect((await admin.get("/tasks/batches")).caseCount).toBe(24 * 300);
  // Whether any waits long enough to be refused depends on the machine. The stalled uploads below always are.
  expect(refusals.filter((refusal) => refusal !== "429 server_busy")).toEqual([]);
});

test("batches of three million small objects each are counted as what they take", { timeout: 400_000 }, async () => {
  const metadata = `{"steps":[${Array(290_000).fill("{}")}]}`;
  const sending = Array.from({ length: 7 }, (_, n) => {
    const cases = Array.from(
      { length: 10 },
      (_, at) => `{"id":"${n}-${at}","input":"a","output":"b","metadata":${metadata}}`,
    );
    const body = () => ({ type: "application/json", content: `{"cases":[${cases}]}` });
    return send({ url: server.url, apiKey }, "POST", "/tasks/objects/cases", { body });
  });
  await Promise.all(sending);
  expect((await admin.get("/tasks/objects")).caseCount).toBe(70);
});

test.each([
  { path: "cases", status: 429 },
  { path: "otlp/v1/traces", status: 503 },
])("uploads to $path that stall give up their room, with $status", async ({ path, status }) => {
  const headers = { authorization: `Bearer ${apiKey}`, "content-type": "application/json", "content-length": 32 * MB };
  const refused = [];
  for (let n = 0; n < 4; n++) {
    const upload = request(`${server.url}/api/v1/tasks/stalls/${path}`, { method: "POST", headers });
    onTestFinished(() => void upload.on("error", () => {}).destroy());
    refused.push(once(upload, "response"));
    await new Promise((sent) => upload.write(Buffer.alloc(31 * MB, " "), sent));
  }
  const sender = withKey(server.url, apiKey);
  const store = (body) => sender.post("/tasks/stalls/cases", body, { "content-type": "application/json" });
  expect(await store(batchOf(`small-${status}`, 0.5))).toMatchObject({ created: 5 });
  expect(await store(batchOf(`large-${status}`, 30))).toMatchObject({ created: 300 });
  const [answer] = await Promise.any(refused);
  expect([answer.statusCode, answer.headers["retry-after"]]).toEqual([status, "2"]);
  expect(await text(answer)).toContain("The server is busy");
});

test("small bodies that unpack to 30 MB each are counted as that", { timeout: 200_000 }, async () => {
  const packed = gzipSync(
    JSON.stringify({
      resourceSpans: [{ scopeSpans: [{ spans: Array.from({ length: 290 }, (_, n) => chatSpan(n + 1, { reply })) }] }],
    }),
  );
  const headers = { "content-type": "application/json", "content-encoding": "gzip" };
  const post = () =>
    withKey(server.url, apiKey).send("POST", "/tasks/spans/otlp/v1/traces", new Blob([packed]), headers);
  const answers = await Promise.all(Array.from({ length: 100 }, post));
  const kinds = new Set(answers.map(({ status, headers }) => `${status} ${headers.get("retry-after")}`));
  expect([...kinds].filter((kind) => kind !== "503 2")).toEqual(["200 null"]);
  expect((await admin.get("/tasks/spans")).caseCount).toBe(290);
});
