import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { afterAll, beforeAll, expect, test } from "vitest";
import { signIn } from "@/test/http";
import { startPostgres } from "@/test/postgres";
import { envFor, freePort, startServer } from "@/test/server";
import { caseId, EVALUATORS, simulatedCase, truthOf } from "@/test/simulated";
import { TASK } from "@/test/workload";
import { startRoundRobin } from "./round-robin";
import { AWAITED, IMPORTED, JUDGE, prepareSoakLoad } from "./soak-load";

// Two processes and one PostgreSQL under a company's traffic. In each minute one process is killed and the database
// crashes. The other process lives throughout, so it is the one whose memory is watched.

const MINUTES = Number(process.env.TRIAL_SOAK_MINUTES || 1);
if (!Number.isInteger(MINUTES) || MINUTES < 1) throw new Error("TRIAL_SOAK_MINUTES must be a whole number, 1 or more.");

/** The jobs of a process that was killed are taken up within about a minute. */
const EVENTUALLY = { timeout: 240_000, interval: 1_000 };
const MB = 2 ** 20;
/** Compiled code and bounded caches go on filling for a while. */
const MOST_GROWTH_MB = { live: 8, rss: 100 };

let postgres, survivor, victim, proxy, owner, load, began, ended;

beforeAll(
  async () => {
    postgres = await startPostgres();
    const port = await freePort();
    const env = { ...envFor(postgres), TOUCHSTONE_URL: `http://127.0.0.1:${port}`, TOUCHSTONE_LOG_LEVEL: "warn" };
    const NODE_OPTIONS = `--expose-gc --import ${new URL("report-memory.mjs", import.meta.url)}`;
    survivor = await startServer({ ...env, NODE_OPTIONS });
    victim = await startServer(env);
    proxy = await startRoundRobin(port, () => [survivor, victim].filter(Boolean));
    owner = await signIn(env.TOUCHSTONE_URL);
    load = await prepareSoakLoad(owner);

    began = Date.now();
    await load.during(async () => {
      for (let minute = 0; minute < MINUTES; minute++) {
        const until = (second) => sleep(Math.max(0, began + (60 * minute + second) * 1000 - Date.now()));
        await until(10);
        const killed = victim.stop("SIGKILL");
        victim = undefined;
        await killed;
        await load.progress();
        victim = await startServer(env);

        await until(25);
        await postgres.crash();
        await sleep(2000);
        await postgres.start();
        await load.progress();
        await until(60);
      }
      ended = Date.now();
    });
    const counts = Object.entries(load.acknowledged).map(([kind, { length }]) => `${length} ${kind}`);
    console.log(`Acknowledged: ${counts.join(", ")}. ${load.failures.length} requests failed and were sent again.`);
  },
  (MINUTES + 15) * 60_000,
);

afterAll(async () => {
  proxy?.close();
  await load?.close();
  await Promise.all([survivor?.stop(), victim?.stop()]);
  await postgres?.remove();
});

/** Reads the tables themselves, where a row that was written twice cannot hide behind an API that shows one. */
async function rows(text, ...values) {
  const client = new pg.Client(postgres.url);
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}

const casesOf = (task) =>
  rows(
    `SELECT c.external_id AS id,
       ARRAY(SELECT v.verdict::text FROM verdicts v JOIN evaluators e ON e.id = v.evaluator_id
             WHERE v.case_id = c.id AND e.key = ANY($2) ORDER BY e.key) AS verdicts,
       ARRAY(SELECT decision FROM gate_answers WHERE case_id = c.id ORDER BY number) AS answers
     FROM cases c JOIN tasks t ON t.id = c.task_id WHERE t.name = $1 ORDER BY 1`,
    task,
    EVALUATORS,
  );

const asSent = (n) => ({ id: caseId(n), verdicts: simulatedCase(n).verdicts.map(({ verdict }) => verdict) });
const inOrder = (sent) => sent.toSorted((a, b) => a.n - b.n);

test("callers saw no failure but a broken connection or a 503", () => {
  const answered = load.failures.filter(({ status }) => status);
  const logged = survivor.output().match(/.*"request failed".*/g);
  expect(answered.filter(({ status }) => status !== 503).map(String), logged?.slice(0, 5).join("\n")).toEqual([]);
  expect(answered.length).toBeGreaterThan(0);
});

test("each live case is there once, with its verdicts and the answer that the gate gave", async () => {
  const sent = inOrder(load.acknowledged.live);
  const stored = (await casesOf(TASK)).slice(load.casesBefore);
  expect(stored.map(({ id, verdicts }) => ({ id, verdicts }))).toEqual(sent.map(({ n }) => asSent(n)));
  const wrong = sent.filter(({ n, decision }, at) => {
    const { answers, verdicts } = stored[at];
    const first = verdicts[0] === "fail" ? "block" : "hold";
    const labelled = truthOf(n) === "pass" ? "allow" : "block";
    return !answers.includes(decision) || ![first, `hold,${labelled}`].includes(answers.join());
  });
  expect(wrong).toEqual([]);
});

