import { disagreementFinding, reviewFindings } from "@/lib/rules/monitors/people-findings";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { reviewSchedules } from "./task-review";

export async function watchPeople({ db, task, now }: TaskContext) {
  const disagreements = await db.orm.disagreement.findMany({ where: { taskId: task.id, persistent: true } });
  const { dueAt } = (await reviewSchedules(db, [task]))(task);
  return [
    ...disagreements.map((it) => disagreementFinding(task.name, { ...it, class: it.class || null })),
    ...reviewFindings(task.name, task.state.policy, dueAt, now),
  ];
}
