import type { Telemetry } from "@/lib/importers/otlp/read-telemetry";
import { loadTask } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { inTurn } from "@/lib/server/evidence/ingest/in-turn";
import { lockIngest } from "@/lib/server/platform/db/locks";
import { joinVerdicts } from "./join-verdicts";
import { nameEvaluators } from "./name-evaluators";
import { storeTracedCases } from "./store-traced-cases";
import { keepWaiting, takeWaiting } from "./waiting-verdicts";

/** Stores what it can of an OTLP request, since one faulty span must not cost a batch that is never sent again. */
export const receiveTelemetry = taskOperation(
  "telemetry.send",
  async (context, { cases, evaluations, receipt }: Telemetry) => {
    const { now } = context;
    const verdicts = await nameEvaluators(context, evaluations, receipt);
    if (!cases.length && !verdicts.length) return receipt;
    await inTurn(context, async (tx) => {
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
