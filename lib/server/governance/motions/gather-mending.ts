import { describeEvent } from "@/lib/rules/ledger/sentences";
import { MENDING_EVENTS } from "@/lib/schemas/ledger/mending-events";
import type { GovernedAct } from "@/lib/schemas/mending";
import type { Influences } from "@/lib/schemas/motion-evidence";
import type { Context } from "@/lib/server/core/access/operation";
import { recordsOf } from "@/lib/server/core/ledger/read-records";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Tx } from "@/lib/server/platform/db";
import { planMending, refusalOf, startMending } from "@/lib/server/work/mending/start-mending";
import type { Gathered, TaskReader } from "./gathered";

/** A motion to mend freezes the preview that its proposer saw. */
export async function gatherMending({ db, task }: TaskReader, act: GovernedAct): Promise<Gathered> {
  const plan = await planMending({ db, task, byMotion: true }, act);
  const { summary, effects, lostWork, decisions } = plan;
  const refusal = refusalOf(plan, act)?.message ?? null;
  return { facts: { kind: "mend", act, summary, effects, lostWork, decisions, refusal } };
}

export async function carryOutMending(
  tx: Tx,
  context: Context,
  task: Task,
  act: GovernedAct,
  approval: { reason: string; motion: number },
) {
  await startMending(tx, context, task, await planMending({ db: tx, task, byMotion: true }, act), approval);
}

/** Evidence that was taken back may have been taken back because it did not suit. */
export async function earlierMendings({ db, task }: TaskReader): Promise<Influences["mendings"]> {
  const records = await recordsOf(db, task.name, MENDING_EVENTS);
  return records.map(({ seq, at, actor, event }) => ({
    seq,
    at,
    by: actor.name,
    what: describeEvent(event),
    reason: event.reason,
  }));
}
