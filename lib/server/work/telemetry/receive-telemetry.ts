import type { Telemetry } from "@/lib/importers/otlp/read-telemetry";
import { loadTask } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { queueWrite } from "@/lib/server/evidence/ingest/write-queue";
import { lockIngest } from "@/lib/server/platform/db/locks";
import { joinVerdicts } from "./join-verdicts";
import { resolveOrDeclareEvaluators } from "./resolve-evaluators";
import { storeTracedCases } from "./store-traced-cases";
import { keepWaiting, takeWaiting } from "./waiting-verdicts";

/** Stores what it can of an OTLP request, since one faulty span must not cost a batch that is never sent again. */
export const receiveTelemetry = taskOperation(
  "telemetry.send",
  async (context, { cases, evaluations, receipt }: Telemetry) => {
    const { now } = context;
    const verdicts = await resolveOrDeclareEvaluators(context, evaluations, receipt);
    if (!cases.length && !verdicts.length) return receipt;
    await queueWrite(context, async (tx) => {
      // Under this lock, a case and its verdict that arrive at the same moment cannot miss each other.
      await lockIngest(tx, context.task.name);
      const task = (await loadTask(tx, context.task.name))!;
      const names = await storeTracedCases(tx, { ...context, task }, cases, receipt);
      const waited = await takeWaiting(tx, task.id, names, now);
      const early = await joinVerdicts(tx, task, [...waited, ...verdicts], now);
      const dropped = await keepWaiting(tx, task.id, early, now);
      if (dropped) receipt.warn("Too many evaluations are waiting for their spans, so the oldest were dropped.");
    });
    return receipt;
  },
);
