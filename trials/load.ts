import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { signIn } from "@/test/http";
import { finishImport, simulatedCases, simulatedImport, startImport } from "@/test/simulated";
import { approvePolicy, labelNext, PATH, prepareWork, range, TASK } from "@/test/workload";

export const ROUNDS = Number(process.env.TRIAL_ROUNDS ?? 3);
const BATCH = 200;
const FILE_ROWS = 1_500;
const LIMIT_MS = 120_000;

/** Writes, labels, imports and approvals at once, with a record of what the server acknowledged. */
export async function prepareLoad(url: string) {
  const team = await prepareWork(await signIn(url), 500 + 100 * ROUNDS);
  const { owner, pipeline, reviewer } = team;
  const acknowledged = { batches: [], labels: [], imports: [], motions: [] };
  const unanswered = [];
  /** Why requests failed. */
  const failures = [];
  let nextCase = team.cases;
  let files = 0;
  let importing;
  let days = 100;

  const send = (from) => pipeline.post(`${PATH}/cases`, { cases: simulatedCases(from, from + BATCH) });
  const acts = {
    async write() {
      const from = (nextCase += BATCH) - BATCH;
      unanswered.push(from);
      await send(from);
      acknowledged.batches.push(unanswered.pop());
    },
    async label() {
      const label = await labelNext(reviewer);
      if (label) acknowledged.labels.push(label);
    },
    async import() {
      if (importing && (await owner.get(`/imports/${importing}`)).status === "running") return;
      importing = await startImport(owner, simulatedImport(`file_${++files}`, range(0, FILE_ROWS)));
      acknowledged.imports.push(importing);
    },
    async approve() {
      acknowledged.motions.push({ days: ++days, id: await approvePolicy(team, days) });
    },
  };

  /** Keeps all four going while `disturb` runs. */
  async function during(disturb) {
    let going = true;
    const deadline = Date.now() + LIMIT_MS;
    const loops = Object.values(acts).map(async (act) => {
      while (going && Date.now() < deadline) {
        await act().catch((error) => failures.push(error));
        await sleep(50);
      }
    });
    try {
      await disturb();
    } finally {
      going = false;
      await Promise.all(loops);
    }
  }

  /** Waits until one more of each kind of act has been acknowledged. */
  async function progress() {
    const kinds = ["batches", "labels", "motions"];
    const before = kinds.map((kind) => acknowledged[kind].length);
    const stuck = () => kinds.filter((kind, at) => acknowledged[kind].length === before[at]);
    for (const deadline = Date.now() + LIMIT_MS; stuck().length; await sleep(20)) {
      if (Date.now() > deadline) throw new Error(`No progress in ${stuck()}. The last failure: ${failures.at(-1)}`);
    }
  }

  async function expectNothingLostOrHalfDone() {
    for (const from of acknowledged.batches) {
      expect(await send(from)).toEqual({
        created: 0,
        unchanged: BATCH,
        verdicts: { created: 0, unchanged: 3 * BATCH },
      });
    }
    for (const from of unanswered) {
      const { created, verdicts } = await send(from);
      expect([
        [0, 0],
        [BATCH, 3 * BATCH],
      ]).toContainEqual([created, verdicts.created]);
    }
    const { caseCount, policy } = await owner.get(PATH);
    const { rows } = await owner.get(`${PATH}/traffic?by=class`);
    expect([caseCount, rows.reduce((sum, row) => sum + row.pass + row.fail, 0)]).toEqual([nextCase, 3 * nextCase]);

    expect(new Set(acknowledged.labels.map(({ id }) => id)).size).toBe(acknowledged.labels.length);
    for (const { id, verdict } of acknowledged.labels) {
      expect((await owner.get(`${PATH}/cases/${id}`)).gold).toMatchObject([{ verdict }]);
    }

    expect(acknowledged.imports.length).toBeGreaterThan(0);
    for (const id of acknowledged.imports) {
      expect(await finishImport(owner, id)).toMatchObject({
        cases: FILE_ROWS,
        verdicts: 3 * FILE_ROWS,
        labels: FILE_ROWS,
      });
    }
    for (const { id } of (await owner.get("/imports?limit=500")).imports) await finishImport(owner, id);
    for (const { task, caseCount } of (await owner.get("/tasks")).tasks) {
      if (task !== TASK) expect([task, caseCount]).toEqual([task, FILE_ROWS]);
    }

    for (const { id } of acknowledged.motions) expect((await owner.get(`/motions/${id}`)).status).toBe("approved");
    expect(policy.maxCalibrationAgeDays).toBeGreaterThanOrEqual(acknowledged.motions.at(-1).days);
    expect(await owner.get("/ledger/verify")).toMatchObject({ ok: true });
    const counts = Object.entries(acknowledged).map(([kind, { length }]) => `${length} ${kind}`);
    console.log(`Acknowledged and found: ${counts.join(", ")}. ${failures.length} requests failed.`);
  }

  /** The statuses of the answers that were not a success. A connection that broke has none. */
  const failedStatuses = () => [...new Set(failures.flatMap(({ status }) => status ?? []))].sort();
  return { team, during, progress, expectNothingLostOrHalfDone, failedStatuses };
}
