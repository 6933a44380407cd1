import { plural } from "@/lib/common/format";
import { isProblem } from "@/lib/common/problem";
import { addDays } from "@/lib/common/time";
import { dayBefore, verdictCount } from "@/lib/rules/dashboards/verdict-rates";
import { isBlockingJudge } from "@/lib/rules/evaluators";
import { SYSTEM } from "@/lib/rules/permissions";
import { budgetDesignSchema, type Budget, type BudgetDesign } from "@/lib/schemas/sample";
import type { Context } from "@/lib/server/core/access/operation";
import { governTask, record } from "@/lib/server/core/ledger/record";
import { loadTask } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { sumVerdicts } from "@/lib/server/evidence/traffic/sum-verdicts";
import type { SampleBudget } from "@/lib/server/platform/db/generated/client";
import { findRow } from "@/lib/server/platform/db/row-page";
import { defineJob, noPayload } from "@/lib/server/platform/jobs/define-job";
import { countWaiting } from "./count-waiting";
import { checkDesign, drawSample } from "./draw-sample";

export function toBudget({ id, design, nextAt, lastNote }: SampleBudget): Budget {
  const { by, ...rest } = budgetDesignSchema.parse(design);
  return { ...rest, by: by ?? [], followsBlockingJudge: !by, id, nextAt: nextAt.toISOString(), lastNote };
}

/** Starts a standing weekly sample, and draws the first. */
export const setBudget = taskOperation("samples.draw", async (context, design: BudgetDesign) => {
  const { task, now } = context;
  checkDesign(task, { ...design, by: design.by ?? [] });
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
  lane: "upkeep",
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
    const drawBy = (by: string[]) =>
      drawSample(context, { task, ...design, by, size: design.size - waiting, skipUnjudged: true });
    const { drawn } = await drawBy(design.by ?? (await blockingJudgeOf(context, task, design))).catch(
      (error: unknown) =>
        !design.by && isProblem(error) && error.code === "judge_incomplete" ? drawBy([]) : Promise.reject(error),
    );
    return `Drew ${plural(drawn, "case")}.`;
  };
  const lastNote = await draw().catch((error: unknown) => (isProblem(error) ? error.message : Promise.reject(error)));
  await context.db.orm.sampleBudget.updateMany({ where: { id }, data: { lastNote } });
  return lastNote;
}

/** A stratified draw leaves out the cases with no verdict, so a judge that misses more than this does not steer it. */
const MOST_UNJUDGED = 0.05;

/** Where failures are rare, drawing from the blocking judge's fails keeps it calibrated on far fewer labels. */
async function blockingJudgeOf({ db, now }: Context, name: string, { properties }: BudgetDesign): Promise<string[]> {
  const task = (await loadTask(db, name))!;
  const judge = task.evaluators.find((it) => isBlockingJudge(it) && properties.includes(it.property));
  if (!judge) return [];
  const from = new Date(dayBefore(now, 7));
  const [verdicts] = await sumVerdicts(db, [judge.id], { from });
  const { _sum } = await db.orm.caseDay.aggregate({
    where: { taskId: task.id, day: { gte: from } },
    _sum: { cases: true },
  });
  return (verdicts ? verdictCount(verdicts) : 0) >= (1 - MOST_UNJUDGED) * (_sum.cases ?? 0) ? [judge.key] : [];
}
