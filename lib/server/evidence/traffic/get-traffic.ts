import type { Traffic, TrafficQuery } from "@/lib/schemas/dashboard";
import { findEvaluator, type Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { sumVerdicts } from "./sum-verdicts";

export const machineEvaluators = (task: Task) => task.evaluators.filter(({ technique }) => technique !== "human");

export const getTraffic = taskOperation(
  "read",
  async ({ db, task }, { by, evaluator, ...slice }: TrafficQuery): Promise<Traffic> => {
    const evaluators = evaluator ? [findEvaluator(task, evaluator)] : machineEvaluators(task);
    const keys = new Map(evaluators.map(({ id, key }) => [id, key]));
    const sums = await sumVerdicts(db, [...keys.keys()], slice, [by]);
    return {
      rows: sums.map(({ evaluatorId, pass, fail, abstained, error, ...row }) => ({
        evaluator: keys.get(evaluatorId)!,
        [by]: row[by],
        ...{ pass, fail, abstained, error },
      })),
    };
  },
);
