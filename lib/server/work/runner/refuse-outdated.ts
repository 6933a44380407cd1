import { conflict } from "@/lib/common/problem";
import { outdatedRubric } from "@/lib/rules/runner/outdated-rubric";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Runnable } from "./find-runnable";

/** A draft on an outdated rubric can never be registered, so nothing is spent on it. */
export function refuseIfOutdated(task: Task, runnable: Runnable) {
  const reason = runnable.status !== "registered" && outdatedRubric(runnable, task.state.rubrics);
  if (reason) throw conflict("old_rubric", reason);
}
