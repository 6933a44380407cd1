import { allGold } from "@/lib/rules/calibration/calibrate";
import { isBuiltFrom } from "@/lib/rules/calibration/freshness";
import type { CaseFilter } from "@/lib/schemas/case-list";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { calibrateJudges } from "@/lib/server/evidence/calibration/calibrate-judges";
import { loadCalibrationData } from "@/lib/server/evidence/calibration/load-calibration-data";

/** The cases behind the calibration's numbers for the same class, evaluator and dates, less the sealed ones. */
export async function countedCaseIds({ db, task, now }: TaskContext, filter: CaseFilter, property: string | undefined) {
  const judges = filter.evaluator && !filter.allGold ? await calibrateJudges(db, task, now) : [];
  const own = judges.find(({ judge }) => judge.key === filter.evaluator);
  const periodAfter = (filter.from ?? filter.to) ? "" : (own?.calibration.drift.periodAfter ?? "");
  const named = [filter.evaluator, filter.alsoJudgedBy, filter.differsFrom].filter((key) => key !== undefined);
  const ids = new Set<number>();
  for (const name of property ? [property] : new Set(task.evaluators.map((it) => it.property))) {
    const data = await loadCalibrationData(db, task, name);
    const designs = own?.judge.property === name ? own.calibration.designs : allGold(data);
    const design = filter.class && !filter.overall ? designs.classes.get(filter.class) : designs.overall;
    for (const { caseId, order, gold, group } of design?.cases ?? []) {
      if (order > periodAfter && !gold.sealed && !named.some((key) => isBuiltFrom(data, key, group))) ids.add(caseId);
    }
  }
  return [...ids];
}