test("each sender who waited was told what the reviewer decided", async () => {
  const sent = inOrder(load.acknowledged.awaited);
  const decisionOn = (n) => (truthOf(n) === "pass" ? "allow" : "block");
  expect(sent).toEqual(sent.map(({ n }) => ({ n, decision: decisionOn(n) })));
  expect(await casesOf(AWAITED)).toEqual(sent.map(({ n }) => ({ ...asSent(n), answers: ["hold", decisionOn(n)] })));
});

test("each label is there once", async () => {
  const stored = await rows(
    `SELECT t.name AS task, c.external_id AS id, l.verdict FROM labels l
     JOIN cases c ON c.id = l.case_id JOIN tasks t ON t.id = c.task_id WHERE l.rater LIKE 'user:%'`,
  );
  const times = (labels) => {
    const counts = new Map();
    for (const key of labels.map(({ task, id, verdict }) => `${task} ${id} ${verdict}`)) {
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
    return counts;
  };
  // A label whose answer was lost is stored too, and a case may have been given to a second reviewer.
  const found = times(stored);
  expect([...times(load.acknowledged.labels)].filter(([key, count]) => !(found.get(key) >= count))).toEqual([]);
  expect(await rows("SELECT case_id FROM labels GROUP BY case_id, rater HAVING count(*) > 1")).toEqual([]);
});

test("each import finishes, and each of its rows is there once", async () => {
  const statuses = async () => [...new Set((await rows("SELECT status FROM imports")).map(({ status }) => status))];
  await expect.poll(statuses, EVENTUALLY).toEqual(["done"]);
  for (const id of load.acknowledged.imports) expect((await owner.get(`/imports/${id}`)).status).toBe("done");
  const stored = await casesOf(IMPORTED);
  expect(stored.length).toBe(load.importedRows());
  expect(
    stored.filter(({ id, verdicts }, n) => JSON.stringify({ id, verdicts }) !== JSON.stringify(asSent(n))),
  ).toEqual([]);
});

test("the judge waits out each 429, and gives each case one verdict", async () => {
  const sent = inOrder(load.acknowledged.awaited);
  const judged = () =>
    rows(
      `SELECT c.external_id AS id, v.verdict FROM verdicts v JOIN evaluators e ON e.id = v.evaluator_id
       JOIN cases c ON c.id = v.case_id WHERE e.key = $1 ORDER BY 1`,
      JUDGE,
    );
  await expect.poll(judged, EVENTUALLY).toEqual(sent.map(({ n }) => ({ id: caseId(n), verdict: "pass" })));
  expect(load.model.refused.size).toBeGreaterThanOrEqual(sent.length);
});

test("the webhook that hangs is still owed one message for each hold that ended", async () => {
  const owed = () =>
    rows(
      `SELECT body::jsonb #>> '{data,case}' AS id FROM webhook_deliveries WHERE status = 'pending'
       AND body::jsonb ->> 'type' = 'gate.answered' AND body::jsonb #>> '{data,task}' = $1 ORDER BY 1`,
      AWAITED,
    );
  await expect.poll(owed, EVENTUALLY).toEqual(inOrder(load.acknowledged.awaited).map(({ n }) => ({ id: caseId(n) })));
  expect(load.receiver.calls).toBeGreaterThan(0);
  expect(await owner.get("/ledger/verify")).toMatchObject({ ok: true });
});

test("memory is flat", () => {
  const reports = survivor.output().matchAll(new RegExp(`memory of ${survivor.pid}: (.*)`, "g"));
  const samples = [...reports].map(([, json]) => JSON.parse(json));
  const third = (ended - began) / 3;
  /** The least in that third of the run, which leaves out the requests in flight. The first third is the warm-up. */
  function floorOf(field, part) {
    const within = samples.filter(({ at }) => Math.floor((at - began) / third) === part);
    expect(within.length).toBeGreaterThan(2);
    return Math.min(...within.map((sample) => sample[field])) / MB;
  }
  for (const [field, most] of Object.entries(MOST_GROWTH_MB)) {
    const [middle, last] = [floorOf(field, 1), floorOf(field, 2)];
    console.log(`Memory, ${field}: ${middle.toFixed(1)} MB in the second third, ${last.toFixed(1)} MB in the last.`);
    expect.soft(last - middle, field).toBeLessThan(most);
  }
});

test("both processes then stop cleanly", async () => {
  expect(await Promise.all([survivor, victim].map(async (server) => (await server.stop()).code))).toEqual([0, 0]);
});
