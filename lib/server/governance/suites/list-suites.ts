import { DAY_MS } from "@/lib/common/time";
import type { Debt, ReleaseRun, SuiteList } from "@/lib/schemas/suite";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { suitesInForce, toSuite, type StoredSuite } from "./find-suites";
import { workersOf } from "./load-trials";
import { probesOf, runSuite } from "./run-suite";

const WORKERS_LISTED = 100;

export const listSuites = taskOperation("read", async ({ db, task, now }): Promise<SuiteList> => {
  const stored = await suitesInForce(db, task);
  const probes = stored.length ? await probesOf(db, task, now) : [];
  const list: SuiteList = { suites: [], debt: [] };
  for (const suite of stored) {
    const workers = (await workersOf(db, task, suite.body)).filter((it) => it !== null).slice(0, WORKERS_LISTED);
    const newest = workers[0] ?? null;
    const run = await runSuite(db, task, suite.body, probes, newest);
    list.suites.push({ ...toSuite(suite), workers, decision: newest === null ? null : run.decision });
    list.debt.push(...debtOf(suite, run, newest, now));
  }
  list.debt.sort((a, b) => b.ageDays - a.ageDays);
  return list;
});

function debtOf({ body, regressions }: StoredSuite, run: ReleaseRun, worker: string | null, now: Date): Debt[] {
  const opened = new Map(regressions.map((it) => [it.id, it]));
  return body.scenarios.flatMap((scenario, at) => {
    const { status } = run.scenarios[at]!;
    if (!scenario.regression || status === "pass") return [];
    const { by, since } = opened.get(scenario.id)!;
    const ageDays = (now.getTime() - Date.parse(since)) / DAY_MS;
    const owner = scenario.owner ?? by;
    return {
      suite: body.name,
      scenario: scenario.id,
      case: scenario.case ?? null,
      owner,
      since,
      ageDays,
      worker,
      status,
    };
  });
}
