import { groupBy } from "@/lib/common/collections";
import { workingGold } from "@/lib/rules/calibration/calibrate";
import { isWorking, type GoldCase } from "@/lib/rules/calibration/calibration-data";
import { Cases } from "@/lib/rules/calibration/cases";
import { measureJudge } from "@/lib/rules/calibration/measure";
import { toOutcome, type VerdictValue } from "@/lib/schemas/ingest";
import type { CriteriaCalibration } from "@/lib/schemas/rubric";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { rubricsInForce } from "@/lib/server/evidence/rubrics/find-rubrics";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { calibrateJudges } from "./calibrate-judges";
import { toRate } from "./get-calibration";

type Results<Value> = { caseId: number; criteria: Record<string, Value> };

/** No sample was stratified on one criterion, so it is measured under a key that no stratum knows. */
const CRITERION = "criterion";

/** Each judge of a rubric on each criterion that people labelled, over its calibration period. */
export const calibrateCriteria = taskOperation(
  "read",
  async ({ db, task, now }, { ref }: { ref: string }): Promise<CriteriaCalibration> => {
    const rubric = (await rubricsInForce(db, task)).get(ref);
    const judges = [];
    for (const { judge, calibration, calibrationData } of await calibrateJudges(db, task, now)) {
      if (!rubric || judge.evaluation_basis.ref !== ref) continue;
      const labels = await db.query<Results<string>[]>`
      SELECT case_id AS "caseId", criteria FROM working_labels
      WHERE task_id = ${task.id} AND property = ${judge.property} AND criteria IS NOT NULL`;
      const labelsOf = groupBy(labels, (it) => it.caseId);
      const verdicts = await db.query<Results<VerdictValue>[]>`
      SELECT case_id AS "caseId", criteria FROM effective_verdicts
      WHERE case_id = ANY(${arrayOf([...labelsOf.keys()], "int")}) AND evaluator_id = ${judge.id} AND criteria IS NOT NULL`;
      const resultsOf = new Map(verdicts.map((it) => [it.caseId, new Map(Object.entries(it.criteria))]));

      // A criterion is narrower than the totals in which sealed labels show.
      const design = calibration.cases.count((it) => !isWorking(it))
        ? workingGold(calibrationData).overall
        : calibration.designs.overall;
      const inPeriod = design.cases.between(calibration.drift.periodAfter);

      const criteria = rubric.criteria.map(({ id }) => {
        const cases = [...inPeriod].flatMap((it): GoldCase[] => {
          const said = new Set(labelsOf.get(it.caseId)?.flatMap((label) => label.criteria[id] ?? []));
          const [state] = said;
          const result = resultsOf.get(it.caseId)?.get(id);
          // Where people differ on a criterion it has no gold.
          if (!result || said.size !== 1 || (state !== "pass" && state !== "fail")) return [];
          const verdict = { outcome: toOutcome(result), at: it.occurredAt, score: null };
          return [{ ...it, gold: { ...it.gold, state }, verdicts: { [CRITERION]: verdict } }];
        });
        const { pairs, counts, tpr, tnr } = measureJudge(design, Cases.of(cases), CRITERION, task.state.policy);
        return { id, pairs, counts, tpr: toRate(tpr), tnr: toRate(tnr) };
      });
      judges.push({ evaluator: judge.key, criteria });
    }
    return { graders: judges };
  },
);
