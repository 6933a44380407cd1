import { invalid, quote } from "@/lib/common/problem";
import { compareWorkers } from "@/lib/rules/workers/compare-workers";
import { describeComparison } from "@/lib/rules/workers/describe-comparison";
import type { WorkerComparison, WorkerComparisonQuery } from "@/lib/schemas/workers";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { loadCalibrationData } from "@/lib/server/evidence/calibration/load-calibration-data";
import { loadSharedInputs } from "@/lib/server/evidence/workers/shared-inputs";
import { chooseProperty } from "./choose-property";

/** Is worker a better than worker b, on the inputs that both answered? */
export const getWorkerComparison = taskOperation(
  "read",
  async (context, { a, b: named, property: asked }: WorkerComparisonQuery): Promise<WorkerComparison> => {
    const { db, task } = context;
    const b = named ?? null;
    if (a === b) throw invalid("same_worker", "Choose two different workers to compare.");
    for (const worker of [a, b]) {
      if (!(await db.orm.caseDay.findFirst({ where: { taskId: task.id, worker: worker ?? "", cases: { gt: 0 } } }))) {
        throw invalid(
          "unknown_worker",
          worker === null
            ? `Every case of ${task.name} names a worker. Give the other one as b.`
            : `No case of ${task.name} names the worker ${quote(worker)}.`,
        );
      }
    }
    const property = await chooseProperty(context, asked);
    const data = await loadCalibrationData(db, task, property);
    const { design, sampled, isLabelled, ...counts } = await loadSharedInputs(context, data, { property, a, b });
    const { margin } = task.state.policy;
    const paired = compareWorkers(design, sampled, margin);
    const figures = {
      ...paired,
      ...counts,
      sampledInputs: sampled.length,
      a: { worker: a, ...paired.a },
      b: { worker: b, ...paired.b },
    };
    return { property, ...describeComparison(figures, margin, isLabelled), ...figures };
  },
);
