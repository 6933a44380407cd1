import { stepTo, titleName, type Finding } from "@/lib/rules/monitors/finding";
import { causeOf } from "@/lib/rules/monitors/problems";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { toRunnable } from "@/lib/server/work/runner/find-runnable";

/** Alerts while an evaluator that the console runs has work to do and cannot do it. */
export async function watchRunners({ db, task }: TaskContext): Promise<Finding[]> {
  const rows = await db.orm.runnable.findMany({
    where: { taskId: task.id, paused: false, problem: { not: null } },
    include: { runs: { where: { status: "running" } } },
  });
  return rows
    .map((row) => toRunnable(task, row))
    .filter(({ declared, status, run }) => declared || (status === "draft" && run))
    .map(({ id, key, declared, gates, problem }) => ({
      kind: "stopped",
      severity: gates ? "critical" : "warning",
      evaluator: declared ? key : null,
      class: null,
      subject: key,
      cause: causeOf("stopped", key),
      title: `${titleName(key)} has stopped judging`,
      message: `${gates ? "The gate holds new cases until it goes on" : "Its cases wait until it goes on"}. ${problem}`,
      nextStep: stepTo("See why it stopped", task.name, `evaluators/${id}`),
    }));
}
