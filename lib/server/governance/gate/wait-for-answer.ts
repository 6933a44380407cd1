import pLimit from "p-limit";
import type { GateAnswer } from "@/lib/schemas/gate";
import { findTask, type Task } from "@/lib/server/core/tasks/find-task";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import type { Tx } from "@/lib/server/platform/db";
import { noteWritesInFlight } from "@/lib/server/platform/db/writes-in-flight";
import { sendWakeUps } from "@/lib/server/platform/wake-ups/channel";
import { Subscription } from "@/lib/server/platform/wake-ups/subscription";

/** A decision wakes every poll of its task. They take turns, so that new questions do not queue behind them all. */
const inTurn = pLimit(32);

/**
 * A verdict or a label that was being written while the hold opened saw no hold, and wakes no one. So the poll of a
 * new hold also asks again by itself, at waits that double, until those writes have ended. Once is nearly always enough.
 */
const NEW_HOLD = { forMs: 30_000, firstWaitMs: 50 };

const isNewHold = ({ task, now }: TaskContext, expiresAt: string) =>
  Date.parse(expiresAt) - task.state.policy.holdHours * 3_600_000 > now.getTime() - NEW_HOLD.forMs;

// Triggers send these topics too: when a hold ends, a task changes, or a class is no longer a cause to hold.
const taskTopic = (task: Task) => `${task.id}`;
const caseTopic = (task: Task, externalId: string) => `${task.id}:${externalId}`;

/** Has the long polls of these cases ask again, in whichever process they wait, once `tx` commits. */
export const wakePolls = (tx: Tx, task: Task, cases: { id: string }[]) =>
  sendWakeUps(
    tx,
    cases.map(({ id }) => caseTopic(task, id)),
  );

/**
 * Asks, and while the case is held for a person, sleeps until something wakes it or the hold runs out, and asks again.
 * It gives the latest answer when the time is up, the caller leaves or the server stops.
 */
export async function waitForAnswer(
  context: TaskContext,
  { id, seconds }: { id: string; seconds: number },
  ask: (context: TaskContext) => Promise<GateAnswer>,
): Promise<GateAnswer> {
  const started = performance.now();
  const clock = () => context.now.getTime() + (performance.now() - started);
  const deadline = context.now.getTime() + seconds * 1000;
  const currentTask = () => findTask(context, context.task.name);
  const subscription = new Subscription([taskTopic(context.task), caseTopic(context.task, id)]);
  try {
    let askedAt = context.now.getTime();
    let answer = await ask(context);
    if (answer.expiresAt === null) return answer;
    let haveWritesEnded = isNewHold(context, answer.expiresAt) ? await noteWritesInFlight(context.db) : null;
    // The task was read before the subscription began. Its state is the same object for as long as it is unchanged.
    if (!haveWritesEnded && (await currentTask()).state !== context.task.state) subscription.wake();

    for (let round = 0; answer.expiresAt !== null && clock() < deadline; round++) {
      const expiry = Date.parse(answer.expiresAt);
      const askAgainAt = Math.min(
        askedAt < expiry ? expiry : Infinity,
        haveWritesEnded ? clock() + NEW_HOLD.firstWaitMs * 2 ** round : Infinity,
      );
      const cause = await subscription.wait(Math.min(askAgainAt, deadline) - clock(), context.signal);
      if (cause === "cancelled" || (cause === "timeout" && askAgainAt > deadline)) break;
      answer = await inTurn(async () => {
        if (await haveWritesEnded?.()) haveWritesEnded = null;
        const task = await currentTask();
        askedAt = Math.floor(clock());
        return ask({ ...context, task, now: new Date(askedAt) });
      });
    }
    return answer;
  } finally {
    subscription.close();
  }
}
