import { finishGivingWay } from "@/lib/common/give-way";
import { calibrating, type Calibration } from "@/lib/rules/calibration/calibrate";
import type { DrawnCase } from "@/lib/rules/calibration/calibration-data";
import { statusOf } from "@/lib/rules/calibration/status";
import type { RateChange } from "@/lib/schemas/void";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { calibrateJudges } from "./calibrate-judges";

/** The rates and status of each judge of a property, now and as they would be with other gold. It only reads. */
export async function previewRates(
  { db, task, now }: TaskContext,
  property: string,
  goldAfter: (drawn: DrawnCase) => DrawnCase["gold"],
): Promise<RateChange[]> {
  const { policy } = task.state;
  const judges = (await calibrateJudges(db, task, now)).filter(({ judge }) => judge.property === property);
  if (!judges.length) return [];
  const { calibrationData } = judges[0]!;
  const changed = { ...calibrationData, drawn: calibrationData.drawn.map((it) => ({ ...it, gold: goldAfter(it) })) };
  const standing = ({ overall, drift }: Calibration) => ({
    status: statusOf(overall, policy, now, drift.standingAlarm !== null).status,
    pairs: overall.pairs,
    tpr: overall.tpr,
    tnr: overall.tnr,
  });
  const changes: RateChange[] = [];
  for (const { judge, calibration } of judges) {
    const after = await finishGivingWay(calibrating(changed, judge, policy, now));
    changes.push({ key: judge.key, before: standing(calibration), after: standing(after) });
  }
  return changes;
}
