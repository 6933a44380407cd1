import { groupBy } from "@/lib/common/collections";
import { utcDay } from "@/lib/common/time";
import { dayBefore, RECENT_DAYS } from "@/lib/rules/dashboards/verdict-rates";
import { HISTORY_DAYS, trafficFindings } from "@/lib/rules/monitors/traffic-findings";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { machineEvaluators } from "@/lib/server/evidence/traffic/get-traffic";
import { sumVerdicts, sumVerdictsByClass } from "@/lib/server/evidence/traffic/sum-verdicts";

export async function watchTraffic({ db, task, now }: TaskContext) {
  const evaluators = machineEvaluators(task);
  const ids = evaluators.map(({ id }) => id);
  const [history, recent] = [HISTORY_DAYS, RECENT_DAYS].map((days) => new Date(dayBefore(now, days)));
  const days = groupBy(await sumVerdicts(db, ids, { from: history }, ["day"]), (row) => row.evaluatorId);
  const cap = task.state.policy.maxAbstentionRate;
  const classes = groupBy(await sumVerdictsByClass(db, ids, { from: recent }, { cap }), (row) => row.evaluatorId);
  const where = { taskId: task.id, day: { gte: history } };
  const cases = await db.orm.caseDay.groupBy({ by: ["day"], where, _sum: { cases: true } });
  return trafficFindings({
    task: task.name,
    policy: task.state.policy,
    now,
    cases: cases.map(({ day, _sum }) => ({ day: utcDay(day), cases: _sum.cases ?? 0 })),
    evaluators: evaluators.map((evaluator) => ({
      evaluator,
      days: days.get(evaluator.id) ?? [],
      classes: classes.get(evaluator.id) ?? [],
    })),
  });
}
