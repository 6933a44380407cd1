import { countsOf } from "@/lib/rules/dashboards/verdict-rates";
import { LISTED_CLASSES } from "@/lib/rules/largest-classes";
import type { Traffic, TrafficQuery, VerdictCounts } from "@/lib/schemas/dashboard";
import { findEvaluator, type Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { sumVerdicts, sumVerdictsByClass } from "./sum-verdicts";

export const machineEvaluators = (task: Task) => task.evaluators.filter(({ technique }) => technique !== "human");

export const getTraffic = taskOperation(
  "read",
  async ({ db, task }, { by, evaluator, ...slice }: TrafficQuery): Promise<Traffic> => {
    const evaluators = evaluator ? [findEvaluator(task, evaluator)] : machineEvaluators(task);
    const keys = new Map(evaluators.map(({ id, key }) => [id, key]));
    const ids = [...keys.keys()];
    const toRow = (sums: VerdictCounts & { evaluatorId: number }, about: Partial<Traffic["rows"][number]>) => ({
      evaluator: keys.get(sums.evaluatorId)!,
      ...about,
      ...countsOf(sums),
    });
    if (by === "day") {
      return { rows: (await sumVerdicts(db, ids, slice, ["day"])).map((it) => toRow(it, { day: it.day })) };
    }
    const listing = { cap: task.state.policy.maxAbstentionRate, most: LISTED_CLASSES };
    const classes = await sumVerdictsByClass(db, ids, slice, listing);
    return {
      rows: classes.map((it) => toRow(it, it.otherClasses ? { otherClasses: it.otherClasses } : { class: it.class })),
    };
  },
);
