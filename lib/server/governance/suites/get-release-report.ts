import { compareRuns } from "@/lib/rules/release/decide-release";
import { levelsOf } from "@/lib/rules/release/ladder";
import type { ReleaseReport, ReleaseRun } from "@/lib/schemas/suite";
import { taskOperation, type TaskContext } from "@/lib/server/core/tasks/task-operation";
import { visibilityOf } from "@/lib/server/evidence/cases/visibility";
import { findSuite } from "./find-suites";
import { workersOf } from "./load-trials";
import { probesOf, runSuite } from "./run-suite";

type Wanted = { name: string; worker: string; against?: string };

/** A worker that has sent no trial gets a report too: an incomplete one. */
export const getReleaseReport = taskOperation(
  "read",
  async (context, { name, worker, against }: Wanted): Promise<ReleaseReport> => {
    const { db, task, now } = context;
    const { body: suite, version } = await findSuite(db, task, name);
    const probes = await probesOf(db, task, now);
    const run = await withoutHeld(context, await runSuite(db, task, suite, probes, worker));
    const report = { task: task.name, suite: name, version, worker, levels: levelsOf(suite, probes), ...run };

    const workers = await workersOf(db, task, suite);
    const other = against ?? workers[workers.indexOf(worker) + 1];
    if (other === undefined) return { ...report, previous: null };
    const before = await runSuite(db, task, suite, probes, other);
    const { decision, passRate } = before;
    return { ...report, previous: { worker: other, decision, passRate, ...compareRuns(before, run) } };
  },
);

/** To name a case that the caller holds for review would tell its verdict. */
async function withoutHeld(context: TaskContext, run: ReleaseRun): Promise<ReleaseRun> {
  const where = { taskId: context.task.id, id: { in: [...(await visibilityOf(context)).held] } };
  const held = await context.db.orm.case.findMany({ where, select: { externalId: true } });
  const shown = (ids: string[]) => ids.filter((id) => !held.some(({ externalId }) => externalId === id));
  const scenarios = run.scenarios.map((it) => ({
    ...it,
    failedCases: shown(it.failedCases),
    undecidedCases: shown(it.undecidedCases),
  }));
  return { ...run, scenarios, unchecked: run.unchecked.map((it) => ({ ...it, cases: shown(it.cases) })) };
}
