import { invalid, quote } from "@/lib/common/problem";
import { addDays } from "@/lib/common/time";
import { workingGold } from "@/lib/rules/calibration/calibrate";
import { dayOf, isWorking } from "@/lib/rules/calibration/calibration-data";
import { freshFor } from "@/lib/rules/calibration/freshness";
import { pairUp, sweepThreshold } from "@/lib/rules/dashboards/compare-on-gold";
import { goldOfSlice, goldRates, judgedGold } from "@/lib/rules/dashboards/gold-rates";
import { againstPeople, aucOf } from "@/lib/rules/dashboards/score-figures";
import { addSums, costPerVerdict, meanLatency } from "@/lib/rules/dashboards/verdict-rates";
import { isJudge, isOutcome } from "@/lib/rules/evaluators";
import type { ComparedSide, Comparison, ComparisonQuery } from "@/lib/schemas/comparison";
import type { Slice } from "@/lib/schemas/dashboard";
import { findEvaluator, type TaskEvaluator } from "@/lib/server/core/tasks/find-task";
import { taskOperation, type TaskContext } from "@/lib/server/core/tasks/task-operation";
import { calibrateJudges, classesBelow } from "@/lib/server/evidence/calibration/calibrate-judges";
import { loadCalibrationData } from "@/lib/server/evidence/calibration/load-calibration-data";
import { sumVerdicts } from "@/lib/server/evidence/traffic/sum-verdicts";
import { clopperPearson } from "@/lib/stats";
import { peopleScores } from "./people-scores";
import { latestCases } from "./slice-cases";
import { cachedView } from "./view-cache";

const LATEST_REPEATS = 2_000;
const LATEST_OUTCOMES = 5_000;

/** One evaluator in depth, or two side by side on the gold that both judged. */
export const getComparison = taskOperation("read", async (context, query: ComparisonQuery): Promise<Comparison> => {
  const { db, task, now } = context;
  const { a, b, ...slice } = query;
  const keys = b === undefined ? [a] : [a, b];
  const evaluators = keys.map((key) => findEvaluator(task, key));
  const { property } = evaluators[0]!;
  if (a === b) throw invalid("same_evaluator", "Choose two different evaluators to compare.");
  if (evaluators.some((it) => it.property !== property)) {
    throw invalid(
      "different_properties",
      `They judge different properties, so they share no gold. Choose another evaluator of ${quote(property)}.`,
    );
  }

  const data = await loadCalibrationData(db, task, property);
  const people = await peopleScores(db, task, property);
  const calibrated = await calibrateJudges(db, { ...task, evaluators }, now);
  const below = calibrated.flatMap(classesBelow);
  const { onGold, lastDay, ...shared } = cachedView(
    data,
    ["comparison", query, below, evaluators, task.state.policy.freshGold],
    () => {
      const design = judgedGold(goldOfSlice(data, slice), slice, keys);
      // A threshold is picked by looking, so scores are explored on the working labels alone.
      const working = judgedGold(workingGold(data), slice, keys);
      const [first, last] = [design.cases.at(0), design.cases.at(-1)];
      return {
        cases: design.cases.length,
        sealed: design.cases.count((it) => !isWorking(it)),
        firstDay: first ? dayOf(first.order) : null,
        lastDay: last ? dayOf(last.order) : null,
        paired: b === undefined ? null : pairUp(design, a, b, below),
        onGold: evaluators.map((evaluator) => {
          const { key } = evaluator;
          const mayBeTuned = task.state.policy.freshGold && isJudge(evaluator);
          const olderGold = mayBeTuned
            ? design.cases.whereValue(freshFor(data, evaluator), (fresh) => !fresh).length
            : 0;
          const { counts, tpr, tnr } = goldRates(design, design.cases, key);
          const sweep = sweepThreshold(working, key);
          const scores = {
            auc: aucOf(working, key, sweep.highPasses),
            againstPeople: againstPeople(working, key, people),
          };
          return { key, counts, tpr, tnr, olderGold, ...sweep, ...scores };
        }),
      };
    },
  );
  const driftOf = (evaluator: TaskEvaluator) => {
    const periods = calibrated.find(({ judge }) => judge === evaluator)?.calibration.drift.periods ?? [];
    const days = periods.flatMap(({ alarm }) => (alarm ? dayOf(alarm.order) : []));
    return days.findLast((day) => shared.firstDay && day > shared.firstDay && day <= lastDay!) ?? null;
  };
  const sides: ComparedSide[] = [];
  for (const [at, evaluator] of evaluators.entries()) {
    const sums = addSums(await sumVerdicts(db, [evaluator.id], slice));
    sides.push({
      ...onGold[at]!,
      driftedOn: driftOf(evaluator),
      costPerVerdictUsd: costPerVerdict(sums),
      meanLatencyMs: meanLatency(sums),
      selfAgreement: await selfAgreement(context, evaluator),
      downstream: await downstreamResults(context, evaluator, slice),
    });
  }
  return { property, ...shared, sides };
});

