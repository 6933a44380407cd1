import type { GateAnswer } from "@/lib/schemas/gate";
import type { SentCase } from "@/lib/schemas/ingest";
import { demand } from "@/lib/server/core/access/operation";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { asLoneCase } from "@/lib/server/evidence/ingest/batch-faults";
import { recordBatch } from "@/lib/server/evidence/ingest/receive-batch";
import { askGate } from "./ask-gate";

/** Stores one case and answers the gate on it. It does what the two calls do, and needs the permissions of both. */
export const storeAndAskGate = taskOperation(
  "cases.write",
  async (context, { case: sent, wait }: { case: SentCase; wait?: number }): Promise<GateAnswer> => {
    demand(context.actor, "gate.ask");
    const { receivedAt } = await recordBatch(context, { cases: [sent] }).catch((error: unknown) => {
      throw asLoneCase(error);
    });
    // The gate reads the task again, since it may have been demoted while the case was being written.
    return askGate({ ...context, now: receivedAt }, { task: context.task.name, id: sent.id, wait });
  },
);
