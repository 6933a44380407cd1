import { invalid } from "@/lib/common/problem";
import { resultOn } from "@/lib/rules/workers/compare-workers";
import type { CaseFilter } from "@/lib/schemas/case-list";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { loadCalibrationData } from "@/lib/server/evidence/calibration/load-calibration-data";
import { loadSharedInputs } from "@/lib/server/evidence/workers/shared-inputs";

/** The cases behind a comparison of two workers. `held` are those that the caller holds for review. */
export async function pairedCaseIds(
  context: TaskContext,
  { worker: a, pairedWith: b, pairedResult }: CaseFilter,
  property: string | undefined,
  held: ReadonlySet<number>,
) {
  if (!a || !b || !property) throw invalid("invalid_input", "pairedWith needs a worker and a property.");
  const data = await loadCalibrationData(context.db, context.task, property);
  const { sampled } = await loadSharedInputs(context, data, { property, a, b });
  // How one worker did against the other would tell the gold of the other's case.
  const inputs = pairedResult
    ? sampled.filter((it) => resultOn(it) === pairedResult && !it.b.labels.some(({ caseId }) => held.has(caseId)))
    : sampled;
  return inputs.flatMap((input) => input.a.labels.map(({ caseId }) => caseId));
}