/** One repeat a case, so that a case which was retried often does not count for more. */
async function selfAgreement({ db }: TaskContext, { id }: TaskEvaluator) {
  const [{ trials, successes }] = await db.query<[{ trials: number; successes: number }]>`
    SELECT count(*)::int AS trials, count(*) FILTER (WHERE verdict = (
      SELECT verdict FROM verdicts v WHERE v.case_id = repeats.case_id AND v.evaluator_id = ${id} AND v.counted))::int AS successes
    FROM (SELECT DISTINCT ON (case_id) case_id, verdict FROM verdicts
      WHERE evaluator_id = ${id} AND NOT counted AND verdict <> 'error'
      ORDER BY case_id DESC, attempt LIMIT ${LATEST_REPEATS}) repeats`;
  return { cases: trials, rate: clopperPearson({ successes, trials }) };
}

/**
 * How cases turned out, by an evaluator's verdict. Work that it blocked may have no outcome, which would bias a TPR
 * but not these shares. Outcomes arrive late, so it reads back from the last one.
 */
async function downstreamResults({ db, task }: TaskContext, { id }: TaskEvaluator, slice: Slice) {
  const results: ComparedSide["downstream"] = [];
  for (const outcome of task.evaluators.filter((it) => isOutcome(it) && it.technique !== "human" && it.id !== id)) {
    const last = (await sumVerdicts(db, [outcome.id], slice, ["day"])).at(-1);
    const to = last && new Date(Math.min(addDays(new Date(last.day), 1).getTime(), slice.to?.getTime() ?? Infinity));
    const cells = await db.query<{ result: string; said: string; cases: number }[]>`
      SELECT result, said, count(*)::int AS cases
      FROM (${latestCases(task, { ...slice, to }, last ? LATEST_OUTCOMES : 0)}) c, LATERAL (
        SELECT min(verdict::text) FILTER (WHERE evaluator_id = ${outcome.id}) AS result,
          min(verdict::text) FILTER (WHERE evaluator_id = ${id}) AS said
        FROM verdicts WHERE case_id = c.id AND counted AND verdict <> 'abstained') v
      WHERE result IS NOT NULL AND said IS NOT NULL GROUP BY result, said`;
    const count = (result: string, said: string) =>
      cells.find((it) => it.result === result && it.said === said)?.cases ?? 0;
    const after = (said: string) => {
      const cases = count("pass", said) + count("fail", said);
      return { cases, badRate: clopperPearson({ successes: count("fail", said), trials: cases }) };
    };
    const among = { latest: LATEST_OUTCOMES, to: to && new Date(to.getTime() - 1).toISOString() };
    results.push({ evaluator: outcome.key, among, passed: after("pass"), failed: after("fail") });
  }
  return results;
}
