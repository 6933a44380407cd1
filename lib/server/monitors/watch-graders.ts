import { graderFindings } from "@/lib/rules/monitors/grader-findings";
import { calibrateGraders } from "../calibration/calibrate-graders";
import type { TaskContext } from "../operation";

export async function watchGraders({ db, task, now }: TaskContext) {
  const watch = { task: task.name, policy: task.state.policy, now };
  return (await calibrateGraders(db, task, now)).flatMap((graded) => graderFindings(watch, graded));
}
