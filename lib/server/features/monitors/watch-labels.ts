import { addDays } from "@/lib/common/time";
import { allGold } from "@/lib/rules/calibration/calibrate";
import { isPastHitl } from "@/lib/rules/declaration-change";
import { inScope } from "@/lib/rules/governance/wording";
import { stepTo, type Finding } from "@/lib/rules/monitors/finding";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { loadCalibrationData } from "@/lib/server/evidence/calibration/load-calibration-data";
import { trafficOf } from "@/lib/server/governance/motions/case-window";

/** Two weekly samples, so that one late week raises nothing. */
const QUIET_DAYS = 14;

/** Past hitl, labels are what would show that the worker has got worse. This alerts when work goes on without them. */
export async function watchLabels({ db, task, now }: TaskContext): Promise<Finding[]> {
  const start = addDays(now, -QUIET_DAYS);
  const watched = task.state.positions.filter(({ position, since }) => isPastHitl(position) && new Date(since) < start);
  if (!watched.length) return [];
  const labelled = new Set<string | null>();
  for (const property of new Set(task.evaluators.map((it) => it.property))) {
    const { cases } = allGold(await loadCalibrationData(db, task, property)).overall;
    for (const { gold, scope } of cases) if (gold.labelledAt >= start.getTime()) labelled.add(scope).add(null);
  }
  const hasSample = (await db.orm.sampleBudget.count({ where: { taskId: task.id } })) > 0;
  const findings: Finding[] = [];
  for (const { scope } of watched.filter((it) => !labelled.has(it.scope))) {
    const traffic = await db.query<unknown[]>`SELECT 1 FROM cases c WHERE ${trafficOf(task, scope, start)} LIMIT 1`;
    if (!traffic.length) continue;
    findings.push({
      kind: "labels_stopped",
      severity: "warning",
      evaluator: null,
      class: null,
      subject: scope ?? undefined,
      title: `No one is labelling the work${inScope(scope)}`,
      message:
        `Actions go ahead without a person, and no sampled case has been labelled for ${QUIET_DAYS} days. ` +
        "Until labels come, people's evidence cannot demote a worker that has got worse.",
      nextStep: stepTo(hasSample ? "See the weekly sample" : "Start a weekly sample", task.name, "samples"),
    });
  }
  return findings;
}
