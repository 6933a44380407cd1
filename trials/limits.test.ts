import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test } from "vitest";
import { LIMITS } from "@/lib/common/limits";
import { embeddedPlace } from "@/test/database";
import { signIn } from "@/test/http";
import { overLimit } from "@/test/over-limit";
import { envFor, startServer } from "@/test/server";
import { declareSimulatedTask, finishImport, startImport } from "@/test/simulated";

let place, server, admin;
beforeAll(async () => {
  place = await embeddedPlace();
  server = await startServer({ ...envFor(place.location), NODE_OPTIONS: "--max-old-space-size=256" });
  admin = await signIn(server.url);
  await declareSimulatedTask(admin, "limits");
});
afterAll(() => server.stop().then(place.remove));

test.each(Object.entries(overLimit))("%s is refused, with a heap of 256 MB", async (_, { prepare, status }) => {
  expect(await prepare(admin, "limits")()).toBe(status);
  expect((await admin.get("/tasks/limits")).caseCount).toBe(0);
});

test("a body with no end is refused while it is still being sent", async () => {
  const headers = { ...admin.credentials, "content-type": "application/json" };
  const endless = request(`${server.url}/api/v1/tasks/limits/cases`, { method: "POST", headers });
  endless.write(Buffer.alloc(LIMITS.requestBytes + 2 ** 20, " "));
  const [answer] = await once(endless, "response");
  expect([answer.statusCode, JSON.parse(await text(answer)).error.code]).toEqual([413, "too_large"]);
  endless.destroy();
});

test("a file larger than that heap's half streams through whole", async () => {
  const rows = Array.from({ length: 1_500 }, (_, id) => `${id},question,${"answer ".repeat(15_000)}\n`);
  const mapping = { task: "large_file", id: "id", input: "input", output: "output" };
  const id = await startImport(admin, { mapping, file: new Blob(["id,input,output\n", ...rows]) });
  expect(await finishImport(admin, id)).toMatchObject({ cases: rows.length });
});
