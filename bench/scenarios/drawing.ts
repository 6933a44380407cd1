import { taskPath } from "@/lib/common/paths";
import { DAY_MS } from "@/lib/common/time";
import { advisoryEvaluator, starterDeclaration } from "@/lib/rules/declarations";
import { keyOf } from "@/lib/schemas/evaluator-key";
import { unique, type Caller } from "@/test/http";
import * as simulated from "@/test/simulated";
import { timeToDraw, withPage } from "../browser";
import type { Scenario } from "../scenario";

const DAYS = 730;
const CASES_A_DAY = 5;
const JUDGES = 100;

/** Two years of labelled cases, with a new worker each month and a judge that sometimes abstains. */
async function taskOfTwoYears(admin: Caller) {
  const task = unique("two_years");
  await simulated.declareSimulatedTask(admin, task);
  const numbers = Array.from({ length: DAYS * CASES_A_DAY }, (_, n) => n);
  const start = Date.now() - (DAYS + 1) * DAY_MS;
  const { mapping, file } = simulated.simulatedImport(task, numbers, undefined, (n) => ({
    occurredAt: new Date(start + (n / CASES_A_DAY) * DAY_MS).toISOString(),
    worker: `worker ${Math.floor(n / CASES_A_DAY / 30)}`,
    ...(n % 23 === 0 && { a: "insufficient-evidence" }),
  }));
  await simulated.finishImport(
    admin,
    await simulated.startImport(admin, { mapping: { ...mapping, worker: "worker" }, file }),
  );
  return task;
}

async function taskOfManyJudges(admin: Caller) {
  const task = unique("many_judges");
  const judges = Array.from({ length: JUDGES }, (_, at) =>
    advisoryEvaluator({ property: simulated.PROPERTY, technique: "llm_judge", version: `judge-${at}` }),
  );
  await admin.post("/tasks", starterDeclaration(task, simulated.PROPERTY, judges));
  const cases = simulated.simulatedCases(0, 100).map((it, n) => ({
    ...it,
    verdicts: judges.map((judge, at) => ({ evaluator: keyOf(judge), verdict: (n * at) % 11 === 1 ? "fail" : "pass" })),
  }));
  await admin.post(`/tasks/${task}/cases`, { cases });
  return task;
}

export const drawing: Scenario = {
  name: "drawing",
  async run({ admin }) {
    const drift = `${taskPath(await taskOfTwoYears(admin), "drift")}?evaluator=${simulated.EVALUATORS[0]}`;
    const cases = taskPath(await taskOfManyJudges(admin), "cases");
    return withPage(admin, async (page) => [
      {
        what: "Drift over two years, drawn",
        value: await timeToDraw(page, drift, "[aria-label=Volume] :is(.recharts-rectangle, .recharts-area-area)"),
        unit: "ms",
      },
      {
        what: "The case list with 100 judges, drawn",
        value: await timeToDraw(page, cases, "ul[aria-label=Cases] li"),
        unit: "ms",
      },
      {
        what: "The case list with 100 judges, height in pixels",
        value: await page.evaluate(() => document.body.scrollHeight),
        unit: "",
      },
    ]);
  },
};
