import type { Problem } from "@/lib/common/problem";
import type { Telemetry } from "@/lib/importers/otlp/read-telemetry";
import { can } from "@/lib/rules/permissions";
import { loadTask } from "@/lib/server/core/tasks/find-task";
import { taskOperation, type TaskContext } from "@/lib/server/core/tasks/task-operation";
import { queueWrite } from "@/lib/server/evidence/ingest/write-queue";
import type { Tx } from "@/lib/server/platform/db";
import { lockIngest } from "@/lib/server/platform/db/locks";
import { joinVerdicts, type UnmatchedVerdict } from "./join-verdicts";
import { linkSteps } from "./link-steps";
import { resolveOrDeclareEvaluators } from "./resolve-evaluators";
import { storeTracedCases } from "./store-traced-cases";
import { countTelemetry } from "./telemetry-counts";
import { forgetFragments, joinFragments } from "./waiting-fragments";
import { keepWaiting, takeWaiting } from "./waiting-verdicts";

/** A request as it was read, or why it could not be. */
export type TelemetryRequest = { read: Telemetry | Problem };

/** Stores what it can of an OTLP request, since one faulty span must not cost a batch that is never sent again. */
export const receiveTelemetry = taskOperation("telemetry.send", async (context, { read }: TelemetryRequest) => {
  if (read instanceof Error) {
    await queueWrite(context, async (tx) => {
      await lockIngest(tx, context.task.name);
      const cause = { kind: "refusal" as const, message: read.message, count: 1 };
      await countTelemetry(tx, context.task.id, { refusedRequests: 1 }, [cause], context.now);
    });
    throw read;
  }
  const verdicts = await resolveOrDeclareEvaluators(context, read.evaluations, read.receipt);
  await queueWrite(context, async (tx) => {
    // Under this lock, a case and its verdict that arrive at the same moment cannot miss each other.
    await lockIngest(tx, context.task.name);
    await store(tx, { ...context, task: (await loadTask(tx, context.task.name))! }, read, verdicts);
  });
  return read.receipt;
});

async function store(tx: Tx, context: TaskContext, telemetry: Telemetry, verdicts: UnmatchedVerdict[]) {
  const { actor, task, now } = context;
  const { signal, items, receipt } = telemetry;
  const assembled = await joinFragments(tx, context, telemetry);
  const { names, created } = await storeTracedCases(tx, context, [...telemetry.cases, ...assembled], receipt);
  await forgetFragments(tx, task.id, names);
  const steps = await linkSteps(tx, task.id, can(actor, "cases.write") ? telemetry.links : [], names, now);
  const waited = await takeWaiting(tx, task.id, [...names, ...steps], now);
  const early = await joinVerdicts(tx, task, [...waited, ...verdicts], now);
  const dropped = await keepWaiting(tx, task.id, early, now);
  if (dropped) receipt.warn("Too many evaluations are waiting for their spans, so the oldest were dropped.");

  const totals = { [signal]: items, cases: created, evaluations: verdicts.length, refusedItems: receipt.rejected };
  const causes = [...receipt.causes].map(([message, cause]) => ({ message, ...cause }));
  await countTelemetry(tx, task.id, totals, causes, now);
}
