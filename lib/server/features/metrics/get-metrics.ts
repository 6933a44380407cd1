import { Gauge, Registry } from "prom-client";
import { type Context, operation } from "@/lib/server/core/access/operation";
import { ledgerHead } from "@/lib/server/core/ledger/record";
import { type Task, visibleTasks } from "@/lib/server/core/tasks/find-task";
import { countCases } from "@/lib/server/core/tasks/get-task";
import { type ListedJudge, readJudgeSummaries } from "@/lib/server/evidence/calibration/judge-summaries";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { readBacklog } from "@/lib/server/platform/jobs/read-backlog";
import { processMetrics } from "@/lib/server/platform/metrics/request-metrics";
import { sum } from "@/lib/stats";

const JUDGE_LABELS = ["task", "evaluator"];
const GAUGES = {
  grader_tpr: [
    "The share of gold fails that a judge fails: estimate, and lower and upper 95% bounds.",
    [...JUDGE_LABELS, "bound"],
  ],
  grader_tnr: [
    "The share of gold passes that a judge passes: estimate, and lower and upper 95% bounds.",
    [...JUDGE_LABELS, "bound"],
  ],
  grader_calibration_age_days: ["The calibration age of a judge.", JUDGE_LABELS],
  grader_status: ["1 for the status that a judge has.", [...JUDGE_LABELS, "status"]],
  grader_suspended: ["1 while a judge is suspended.", JUDGE_LABELS],
  cases: ["Cases stored.", ["task"]],
  review_queue_depth: ["Cases that wait for a label.", ["task"]],
  held_cases: ["Cases that the gate holds for a person.", ["task"]],
  open_alerts: ["Alerts that are open.", ["task"]],
  jobs: ["Background jobs that are due, running, or failed for good in the last hour.", ["state"]],
  lane_jobs: ["Background jobs in a lane: due, running, set for later, or failed in the last hour.", ["lane", "state"]],
  lane_oldest_job_seconds: ["How long the oldest due job of a lane has waited, or 0 if none is due.", ["lane"]],
  ledger_entries: ["The length of the ledger.", []],
} satisfies Record<string, [help: string, labels: string[]]>;

type SetGauge = (name: keyof typeof GAUGES, labels: Record<string, string>, value: number | null) => void;

/** Prometheus's text format. A rate with no data has no sample. A reader limited to some tasks gets only theirs. */
export const getMetrics = operation("read", async (context): Promise<string> => {
  const registry = new Registry();
  const gauges = new Map(
    Object.entries(GAUGES).map(([name, [help, labelNames]]) => [
      name,
      new Gauge<string>({ name: `touchstone_${name}`, help, labelNames, registers: [registry] }),
    ]),
  );
  const set: SetGauge = (name, labels, value) => void (value !== null && gauges.get(name)!.set(labels, value));

  const tasks = await visibleTasks(context);
  const cases = await countCases(context.db, tasks);
  const judges = await readJudgeSummaries(context, tasks);
  for (const { id, name: task } of tasks) {
    set("cases", { task }, cases.get(id) ?? 0);
    measureJudges(task, judges.get(id)!, set);
  }
  await measureQueues(context, tasks, set);
  if (context.actor.tasks !== null) {
    registry.removeSingleMetric("touchstone_ledger_entries");
    return registry.metrics();
  }
  await measureJobs(context, set);
  set("ledger_entries", {}, (await ledgerHead(context.db)).seq);
  return Registry.merge([registry, processMetrics().registry]).metrics();
});

function measureJudges(task: string, judges: ListedJudge[], set: SetGauge) {
  for (const { judge, suspended, summary, standing } of judges) {
    const labels = { task, evaluator: judge.key };
    for (const rate of ["tpr", "tnr"] as const) {
      if (summary[rate].estimate === null) continue;
      for (const [bound, value] of Object.entries(summary[rate])) set(`grader_${rate}`, { ...labels, bound }, value);
    }
    set("grader_calibration_age_days", labels, standing.calibrationAgeDays);
    set("grader_status", { ...labels, status: standing.status }, 1);
    set("grader_suspended", labels, Number(suspended));
  }
}

type QueueCounts = { task: string } & Record<"review_queue_depth" | "held_cases" | "open_alerts", number>;

/** A fail that no second reviewer can confirm stays in the queue, but waits for no one. */
async function measureQueues({ db, now }: Context, tasks: Task[], set: SetGauge) {
  const ids = tasks.map(({ id }) => id);
  const rows = await db.query<QueueCounts[]>`
    SELECT t.name AS task, waiting.*,
      (SELECT count(*)::int FROM alerts WHERE task_id = t.id AND closed_at IS NULL) AS open_alerts
    FROM tasks t, LATERAL (
      SELECT count(DISTINCT case_id)::int AS review_queue_depth,
        count(DISTINCT case_id) FILTER (WHERE held_until > ${now})::int AS held_cases
      FROM queue_items q WHERE task_id = t.id AND open AND EXISTS (SELECT FROM case_texts WHERE case_id = q.case_id OFFSET 0)
        AND NOT EXISTS (SELECT FROM gold g
          WHERE q.follow_up AND g.case_id = q.case_id AND g.property = q.property AND g.state = 'fail' AND NOT g.awaits_confirmation)) waiting
    WHERE t.id = ANY(${arrayOf(ids, "int")}) ORDER BY t.name`;
  for (const { task, ...counts } of rows) {
    for (const [name, value] of Object.entries(counts)) set(name as keyof typeof counts, { task }, value);
  }
}

async function measureJobs({ db }: Context, set: SetGauge) {
  const lanes = await readBacklog(db);
  for (const { lane, oldest, ...counts } of lanes) {
    for (const [state, count] of Object.entries(counts)) set("lane_jobs", { lane, state }, count);
    set("lane_oldest_job_seconds", { lane }, oldest?.waitedSeconds ?? 0);
  }
  for (const state of ["due", "running", "failed"] as const) {
    const total = sum(lanes, (lane) => lane[state]);
    set("jobs", { state }, total);
  }
}
