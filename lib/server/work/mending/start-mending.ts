import { conflict } from "@/lib/common/problem";
import { endsTask } from "@/lib/rules/mending";
import type { MendingEvent } from "@/lib/schemas/ledger/mending-events";
import type { MendingAct, MendingPreview } from "@/lib/schemas/mending";
import type { Context } from "@/lib/server/core/access/operation";
import { record } from "@/lib/server/core/ledger/record";
import { archivedTask, type Task } from "@/lib/server/core/tasks/find-task";
import type { Tx } from "@/lib/server/platform/db";
import { setTaskAside } from "./delete-task";
import { queueMending } from "./finish-mending";
import { planMerge } from "./merge-classes";
import { refused, type Plan, type Planner } from "./plan";
import { planRetirement } from "./plan-retirement";
import { planArchive, planDeletion, planRestore } from "./plan-task-change";
import { planUndo } from "./plan-undo";
import { planTakeBack } from "./take-back-draw";

export async function planMending(planner: Planner, act: MendingAct): Promise<Plan> {
  if (act.kind === "archive") return planArchive(planner);
  if (act.kind === "restore") return planRestore(planner);
  if (act.kind === "delete") return planDeletion(planner);
  if (planner.task.state.archived) {
    const { code, message } = archivedTask(planner.task.name);
    return refused(`Change ${planner.task.name}`, code, message);
  }
  switch (act.kind) {
    case "undo":
      return planUndo(planner, act);
    case "retire":
      return planRetirement(planner, act);
    case "merge":
      return planMerge(planner, act);
    case "take-back":
      return planTakeBack(planner, act);
  }
}

export const toPreview = ({ event: _event, apply: _apply, ...preview }: Plan): MendingPreview => preview;

/** Why a plan cannot be carried out as it was asked for, with or without a motion. */
export function refusalOf({ refusal, lostWork }: Plan, act: MendingAct) {
  if (refusal || !lostWork.length || (act.kind === "undo" && act.discardWork)) return refusal;
  const message = `Other work would be lost with it: ${lostWork.join("; ")}. Undo it only if that may be discarded.`;
  return { code: "work_would_be_lost", message };
}

type Approval = { reason: string; motion?: number };

/**
 * Records a planned mending, does what is quick and queues the rest. The caller holds the task's gold and the ledger,
 * and has seen to any motion. Returns the number of its entry.
 */
export async function startMending(tx: Tx, context: Context, task: Task, plan: Plan, approval: Approval) {
  if (!plan.event) throw conflict(plan.refusal!.code, plan.refusal!.message);
  const event: MendingEvent = { ...plan.event, ...approval };
  const { seq } = await record(tx, context, task.name, event);
  await plan.apply?.(tx, context);
  if (endsTask(event)) await setTaskAside(tx, task);
  if (endsTask(event) || event.type === "import.undone" || event.type === "classes.merged") {
    await tx.orm.mending.createMany({ data: { ledgerSeq: seq, taskId: task.id } });
    await queueMending(tx, seq);
  }
  return seq;
}
