import { setTimeout as sleep } from "node:timers/promises";
import { chunks } from "@/lib/common/collections";
import { starterDeclaration } from "@/lib/rules/declarations";
import type { RunnableView } from "@/lib/schemas/runnable";
import { type Caller, unique } from "@/test/http";
import { byKeyword, startModelServer } from "@/test/model-server";
import { timed, type Measurement, type Scenario } from "../scenario";
import { BATCH } from "../seed";

const CONCURRENCY = 16;
const LATENCY_MS = 200;
const JUDGED = 1_600;
const CHECKED = 50_000;
const POLL_MS = 100;

export const runner: Scenario = {
  name: "runner",
  async run({ admin, cases }): Promise<Measurement[]> {
    const model = await startModelServer((request) => sleep(LATENCY_MS, byKeyword(request)));
    try {
      const endpoint = unique("bench");
      const models = [{ name: "m", inputUsd: 1, outputUsd: 10 }];
      await admin.post("/endpoints", { name: endpoint, url: model.url, models, concurrency: CONCURRENCY });
      const judged = await rateOf(admin, Math.min(cases, JUDGED), {
        kind: "judge",
        endpoint,
        model: "m",
        prompt: "Right?",
      });
      if (model.mostAtOnce > CONCURRENCY) throw new Error(`${model.mostAtOnce} calls were open at once.`);
      const checked = await rateOf(admin, Math.min(cases, CHECKED), { kind: "regex", pattern: "refund of \\$\\d+" });
      const allowed = CONCURRENCY / (LATENCY_MS / 1000);
      return [
        {
          what: `Runner: a judge, ${CONCURRENCY} calls at once of ${LATENCY_MS} ms each`,
          value: judged,
          unit: "cases/s",
        },
        { what: "Runner: against what its concurrency allows", value: judged / allowed, unit: "×", atLeast: 0.9 },
        { what: "Runner: an exact check", value: checked, unit: "cases/s", atLeast: 2_000 },
      ];
    } finally {
      await model.close();
    }
  },
};

/** Cases a second, from asking for a run over a new task until its last verdict is stored. */
async function rateOf(admin: Caller, count: number, method: object) {
  const task = unique("runner");
  await admin.post("/tasks", starterDeclaration(task, "quality"));
  const all = Array.from({ length: count }, (_, n) => ({
    id: `case-${n}`,
    input: `Parcel ${n} came late.`,
    output: n % 4 ? `I have booked a refund of $${n % 90}.` : `WRONG: no refund for parcel ${n}.`,
  }));
  for (const cases of chunks(all, BATCH)) await admin.post(`/tasks/${task}/cases`, { cases });
  const { id } = await admin.post(`/tasks/${task}/runnables`, { property: "quality", version: "1", method });
  const path = `/tasks/${task}/runnables/${id}`;
  await admin.post(`${path}/registration`, {});

  const ms = await timed(async () => {
    let state: RunnableView = await admin.post(`${path}/run`, { over: "all" });
    while (state.run?.status === "running" && !state.problem) state = await sleep(POLL_MS).then(() => admin.get(path));
    const { run, problem } = state;
    if (problem || run?.done !== count || run.errors)
      throw new Error(problem ?? `The run ended as ${JSON.stringify(run)}.`);
  });
  return count / (ms / 1000);
}
