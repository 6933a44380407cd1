import { setTimeout as sleep } from "node:timers/promises";
import { type Caller, unique, withKey } from "@/test/http";
import * as simulated from "@/test/simulated";

export const BATCH = 5_000;
/** Two, so that the server can read one request while its database writes another. */
const SENDERS = 2;

export type Seeded = Awaited<ReturnType<typeof seedTask>>;

export async function seedTask(admin: Caller, cases: number) {
  const task = unique("bench");
  await simulated.declareSimulatedTask(admin, task);
  const pipeline = withKey(admin.url, (await admin.post("/keys", { name: task, kind: "pipeline" })).key);

  // Made before the clock starts, as the statements of the raw limit are.
  const batches = Array.from({ length: Math.ceil(cases / BATCH) }, (_, at) => {
    const batch = simulated.simulatedCases(at * BATCH, Math.min((at + 1) * BATCH, cases), cases);
    return { size: batch.length, body: new Blob([JSON.stringify({ cases: batch })], { type: "application/json" }) };
  });
  /** When each batch was acknowledged, in milliseconds since the first was sent. */
  const acknowledged: number[] = [];
  const start = performance.now();
  async function send() {
    for (let batch; (batch = batches.shift());) {
      const { created } = await pipeline.post(`/tasks/${task}/cases`, batch.body);
      if (created !== batch.size) throw new Error(`Of ${batch.size} cases, ${created} were created.`);
      acknowledged.push(performance.now() - start);
    }
  }
  await Promise.all(Array.from({ length: SENDERS }, send));
  const { PROPERTY: property, EVALUATORS: evaluators } = simulated;
  return { task, path: `/tasks/${task}`, property, evaluators, pipeline, start, acknowledged };
}

export async function seedLabels(admin: Caller, seeded: Seeded, cases: number, withTags = true): Promise<Seeded> {
  const count = Math.min(cases, Math.max(300, Math.round(cases / 50)));
  const numbers = Array.from({ length: count }, (_, index) => Math.floor((index * cases) / count));
  const { mapping, file } = simulated.simulatedImport(seeded.task, numbers, cases);
  const labels = [{ column: "label", ...(withTags && { tags: "tags" }) }];
  const id = await simulated.startImport(admin, { mapping: { ...mapping, labels }, file });
  await simulated.finishImport(admin, id);
  return seeded;
}

/** Hands a labelled task to its first judge, and lets it act while a person watches. */
export async function promoteToHotl(admin: Caller, governor: Caller, { path, evaluators }: Seeded) {
  const reason = "Simulated.";
  for (const proposal of [
    { kind: "policy", policy: { minPassRate: 0.5 } },
    { kind: "succession", candidate: evaluators[0] },
    { kind: "autonomy", to: "hotl" },
  ]) {
    const { id, evidenceSha256 } = await admin.post(`${path}/motions`, { ...proposal, reason });
    await governor.post(`/motions/${id}/votes`, { decision: "approve", evidenceSha256, reason });
  }
}

/** Waits until the task's search index has caught up. */
export async function searchIndexed(admin: Caller, path: string) {
  while (!(await admin.get(`${path}/search-index`)).caughtUp) await sleep(250);
}
