import { buildLadder, SATURATED_AFTER } from "@/lib/rules/release/ladder";
import type { Ladder } from "@/lib/schemas/ladder";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { suitesInForce } from "./find-suites";
import { workersOf } from "./load-trials";
import { probesOf, runSuite } from "./run-suite";

export const getLadder = taskOperation("read", async ({ db, task, now }): Promise<Ladder> => {
  const probes = await probesOf(db, task, now);
  const suites = [];
  for (const { body } of await suitesInForce(db, task)) {
    const workers = (await workersOf(db, task, body)).slice(0, SATURATED_AFTER);
    suites.push({ ...body, runs: await Promise.all(workers.map((it) => runSuite(db, task, body, probes, it))) });
  }
  return buildLadder(task.state, probes, suites);
});
