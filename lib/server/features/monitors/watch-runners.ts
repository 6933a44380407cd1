import { evaluatorName } from "@/lib/common/evaluator-name";
import { stepTo, titleName, type Finding } from "@/lib/rules/monitors/finding";
import { causeOf } from "@/lib/rules/monitors/problems";
import { readersOf } from "@/lib/rules/runner/derived-judges";
import { scheduleOf } from "@/lib/rules/runner/schedule";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { toRunnable } from "@/lib/server/work/runner/find-runnable";
import { findDerived } from "@/lib/server/work/training/find-derived";

/** Alerts while an evaluator that the console runs has work to do and cannot do it. */
export async function watchRunners({ db, task }: TaskContext): Promise<Finding[]> {
  const rows = await db.orm.runnable.findMany({
    where: { taskId: task.id, paused: false, problem: { not: null } },
    include: { runs: { where: { status: "running" } } },
  });
  if (!rows.length) return [];
  const derived = await findDerived(db, task);
  const gating = task.evaluators.filter((it) => scheduleOf(task.state, it).gates).map(({ key }) => key);
  return rows
    .map((row) => toRunnable(task, row))
    .filter(({ declared, status, run }) => declared || (status === "draft" && run))
    .map(({ id, key, declared, problem }) => {
      // A stage has no authority and can be muted, so the alert belongs to the judge that the gate waits for.
      const awaited = declared && [key, ...readersOf(derived, [key])].find((it) => gating.includes(it));
      return {
        kind: "stopped",
        severity: awaited ? "critical" : "warning",
        evaluator: awaited || (declared ? key : null),
        class: null,
        subject: key,
        cause: causeOf("stopped", key),
        title: `${titleName(key)} has stopped judging`,
        message: `${whatWaits(key, awaited || null)} until it goes on. ${problem}`,
        nextStep: stepTo("See why it stopped", task.name, `evaluators/${id}`),
      };
    });
}

function whatWaits(key: string, awaited: string | null) {
  if (!awaited) return "Its cases wait";
  return awaited === key
    ? "The gate holds new cases"
    : `${evaluatorName(awaited)} needs its verdicts, so the gate holds those cases`;
}
