import { utcDay } from "@/lib/common/time";
import type { Calibration } from "@/lib/rules/calibration/calibrate";
import { goldTrend } from "@/lib/rules/dashboards/gold-trend";
import { scoreTrend, startOfFall } from "@/lib/rules/dashboards/score-trend";
import { TimeAxis } from "@/lib/rules/dashboards/time-axis";
import {
  abstentionShare,
  addSums,
  costPerVerdict,
  countsOf,
  dayBefore,
  meanLatency,
  RECENT_DAYS,
  verdictCount,
} from "@/lib/rules/dashboards/verdict-rates";
import type { EvaluatorQuery, Slice } from "@/lib/schemas/dashboard";
import type { Trend } from "@/lib/schemas/trend";
import { findEvaluator } from "@/lib/server/core/tasks/find-task";
import { taskOperation, type TaskContext } from "@/lib/server/core/tasks/task-operation";
import { calibrateJudge } from "@/lib/server/evidence/calibration/calibrate-judges";
import { sumVerdicts, sumVerdictsByClass } from "@/lib/server/evidence/traffic/sum-verdicts";
import { findMarks } from "./find-marks";
import { cachedView } from "./view-cache";

const CHANGE_DAYS = 14;
const MAX_CLASSES = 6;

const timeOf = ({ day }: { day: string }) => Date.parse(day);

/** One evaluator over time: against gold, and in all its traffic. */
export const getTrend = taskOperation("read", async (context, query: EvaluatorQuery): Promise<Trend> => {
  const { db, task, now } = context;
  const { evaluator: judge, ...slice } = query;
  const evaluator = findEvaluator(task, judge);
  const days = await sumVerdicts(db, [evaluator.id], slice, ["day"]);
  const range = days.length ? { from: days[0]!.day, to: lastDayShown(days.at(-1)!.day, slice, now) } : null;
  const calibrated = await calibrateJudge(db, task, evaluator, now);
  const options = { judge, slice, range, recentFrom: dayBefore(now, CHANGE_DAYS) };
  const gold = calibrated && {
    status: calibrated.standing.status,
    explanation: calibrated.standing.explanation,
    possiblyTuned: isPossiblyTuned(calibrated.calibration, slice.class),
    canDraw: calibrated.canDraw,
    ...cachedView(
      calibrated.calibrationData,
      ["trend", options, task.state.policy, evaluator, calibrated.calibration.drift.waitsUntil],
      () => ({
        ...goldTrend(
          calibrated.calibration,
          options,
          startOfFall(calibrated.calibrationData, calibrated, task.state.policy),
        ),
        ...scoreTrend(calibrated.calibrationData, calibrated, task.state.policy, range),
      }),
    ),
  };
  if (!range) return { evaluator: judge, gold: gold ?? null, traffic: [], classes: [], marks: [] };

  const axis = new TimeAxis(range);
  return {
    evaluator: judge,
    gold: gold ?? null,
    traffic: axis.plot(days, timeOf, (rows, span) => {
      const sums = addSums(rows);
      return { ...span, ...countsOf(sums), costPerVerdictUsd: costPerVerdict(sums), meanLatencyMs: meanLatency(sums) };
    }),
    classes: await undecidedByClass(context, evaluator.id, slice, axis),
    marks: await findMarks(context, evaluator, range, calibrated?.calibration.drift),
  };
});

function isPossiblyTuned(calibration: Calibration, name: string | undefined) {
  const { freshPairs = Infinity, pairs } = name === undefined ? calibration.overall : calibration.measureClass(name);
  return freshPairs < pairs;
}

/** If the evaluator judged recently, the axis runs on to today, so that a gap and any later decision show. */
function lastDayShown(lastJudged: string, { to }: Slice, now: Date) {
  const end = utcDay(Math.min(now.getTime(), to ? to.getTime() - 1 : Infinity));
  return lastJudged >= dayBefore(now, RECENT_DAYS) && end > lastJudged ? end : lastJudged;
}

async function undecidedByClass({ db, task }: TaskContext, evaluatorId: number, slice: Slice, axis: TimeAxis) {
  const worst = (await sumVerdictsByClass(db, [evaluatorId], slice, { cap: task.state.policy.maxAbstentionRate }))
    .filter(({ abstained, error, otherClasses }) => abstained + error > 0 && !otherClasses)
    .map((row) => ({ class: row.class, ...countsOf(row), undecidedRate: abstentionShare(row) }))
    .sort((a, b) => b.undecidedRate.lower - a.undecidedRate.lower)
    .slice(0, MAX_CLASSES);
  const classes: Trend["classes"] = [];
  for (const row of worst) {
    const days = await sumVerdicts(db, [evaluatorId], { ...slice, class: row.class ?? "" }, ["day"]);
    const counts = axis.plot(days, timeOf, (rows) => countsOf(addSums(rows)));
    const undecided = counts.map((it) => (verdictCount(it) ? (it.abstained + it.error) / verdictCount(it) : null));
    classes.push({ ...row, counts, undecided });
  }
  return classes;
}
