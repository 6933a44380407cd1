import { groupBy } from "@/lib/collections";
import { allGold } from "@/lib/rules/calibration/calibrate";
import { Cases } from "@/lib/rules/calibration/cases";
import type { GoldCase } from "@/lib/rules/calibration/evidence";
import { measureGrader } from "@/lib/rules/calibration/measure";
import { toOutcome, type VerdictValue } from "@/lib/schemas/evidence";
import type { CriteriaCalibration } from "@/lib/schemas/rubric";
import { calibrateGraders } from "../calibration/calibrate-graders";
import { toRate } from "../calibration/get-calibration";
import { taskOperation } from "../operation";
import { arrayOf } from "../unnest";
import { rubricsInForce } from "./find-rubrics";

type Results<Value> = { caseId: number; criteria: Record<string, Value> };

/** No sample was stratified on one criterion, so it is measured under a key that no stratum knows. */
const CRITERION = "criterion";

/** Each grader of a rubric on each criterion that people labelled, over its calibration period. */
export const calibrateCriteria = taskOperation(
  "read",
  async ({ db, task, now }, { ref }: { ref: string }): Promise<CriteriaCalibration> => {
    const rubric = (await rubricsInForce(db, task)).get(ref);
    const graders = [];
    for (const { grader, evidence, calibration } of await calibrateGraders(db, task, now)) {
      if (!rubric || grader.evaluation_basis.ref !== ref) continue;
      const labels = await db.$queryRaw<Results<string>[]>`
      SELECT case_id AS "caseId", criteria FROM live_labels
      WHERE task_id = ${task.id} AND property = ${grader.property} AND criteria IS NOT NULL`;
      const labelsOf = groupBy(labels, (it) => it.caseId);
      const verdicts = await db.$queryRaw<Results<VerdictValue>[]>`
      SELECT case_id AS "caseId", criteria FROM effective_verdicts
      WHERE case_id = ANY(${arrayOf([...labelsOf.keys()], "int")}) AND evaluator_id = ${grader.id} AND criteria IS NOT NULL`;
      const resultsOf = new Map(verdicts.map((it) => [it.caseId, new Map(Object.entries(it.criteria))]));

      const criteria = rubric.criteria.map(({ id }) => {
        const cases = [...calibration.cases].flatMap((it): GoldCase[] => {
          const said = new Set(labelsOf.get(it.caseId)?.flatMap((label) => label.criteria[id] ?? []));
          const [state] = said;
          const result = resultsOf.get(it.caseId)?.get(id);
          // Where people differ on a criterion it has no gold.
          if (!result || said.size !== 1 || (state !== "pass" && state !== "fail")) return [];
          const verdict = { outcome: toOutcome(result), at: it.occurredAt, score: null };
          return [{ ...it, gold: { ...it.gold, state }, verdicts: { [CRITERION]: verdict } }];
        });
        const { pairs, tpr, tnr } = measureGrader(
          allGold(evidence).overall,
          Cases.of(cases),
          CRITERION,
          task.state.policy,
        );
        return { id, pairs, tpr: toRate(tpr), tnr: toRate(tnr) };
      });
      graders.push({ evaluator: grader.key, criteria });
    }
    return { graders };
  },
);
