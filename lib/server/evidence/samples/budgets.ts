import { plural } from "@/lib/common/format";
import { isProblem } from "@/lib/common/problem";
import { addDays } from "@/lib/common/time";
import { SYSTEM } from "@/lib/rules/permissions";
import { budgetDesignSchema, type Budget, type BudgetDesign } from "@/lib/schemas/sample";
import type { Context } from "@/lib/server/core/access/operation";
import { governTask, record } from "@/lib/server/core/ledger/record";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import type { SampleBudget } from "@/lib/server/platform/db/generated/client";
import { findRow } from "@/lib/server/platform/db/row-page";
import { defineJob, noPayload } from "@/lib/server/platform/jobs/define-job";
import { countWaiting } from "./count-waiting";
import { checkDesign, drawSample } from "./draw-sample";

export const toBudget = ({ id, design, nextAt, lastNote }: SampleBudget): Budget => ({
  ...budgetDesignSchema.parse(design),
  id,
  nextAt: nextAt.toISOString(),
  lastNote,
});

/** Starts a standing weekly sample, and draws the first. */
export const setBudget = taskOperation("samples.draw", async (context, design: BudgetDesign) => {
  const { task, now } = context;
  checkDesign(task, design);
  const budget = await governTask(context, async (tx) => {
    const row = await tx.orm.sampleBudget.create({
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
  return toBudget({ ...budget, lastNote: await drawForBudget(context, task.name, budget) });
});

export const stopBudget = taskOperation("samples.draw", (context, { id }: { id: string }) =>
  governTask(context, async (tx, task) => {
    const budget = await findRow("budget", id, (own) =>
      tx.orm.sampleBudget.findFirst({ where: { id: own, taskId: task.id } }),
    );
    await tx.orm.sampleBudget.delete({ where: { id: budget.id } });
    await record(tx, context, task.name, { type: "budget.stopped", budget: budget.id });
  }),
);

export const spendBudgets = defineJob({
  name: "spend-budgets",
  payload: noPayload,
  cron: "7 * * * *",
  async run({ db, now }) {
    for (const budget of await db.orm.sampleBudget.findMany({ where: { nextAt: { lte: now } } })) {
      const { name } = await db.orm.task.findUniqueOrThrow({ where: { id: budget.taskId }, select: { name: true } });
      // Drawing first is safe to repeat: the queue is then full, and a second run adds nothing.
      await drawForBudget({ db, now, actor: SYSTEM }, name, budget);
      await db.orm.sampleBudget.updateMany({ where: { id: budget.id }, data: { nextAt: addDays(now, 7) } });
    }
  },
});

/** Tops the queue up to the budget, so that a week in which no one labelled leaves no growing backlog. */
async function drawForBudget(context: Context, task: string, { id, taskId, design: stored }: SampleBudget) {
  const design = budgetDesignSchema.parse(stored);
  const waiting = await countWaiting(context.db, taskId, design.properties[0]!, design.class);
  const draw = async () => {
    if (waiting >= design.size) return `Drew nothing: the queue still held ${plural(waiting, "case")}.`;
    const { drawn } = await drawSample(context, { task, ...design, size: design.size - waiting, skipUnjudged: true });
    return `Drew ${plural(drawn, "case")}.`;
  };
  const lastNote = await draw().catch((error: unknown) => (isProblem(error) ? error.message : Promise.reject(error)));
  await context.db.orm.sampleBudget.updateMany({ where: { id }, data: { lastNote } });
  return lastNote;
}
