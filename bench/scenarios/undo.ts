import { setTimeout as sleep } from "node:timers/promises";
import { unique } from "@/test/http";
import { finishImport, simulatedImport, startImport } from "@/test/simulated";
import { range } from "@/test/workload";
import { label, QUEUED, seatReviewers } from "../labelling";
import { percentile, type Scenario, timed } from "../scenario";

const MOST_ROWS = 100_000;

/** Imports a labelled table into a task and undoes that, while two people label the task's other cases. */
export const undo: Scenario = {
  name: "undo",
  async run({ admin, cases }) {
    const [task, rows] = [unique("undo"), Math.min(cases, MOST_ROWS)];
    const reviewers = await seatReviewers(admin, task);
    const file = simulatedImport(task, range(QUEUED, rows), QUEUED + rows);
    async function whileLabelling(work: () => Promise<unknown>) {
      let running = true;
      const working = timed(work).finally(() => (running = false));
      const [ms, ...waits] = await Promise.all([working, ...reviewers.map((it) => label(it, task, () => running))]);
      return { ms, waits: waits.flat() };
    }

    let id = "";
    const imported = await whileLabelling(async () => finishImport(admin, (id = await startImport(admin, file))));
    const { ms, waits } = await whileLabelling(async () => {
      await admin.post(`/imports/${id}/undo`, { reason: "Simulated." });
      while ((await admin.get(`/imports/${id}`)).status !== "undone") await sleep(50);
    });
    if ((await admin.get(`/tasks/${task}`)).caseCount !== QUEUED) throw new Error("The undo left cases behind.");

    const what = `Undoing an import of ${rows.toLocaleString("en")} labelled rows`;
    return [
      { what, value: ms / 1000, unit: "s" },
      { what: `${what}: against the import's time`, value: ms / imported.ms, unit: "×", atMost: 1 },
      { what: `${what}: labels given meanwhile`, value: waits.length, unit: "", atLeast: 1 },
      { what: `${what}: a label and the next case, p95`, value: percentile(waits, 0.95), unit: "ms" },
    ];
  },
};
