import { entry } from "@/lib/common/collections";
import { DAY_MS, utcDay } from "@/lib/common/time";
import type { CaseFacts } from "@/lib/server/evidence/cases/stored-cases";
import { Prisma } from "@/lib/server/platform/db";
import { insertRows } from "@/lib/server/platform/db/unnest";
import type { PlannedVerdict } from "./plan-verdicts";

// Daily rollups, which spare dashboards a scan of cases and verdicts. They are written with the rows that they count.

const bucketOf = (it: CaseFacts) =>
  `${Math.floor(it.occurredAt.getTime() / DAY_MS)}\0${it.class ?? ""}\0${it.scope ?? ""}\0${it.worker ?? ""}`;

const bucketColumns = <Row extends { subject: CaseFacts }>() =>
  ({
    day: ["date", ({ subject }) => utcDay(subject.occurredAt)],
    class: ["text", ({ subject }) => subject.class ?? ""],
    scope: ["text", ({ subject }) => subject.scope ?? ""],
    worker: ["text", ({ subject }) => subject.worker ?? ""],
  }) satisfies Parameters<typeof insertRows<Row>>[2];

export function rollUpCases(taskId: number, cases: CaseFacts[]) {
  const sums = new Map<string, { subject: CaseFacts; cases: number }>();
  for (const subject of cases) entry(sums, bucketOf(subject), () => ({ subject, cases: 0 })).cases++;
  const insert = insertRows("case_days", [...sums.values()], {
    task_id: ["int", () => taskId],
    ...bucketColumns(),
    cases: ["int", (row) => row.cases],
  });
  return Prisma.sql`${insert}
    ON CONFLICT (task_id, day, class, scope, worker) DO UPDATE SET cases = case_days.cases + excluded.cases`;
}

const NOTHING = { pass: 0, fail: 0, abstained: 0, error: 0, costUsd: 0, costed: 0, latencyMs: 0, timed: 0 };
type Sum = typeof NOTHING & { subject: CaseFacts; evaluatorId: number };

export function rollUpVerdicts(verdicts: PlannedVerdict[]) {
  const buckets = new Map<string, Record<number, Sum>>();
  let last: { subject: CaseFacts; bucket: Record<number, Sum> } | undefined;
  for (const { subject, evaluator, outcome, follows, costUsd, latencyMs } of verdicts) {
    if (last?.subject !== subject) last = { subject, bucket: entry(buckets, bucketOf(subject), () => ({})) };
    const sum = (last.bucket[evaluator.id] ??= { ...NOTHING, subject, evaluatorId: evaluator.id });
    // A case stands as an error only until a retry gives a verdict.
    if (follows === "errors") sum.error--;
    if (follows !== "counted") sum[outcome]++;
    sum.costUsd += costUsd ?? 0;
    sum.costed += Number(costUsd !== null);
    sum.latencyMs += latencyMs ?? 0;
    sum.timed += Number(latencyMs !== null);
  }
  const sums = [...buckets.values()].flatMap((bucket) => Object.values(bucket));
  const insert = insertRows("verdict_days", sums, {
    evaluator_id: ["int", (row) => row.evaluatorId],
    ...bucketColumns(),
    pass: ["int", (row) => row.pass],
    fail: ["int", (row) => row.fail],
    abstained: ["int", (row) => row.abstained],
    error: ["int", (row) => row.error],
    cost_usd: ["float8", (row) => row.costUsd],
    costed: ["int", (row) => row.costed],
    latency_ms: ["float8", (row) => row.latencyMs],
    timed: ["int", (row) => row.timed],
  });
  return Prisma.sql`${insert} ON CONFLICT (evaluator_id, day, class, scope, worker) DO UPDATE SET
    pass = verdict_days.pass + excluded.pass, fail = verdict_days.fail + excluded.fail,
    abstained = verdict_days.abstained + excluded.abstained, error = verdict_days.error + excluded.error,
    cost_usd = verdict_days.cost_usd + excluded.cost_usd, costed = verdict_days.costed + excluded.costed,
    latency_ms = verdict_days.latency_ms + excluded.latency_ms, timed = verdict_days.timed + excluded.timed`;
}
