import { setTimeout as sleep } from "node:timers/promises";
import { recordedAnswerSchema, type GateAnswer, type GateHistory } from "@/lib/schemas/gate";
import { findTask, type Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { findCase } from "@/lib/server/evidence/cases/find-case";
import { visibilityOf } from "@/lib/server/evidence/cases/visibility";
import { answerGate } from "./answer-gate";

const POLL_MS = 500;

/** An archived task takes no writes, so this answer is not recorded, and queues the case for no one. */
const archivedAnswer = ({ state }: Task): GateAnswer => ({
  decision: "hold",
  enforced: state.declaration.deployment !== "shadow",
  reasons: [{ code: "archived", message: "The task is archived." }],
  expiresAt: null,
});

/** With `wait`, a case that is held for a person is asked about again until it is decided or the time is up. */
export const askGate = taskOperation(
  "gate.ask",
  async (context, { id, wait = 0 }: { id: string; wait?: number }): Promise<GateAnswer> => {
    if (context.task.state.archived) return archivedAnswer(context.task);
    const started = performance.now();
    const elapsed = () => performance.now() - started;
    let answer = await answerGate(context, id);
    while (answer.expiresAt !== null && elapsed() < wait * 1000) {
      await sleep(Math.min(POLL_MS, wait * 1000 - elapsed()));
      const now = new Date(context.now.getTime() + elapsed());
      answer = await answerGate({ ...context, now, task: await findTask(context, context.task.name) }, id);
    }
    if (context.actor.kind !== "person") return answer;
    // The reasons name verdicts, which no one sees while they hold the case for review.
    const { held } = await visibilityOf(context);
    return held.size && held.has((await findCase(context.db, context.task, id)).id)
      ? { ...answer, reasons: [] }
      : answer;
  },
);

export const getGateHistory = taskOperation("read", async (context, { id }: { id: string }): Promise<GateHistory> => {
  const { db, task } = context;
  const { id: caseId } = await findCase(db, task, id);
  if ((await visibilityOf(context)).held.has(caseId)) return { answers: [], heldUntil: null };
  const rows = await db.orm.gateAnswer.findMany({
    where: { caseId },
    orderBy: { number: "desc" },
    omit: { caseId: true, taskId: true },
  });
  const hold = await db.orm.hold.findFirst({ where: { caseId, state: "open" } });
  return {
    answers: rows.map((row) => recordedAnswerSchema.parse({ ...row, at: row.at.toISOString() })),
    heldUntil: hold?.expiresAt.toISOString() ?? null,
  };
});
