import type { SampleBudget } from "@/lib/db/generated/client";
import { plural } from "@/lib/format";
import { isProblem } from "@/lib/problem";
import { SYSTEM } from "@/lib/rules/permissions";
import type { Budget, BudgetDesign } from "@/lib/schemas/sample";
import { addDays } from "@/lib/time";
import { defineJob } from "../jobs/define-job";
import { governTask, record } from "../ledger/record";
import { taskOperation, type Context } from "../operation";
import { findRow } from "../row-page";
import { checkDesign, drawSample } from "./draw-sample";

export const toBudget = ({ id, design, nextAt, lastNote }: SampleBudget): Budget => ({
  ...(design as BudgetDesign),
  id,
  nextAt: nextAt.toISOString(),
  lastNote,
});

/** Starts a standing weekly sample, and draws the first. */
export const setBudget = taskOperation("samples.draw", async (context, design: BudgetDesign) => {
  const { task, now } = context;
  checkDesign(task, design);
  const budget = await governTask(context, async (tx) => {
    const row = await tx.sampleBudget.create({
      data: { taskId: task.id, design, nextAt: addDays(now, 7), createdAt: now },
    });
    await record(tx, context, task.name, {
      type: "budget.set",
      budget: row.id,
      properties: design.properties,
      size: design.size,
    });
    return row;
  });
  return toBudget({ ...budget, lastNote: await spend(context, task.name, budget) });
});

export const stopBudget = taskOperation("samples.draw", (context, { id }: { id: string }) =>
  governTask(context, async (tx, task) => {
    const budget = await findRow("budget", id, (own) =>
      tx.sampleBudget.findFirst({ where: { id: own, taskId: task.id } }),
    );
    await tx.sampleBudget.delete({ where: { id: budget.id } });
    await record(tx, context, task.name, { type: "budget.stopped", budget: budget.id });
  }),
);

export const spendBudgets = defineJob({
  name: "spend-budgets",
  cron: "7 * * * *",
  async run({ db, now }) {
    for (const budget of await db.sampleBudget.findMany({ where: { nextAt: { lte: now } } })) {
      const { name } = await db.task.findUniqueOrThrow({ where: { id: budget.taskId }, select: { name: true } });
      // Drawing first is safe to repeat: the queue is then full, and a second run adds nothing.
      await spend({ db, now, actor: SYSTEM }, name, budget);
      await db.sampleBudget.updateMany({ where: { id: budget.id }, data: { nextAt: addDays(now, 7) } });
    }
  },
});

/** Tops the queue up to the budget, so that a week in which no one labelled leaves no growing backlog. */
async function spend(context: Context, task: string, { id, taskId, design: stored }: SampleBudget) {
  const design = stored as BudgetDesign;
  const waiting = await context.db.queueItem.count({
    where: { taskId, open: true, property: design.properties[0], sampleId: { not: null }, class: design.class },
  });
  const draw = async () => {
    if (waiting >= design.size) return `Drew nothing: the queue still held ${plural(waiting, "case")}.`;
    const { drawn } = await drawSample(context, { task, ...design, size: design.size - waiting, skipUnjudged: true });
    return `Drew ${plural(drawn, "case")}.`;
  };
  const lastNote = await draw().catch((error: unknown) => (isProblem(error) ? error.message : Promise.reject(error)));
  await context.db.sampleBudget.updateMany({ where: { id }, data: { lastNote } });
  return lastNote;
}
