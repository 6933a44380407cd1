import { passedOnFindings } from "@/lib/rules/monitors/cascade-findings";
import type { Finding } from "@/lib/rules/monitors/finding";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { countPassedOn } from "@/lib/server/work/training/cascade-steps";
import { toTraining } from "@/lib/server/work/training/training-state";

export async function watchCascades({ db, task }: TaskContext) {
  const rows = await db.orm.training.findMany({
    where: { runnable: { taskId: task.id, status: "registered" } },
    include: { runnable: { select: { key: true } } },
  });
  const findings: Finding[] = [];
  for (const row of rows) {
    const [cascade, { report }] = [task.evaluators.find(({ key }) => key === row.runnable.key), toTraining(row)];
    if (!cascade || report?.kind !== "cascade") continue;
    findings.push(...passedOnFindings(task.name, cascade, report, await countPassedOn(db, row.runnableId, cascade)));
  }
  return findings;
}
