import { judgeFindings } from "@/lib/rules/monitors/judge-findings";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { calibrateJudges } from "@/lib/server/evidence/calibration/calibrate-judges";

export async function watchJudges({ db, task, now }: TaskContext) {
  const watch = { task: task.name, policy: task.state.policy, now };
  return (await calibrateJudges(db, task, now)).flatMap((calibrated) => judgeFindings(watch, calibrated));
}
