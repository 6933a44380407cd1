import { evaluatorName } from "@/lib/common/evaluator-name";
import { taskPath, withQuery } from "@/lib/common/paths";
import { addDays, utcDay } from "@/lib/common/time";
import { dayOf } from "@/lib/rules/calibration/calibration-data";
import type { Drift } from "@/lib/rules/calibration/drift";
import { DECISION_EVENTS, describeGovernanceEvent, type GovernanceEvent } from "@/lib/rules/governance/describe-event";
import { readRecord } from "@/lib/rules/ledger/upgrade";
import type { Mark, Span } from "@/lib/schemas/trend";
import { entriesOf } from "@/lib/server/core/ledger/read-records";
import type { TaskEvaluator } from "@/lib/server/core/tasks/find-task";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { machineEvaluators } from "@/lib/server/evidence/traffic/get-traffic";

const MAX_PER_KIND = 20;

/** What happened in a range of days that could explain a turn in an evaluator's charts, oldest first. */
export async function findMarks({ db, task }: TaskContext, evaluator: TaskEvaluator, range: Span, drift?: Drift) {
  const casesOf = (query: Record<string, string>) => withQuery(taskPath(task.name, "cases"), query);
  const [from, to] = [new Date(range.from), new Date(range.to)];

  const alarms = (drift?.periods ?? []).flatMap(({ alarm }): Mark[] => {
    if (!alarm) return [];
    const day = dayOf(alarm.order);
    const text = `Drift alarm on ${alarm.rate === "tpr" ? "catching failures" : "passing good work"}`;
    return [
      { day, kind: "alarm", text, href: casesOf({ evaluator: evaluator.key, counted: "true", from: day, to: day }) },
    ];
  });

  // An evaluator that was declared with the task is no change, so it gets no mark.
  const versions = machineEvaluators(task)
    .filter(
      ({ property, registeredAt }) => property === evaluator.property && utcDay(registeredAt) > utcDay(task.createdAt),
    )
    .filter(({ registeredAt }) => utcDay(registeredAt) >= range.from && utcDay(registeredAt) <= range.to)
    .slice(-MAX_PER_KIND)
    .map(({ key, registeredAt }): Mark => {
      const href = taskPath(task.name, "evaluators");
      return { day: utcDay(registeredAt), kind: "evaluator", text: `${evaluatorName(key)} was declared`, href };
    });
  const workers = await db.query<{ worker: string; day: Date }[]>`
    SELECT worker, min(day) AS day FROM case_days WHERE task_id = ${task.id} AND worker <> '' GROUP BY worker
    HAVING min(day) > (SELECT min(day) FROM case_days WHERE task_id = ${task.id})
      AND min(day) BETWEEN ${range.from}::text::date AND ${range.to}::text::date
    ORDER BY 2 DESC LIMIT ${MAX_PER_KIND}`;

  const entries = await db.orm.ledgerEntry.findMany({
    where: {
      ...(await entriesOf(db, task.name)),
      type: { in: [...DECISION_EVENTS] },
      at: { gte: from, lt: addDays(to, 1) },
    },
    orderBy: { seq: "desc" },
    take: MAX_PER_KIND,
  });
  const decisions = entries.reverse().map(({ at, body }): Mark => {
    const event = readRecord(body).event as GovernanceEvent;
    const href = "motion" in event ? `/motions/${event.motion}` : taskPath(task.name, "governance");
    return { day: utcDay(at), kind: "decision", text: describeGovernanceEvent(event), href };
  });

  const arrivals = workers.map(({ worker, day }): Mark => {
    return {
      day: utcDay(day),
      kind: "worker",
      text: `First case of the worker “${worker}”`,
      href: casesOf({ worker }),
    };
  });
  return [...versions, ...arrivals, ...alarms, ...decisions]
    .filter(({ day }) => day >= range.from && day <= range.to)
    .sort((a, b) => a.day.localeCompare(b.day));
}
