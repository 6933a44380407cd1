import { addDays } from "@/lib/common/time";
import { budgetDesignSchema } from "@/lib/schemas/sample";
import type { Context } from "@/lib/server/core/access/operation";
import { record } from "@/lib/server/core/ledger/record";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Tx } from "@/lib/server/platform/db";

const WEEKLY_CASES = 50;
const MOST_PROPERTIES = 20;

/** Past hitl only labels show that a worker has got worse, so a task without a weekly sample of all classes gets one. */
export async function keepWeeklySample(tx: Tx, context: Context, task: Task, labelled: string[]) {
  const budgets = await tx.orm.sampleBudget.findMany({ where: { taskId: task.id } });
  if (budgets.some(({ design }) => budgetDesignSchema.parse(design).class === undefined)) return;
  const wanted = { properties: labelled.slice(0, MOST_PROPERTIES), size: WEEKLY_CASES };
  const { now } = context;
  // The first draw waits a day, so that there is traffic at the new position to draw from.
  const { id } = await tx.orm.sampleBudget.create({
    data: { taskId: task.id, design: budgetDesignSchema.parse(wanted), nextAt: addDays(now, 1), createdAt: now },
  });
  await record(tx, context, task.name, { type: "budget.set", budget: id, ...wanted });
}
