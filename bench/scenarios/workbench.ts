import { setTimeout as sleep } from "node:timers/promises";
import type { RunnableView } from "@/lib/schemas/runnable";
import { unique } from "@/test/http";
import { completion, startModelServer } from "@/test/model-server";
import { latency, type Measurement, type Scenario } from "../scenario";

const POLL_MS = 500;

export const workbench: Scenario = {
  name: "workbench",
  async run(bench): Promise<Measurement[]> {
    const { admin } = bench;
    const { path, property } = await bench.labelled();
    // The simulated judge fails every third case that it is asked about, so each draft has many mistakes.
    let asked = 0;
    const model = await startModelServer(() => {
      model.requests.length = 0;
      return completion({ reason: "It is a guess.", verdict: asked++ % 3 ? "pass" : "fail" });
    });
    const endpoint = unique("workbench");
    const models = [{ name: "m", inputUsd: 0, outputUsd: 0 }];

    async function triedDraft(version: string) {
      const method = { kind: "judge", endpoint, model: "m", prompt: `Is it right? (${version})` };
      const { id, key } = await admin.post(`${path}/runnables`, { property, version, method });
      const at = `${path}/runnables/${id}`;
      let state: RunnableView = await admin.post(`${at}/run`, { over: "gold" });
      while (state.run?.status === "running" && !state.problem) state = await sleep(POLL_MS).then(() => admin.get(at));
      if (state.problem) throw new Error(state.problem);
      return { at, key, method };
    }

    try {
      await admin.post("/endpoints", { name: endpoint, url: model.url, models, concurrency: 32 });
      const [other, { at, method }] = [await triedDraft("draft-1"), await triedDraft("draft-2")];
      const { judged } = await admin.get(`${at}/trial`);
      const [{ id: mistake }] = (await admin.get(`${at}/mistakes`)).mistakes;
      const reads = {
        "rates, cost and latency": () => admin.get(`${at}/trial`),
        "a page of mistakes": () => admin.get(`${at}/mistakes`),
        "against the incumbent": () => admin.get(`${at}/comparison`),
        "against another draft": () => admin.get(`${at}/comparison?against=${encodeURIComponent(other.key)}`),
        "the prompt as sent": () => admin.post(`${path}/prompt/preview`, { property, method, case: mistake }),
      };
      const measured: Measurement[] = [];
      for (const [what, read] of Object.entries(reads)) {
        const { median } = await latency(read, 7);
        measured.push({
          what: `Workbench, ${judged.toLocaleString("en")} labels: ${what}`,
          value: median,
          unit: "ms",
          atMost: 300,
        });
      }
      return measured;
    } finally {
      await model.close();
    }
  },
};
