import { recordedAnswerSchema, type GateAnswer, type GateHistory } from "@/lib/schemas/gate";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation, type TaskContext } from "@/lib/server/core/tasks/task-operation";
import { findCase } from "@/lib/server/evidence/cases/find-case";
import { visibilityOf } from "@/lib/server/evidence/cases/visibility";
import { answerGate } from "./answer-gate";
import { waitForAnswer } from "./wait-for-answer";

/** An archived task takes no writes, so this answer is not recorded, and queues the case for no one. */
const archivedAnswer = ({ state }: Task): GateAnswer => ({
  decision: "hold",
  enforced: state.declaration.deployment !== "shadow",
  reasons: [{ code: "archived", message: "The task is archived." }],
  expiresAt: null,
});

/** With `wait`, the answer for a case that is held for a person comes once it is decided or the time is up. */
export const askGate = taskOperation(
  "gate.ask",
  async (context, { id, wait = 0 }: { id: string; wait?: number }): Promise<GateAnswer> => {
    if (context.task.state.archived) return archivedAnswer(context.task);
    const ask = async (current: TaskContext) =>
      current.task.state.archived ? archivedAnswer(current.task) : answerGate(current, id);
    const answer = await (wait ? waitForAnswer(context, { id, seconds: wait }, ask) : ask(context));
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
