import { measureFailureModes } from "@/lib/rules/dashboards/failure-modes";
import type { FailureModeQuery, FailureModes } from "@/lib/schemas/failure-modes";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { loadCalibrationData } from "@/lib/server/evidence/calibration/load-calibration-data";
import { visibilityOf } from "@/lib/server/evidence/cases/visibility";
import { annotatedProperty } from "@/lib/server/evidence/notes/annotating";
import { readTags } from "@/lib/server/evidence/notes/read-tags";

/** How often the work passes and in which ways it fails, by people's labels alone. It needs no judge. */
export const getFailureModes = taskOperation(
  "gold.read",
  async (context, query: FailureModeQuery): Promise<FailureModes> => {
    const { db, task } = context;
    const property = await annotatedProperty(context, query.property);
    const { held } = await visibilityOf(context);
    const data = await loadCalibrationData(db, task, property);
    const tagged = await readTags(db, task.id, property, held);
    return { property, ...measureFailureModes(data, tagged, { hidden: held, follow: query.tag }) };
  },
);
