import { evaluatorName } from "@/lib/common/evaluator-name";
import { plural } from "@/lib/common/format";
import { allGold, workingGold } from "@/lib/rules/calibration/calibrate";
import { dayOf, isSettled, isWorking, type CalibrationData } from "@/lib/rules/calibration/calibration-data";
import { NO_CASES, type Cases } from "@/lib/rules/calibration/cases";
import type { Design } from "@/lib/rules/calibration/design";
import { chooseCorrection, fromOwnLabels, unvalidated, wholeParts } from "@/lib/rules/dashboards/correct-pass-rate";
import { rankJudges } from "@/lib/rules/dashboards/rank-judges";
import { workerPassRate } from "@/lib/rules/workers/worker-rate";
import type { WorkerRate, Workers, WorkersQuery } from "@/lib/schemas/workers";
import type { TaskEvaluator } from "@/lib/server/core/tasks/find-task";
import { taskOperation, type TaskContext } from "@/lib/server/core/tasks/task-operation";
import { calibrateJudges } from "@/lib/server/evidence/calibration/calibrate-judges";
import { loadCalibrationData } from "@/lib/server/evidence/calibration/load-calibration-data";
import { sumVerdicts } from "@/lib/server/evidence/traffic/sum-verdicts";
import { projectSlice } from "@/lib/server/features/dashboards/get-pass-rate";
import { cachedView } from "@/lib/server/features/dashboards/view-cache";
import { chooseProperty } from "./choose-property";

const LISTED_WORKERS = 50;

type Seen = Pick<WorkerRate, "cases" | "firstDay" | "lastDay"> & { worker: string; all: number };

/** The true pass rate of each worker: from its labels or, while those are too few, from a judge's corrected verdicts. */
export const getWorkers = taskOperation("read", async (context, query: WorkersQuery): Promise<Workers> => {
  const { db, task } = context;
  const property = await chooseProperty(context, query.property);
  const seen = await db.query<Seen[]>`
    SELECT * FROM (
      SELECT worker, sum(cases)::int AS cases, to_char(min(day), 'YYYY-MM-DD') AS "firstDay",
        to_char(max(day), 'YYYY-MM-DD') AS "lastDay", (count(*) OVER ())::int AS "all"
      FROM case_days WHERE task_id = ${task.id} AND cases > 0
      GROUP BY worker ORDER BY max(day) DESC, worker DESC LIMIT ${LISTED_WORKERS}) latest`;
  seen.sort(
    (x, y) => y.firstDay.localeCompare(x.firstDay) || y.worker.localeCompare(x.worker, "en", { numeric: true }),
  );

  const data = await loadCalibrationData(db, task, property);
  const names = seen.map(({ worker }) => worker);
  const measured = cachedView(data, ["workers", names], () => measureWorkers(data, names));
  let judges: Promise<TaskEvaluator[]> | undefined;
  const workers: WorkerRate[] = [];
  for (const [at, { worker, cases, firstDay, lastDay }] of seen.entries()) {
    const { own, ...labels } = measured[at]!;
    let judge: string | null = null;
    const { corrected, method, explanation } = await chooseCorrection(own, task.state.policy, async () => {
      const projection = await fromJudge(context, await (judges ??= trustedJudges(context, property)), worker);
      judge = projection?.judge ?? null;
      return projection ?? unvalidated("No counted label is on its cases, and no measured judge has judged them.");
    });
    const source = method && (method === "stratified" ? "labels" : "judge");
    workers.push({
      ...{ worker: worker || null, cases, firstDay, lastDay, ...labels },
      ...{ passRate: corrected, source, judge: source === "judge" ? judge : null, explanation },
    });
  }
  return { property, workers, otherWorkers: (seen[0]?.all ?? 0) - seen.length };
});

/** A lone worker's rate is the task's own, which is a total that held-out labels count toward. Any other is narrower. */
function measureWorkers(data: CalibrationData, names: string[]) {
  const isAlone = names.length === 1;
  const design = (isAlone ? allGold(data) : workingGold(data)).overall;
  const byWorker = design.cases.where(isSettled).groupByKind((it) => it.worker ?? "");
  return names.map((name) => {
    const labels = byWorker.get(name) ?? NO_CASES;
    return {
      own: (isAlone && fromOwnLabels(design, wholeParts(design), labels, "", null)) || fromLabels(design, labels),
      labelled: labels.length,
      fails: labels.count((it) => isWorking(it) && it.gold.state === "fail"),
      sealed: labels.count((it) => !isWorking(it)),
      through: labels.length ? dayOf(labels.at(-1)!.order) : null,
    };
  });
}

function fromLabels(design: Design, labels: Cases) {
  if (!labels.length) return null;
  const { share, effectiveCount } = workerPassRate(design, labels);
  const explanation = `Estimated from ${plural(labels.length, "label")} drawn at random from the cases that samples cover.`;
  return {
    correction: { corrected: share, method: "stratified" as const, explanation, driftedOn: null },
    worth: effectiveCount,
  };
}

/** Best first. A judge that is below its bar, or may have been tuned to its labels, vouches for no worker. */
async function trustedJudges({ db, task, now }: TaskContext, property: string) {
  const evaluators = task.evaluators.filter((it) => it.property === property);
  const ranked = rankJudges(await calibrateJudges(db, { ...task, evaluators }, now), task.state.policy, now);
  return ranked.filter(({ status }) => status !== "below" && status !== "uncalibrated").map(({ judge }) => judge);
}

/** The corrected rate of the best judge that has judged this worker's cases. */
async function fromJudge(context: TaskContext, judges: TaskEvaluator[], worker: string) {
  const ids = judges.map(({ id }) => id);
  const days = ids.length ? await sumVerdicts(context.db, ids, { worker }, ["day"]) : [];
  const judge = judges.find(({ id }) => days.some(({ evaluatorId }) => evaluatorId === id));
  if (!judge) return null;
  const own = days.filter(({ evaluatorId }) => evaluatorId === judge.id);
  const projection = await projectSlice(context, judge, { worker }, own);
  const assumption = projection.corrected
    ? " It also assumes that the judge errs no more on this worker than on others."
    : "";
  return {
    ...projection,
    judge: judge.key,
    explanation: `${evaluatorName(judge)}: ${projection.explanation}${assumption}`,
  };
}
