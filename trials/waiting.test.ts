import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { signIn, unique } from "@/test/http";
import { startPostgres } from "@/test/postgres";
import { envFor, startServer } from "@/test/server";
import * as simulated from "@/test/simulated";
import { range } from "@/test/workload";

let postgres, hanging;
const servers = [];
const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 200 });

beforeAll(async () => {
  postgres = await startPostgres();
  hanging = createServer(() => {}).listen(0, "127.0.0.1");
  await once(hanging, "listening");
});

afterAll(async () => {
  await Promise.all(servers.map((server) => server.stop()));
  hanging.close().closeAllConnections();
  await postgres.remove();
});

async function start(env) {
  const server = await startServer(env);
  servers.push(server);
  return { ...server, admin: await signIn(server.url) };
}

/** A task at hitl, with a long poll on each of its cases. */
async function pollCases(admin, count) {
  const task = unique("held");
  await simulated.declareSimulatedTask(admin, task);
  await admin.post(`/tasks/${task}/cases`, { cases: simulated.simulatedCases(0, count) });
  const gates = range(0, count).map((n) => `/tasks/${task}/cases/${simulated.caseId(n)}/gate`);
  const polls = gates.map((gate) => admin.post(`${gate}?wait=60`));
  for (const gate of gates) await until(async () => expect((await admin.get(gate)).heldUntil).not.toBeNull());
  return { task, polls };
}

async function passNextCase(admin, task) {
  const { assignment, case: found } = await admin.post("/review/next", { task });
  await admin.post(`/review/${assignment}/label`, { labels: [{ property: simulated.PROPERTY, verdict: "pass" }] });
  return Number(found.id.replace("case-", ""));
}

test("a label in one process wakes a poll in another, before and after PostgreSQL crashes", async () => {
  const [waiter, labeller] = [await start(envFor(postgres)), await start(envFor(postgres))];
  const { task, polls } = await pollCases(waiter.admin, 2);
  expect((await polls[await passNextCase(labeller.admin, task)]).decision).toBe("allow");

  // The waiter is frozen, so the label is written before it can listen again.
  process.kill(waiter.pid, "SIGSTOP");
  let second;
  try {
    await postgres.crash();
    await postgres.start();
    await until(() => labeller.admin.get(`/tasks/${task}`));
    second = await passNextCase(labeller.admin, task);
  } finally {
    process.kill(waiter.pid, "SIGCONT");
  }
  expect((await polls[second]).decision).toBe("allow");
  await Promise.all([waiter.stop(), labeller.stop()]);
});

test.each(["embedded", "postgres"])(
  "on %s a webhook that hangs holds up no import, and a stop answers the polls and logs no error",
  async (kind) => {
    const { admin, stop } = await start(kind === "postgres" ? envFor(postgres) : {});
    const { task, polls } = await pollCases(admin, 30);
    await admin.post("/webhooks", { name: "Hangs", url: `http://127.0.0.1:${hanging.address().port}`, tasks: [task] });
    for (let label = 0; label < 20; label++) await polls[await passNextCase(admin, task)];
    const file = simulated.simulatedImport(task, range(100, 50), 150);
    await simulated.finishImport(admin, await simulated.startImport(admin, file));
    const { lanes } = await admin.get("/lanes");
    expect(lanes.find(({ lane }) => lane === "webhooks").due).toBeGreaterThan(0);

    const { code, stdout, stderr } = await stop();
    const decisions = (await Promise.all(polls)).map(({ decision }) => decision);
    expect(decisions.toSorted()).toEqual([...Array(20).fill("allow"), ...Array(10).fill("hold")]);
    expect([code, (stdout + stderr).match(/.*("level":"(warn|error)"|Warning|Error).*/g)]).toEqual([0, null]);
  },
);
