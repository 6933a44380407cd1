import { sha256 } from "@/lib/common/digest";
import { LIMITS } from "@/lib/common/limits";
import { invalid, quote } from "@/lib/common/problem";
import { humanEvaluator, isJudge } from "@/lib/rules/evaluators";
import { keyOf } from "@/lib/schemas/evaluator-key";
import { parseInput } from "@/lib/schemas/faults";
import { newSuiteSchema, type NewRegression, type NewSuite, type Regression } from "@/lib/schemas/suite";
import { governTask } from "@/lib/server/core/ledger/record";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { findCase } from "@/lib/server/evidence/cases/find-case";
import type { Tx } from "@/lib/server/platform/db";
import { suitesInForce } from "./find-suites";
import { changeSuite } from "./save-suite";

/** Makes a confirmed failure a scenario that every later worker must pass. A trial marks the scenario that it belongs to. */
export const addRegression = taskOperation("tasks.edit", (context, wanted: NewRegression) =>
  governTask(context, async (tx, task): Promise<Regression> => {
    const failed = await findCase(tx, task, wanted.case);
    const failedKeys = await confirmedFailures(tx, task, failed.id, wanted.case);
    const id = failed.scenario ?? scenarioIdOf(wanted.case);
    const suites = (await suitesInForce(tx, task)).map(({ body }) => body);
    // In a suite with no evaluator that caught the failure, the scenario would pass with the fault still there.
    const catches = ({ evaluators }: NewSuite) => failedKeys.some((key) => evaluators.includes(key));
    const catching = suites.filter(catches);
    const preferred = catching.find(({ scenarios }) => scenarios.some((it) => it.id === id)) ?? catching[0];
    const name = wanted.suite ?? preferred?.name ?? "regressions";
    const suite = suites.find((it) => it.name === name) ?? { name, evaluators: [], scenarios: [] };
    const evaluators = catches(suite) ? suite.evaluators : [...suite.evaluators, failedKeys[0]];
    const known = suite.scenarios.find((it) => it.id === id);
    const scenario = {
      ...known,
      id,
      trials: wanted.trials ?? known?.trials ?? 1,
      regression: true,
      case: known?.case ?? wanted.case,
      owner: wanted.owner ?? known?.owner,
    };
    const scenarios = known
      ? suite.scenarios.map((it) => (it === known ? scenario : it))
      : [...suite.scenarios, scenario];
    const { version } = await changeSuite(
      tx,
      context,
      task,
      parseInput(newSuiteSchema, { ...suite, evaluators, scenarios }),
      id,
    );
    return { suite: name, version, scenario: id };
  }),
);

function scenarioIdOf(caseId: string) {
  const id = `regression-${caseId}`;
  return id.length > LIMITS.nameLength ? `regression-${sha256(caseId).slice(0, 16)}` : id;
}

/**
 * The keys of the machines that rightly failed a case, exact checks first or, if none did, of the people. A judge's
 * word alone is not enough: its false alarm would fail every later release.
 */
async function confirmedFailures(db: Tx, task: Task, caseId: number, name: string) {
  const verdicts = await db.orm.verdict.findMany({ where: { caseId, verdict: "fail" }, select: { evaluatorId: true } });
  const machines = task.evaluators.filter(({ id }) => verdicts.some(({ evaluatorId }) => evaluatorId === id));
  const gold = await db.query<{ property: string }[]>`
    SELECT property FROM working_gold WHERE case_id = ${caseId} AND state = 'fail'`;
  const right = machines.filter((it) => !isJudge(it) || gold.some(({ property }) => property === it.property));
  if (right.length) return right.toSorted((a, b) => Number(isJudge(a)) - Number(isJudge(b))).map(keyOf);
  const people = gold.flatMap(({ property }) => humanEvaluator(task.state.declaration, property) ?? []);
  if (people.length) return people.map(keyOf);
  if (!machines.length)
    throw invalid("not_failed", `No evaluator or person has failed ${quote(name)}, so it is no regression.`);
  throw invalid(
    "not_confirmed",
    `Only a judge has failed ${quote(name)}, which may be a false alarm. It can be a regression once a person fails it too.`,
  );
}
