import { evaluatorName } from "@/lib/common/evaluator-name";
import { invalid } from "@/lib/common/problem";
import { isBlockingJudge, isJudge } from "@/lib/rules/evaluators";
import type { Comparison, Moved } from "@/lib/schemas/runnable";
import { findEvaluator, type Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { groupsBuiltFrom } from "@/lib/server/evidence/holdout/built-from";
import type { Tx } from "@/lib/server/platform/db";
import { findRunnable, type Runnable } from "@/lib/server/work/runner/find-runnable";
import { withReasons } from "./describe-cases";
import { readTrial, type Judged, type Outcomes } from "./read-trial";

const CASES_LISTED = 100;

/** The judge that holds authority over the property or, if none does, the last one declared before the candidate. */
function incumbentOf(task: Task, { key, identity }: Runnable) {
  const judges = task.evaluators.filter((it) => isJudge(it) && it.property === identity.property && it.key !== key);
  return judges.find(isBlockingJudge) ?? judges.at(-1);
}

/** A draft or a declared evaluator, by its key. `id` is 0 for one that runs outside the console. */
async function findRival(db: Tx, task: Task, candidate: Runnable, key: string) {
  const row = await db.orm.runnable.findFirst({ where: { taskId: task.id, key }, select: { id: true } });
  const own = row && (await findRunnable(db, task, row.id));
  const declared = !own || task.evaluators.some((it) => it.key === key) ? findEvaluator(task, key) : undefined;
  const { property } = declared ?? own!.identity;
  if (property !== candidate.identity.property)
    throw invalid(
      "other_property",
      `${evaluatorName(key)} judges ${property}, so it cannot be compared with ${evaluatorName(candidate.key)}.`,
    );
  return { key, id: own?.id ?? 0, declared };
}

/** A candidate against the working gold, and against the incumbent or another draft, on the cases that it has judged. */
export const compareCandidate = taskOperation(
  "gold.read",
  async (context, { id, against }: { id: string; against?: string }): Promise<Comparison> => {
    const { db, task } = context;
    const candidate = await findRunnable(db, task, id);
    const rivalKey = against ?? incumbentOf(task, candidate)?.key;
    const rival = rivalKey === undefined ? undefined : await findRival(db, task, candidate, rivalKey);
    const { judged, outcomes, outcomesOf, ratesOf } = await readTrial(context, candidate);
    const theirs: Outcomes = rival ? await outcomesOf(rival) : new Map();
    const compared = judged.filter((it) => theirs.has(it.caseId));
    const [isRight, wasRight] = [
      (it: Judged) => it.verdict === it.gold,
      (it: Judged) => theirs.get(it.caseId) === it.gold,
    ];

    // Both lose the groups that either was built from, so that neither is measured on easier cases.
    const builtFrom = await groupsBuiltFrom(db, [candidate.id, rival?.id ?? 0]);
    const rates = [{ evaluator: candidate.key, ...ratesOf(candidate.key, outcomes, builtFrom) }];
    if (rival) rates.push({ evaluator: rival.key, ...ratesOf(rival.key, theirs, builtFrom) });

    async function list(rows: Judged[]): Promise<Moved> {
      const listed = await withReasons(db, candidate, rows.slice(0, CASES_LISTED));
      return {
        count: rows.length,
        cases: listed.map(({ caseId, verdict, ...row }) => ({
          ...row,
          candidate: verdict,
          incumbent: theirs.get(caseId) ?? null,
        })),
      };
    }
    return {
      incumbent: rival?.key ?? null,
      judged: judged.length,
      compared: compared.length,
      fixed: await list(compared.filter((it) => isRight(it) && !wasRight(it))),
      broke: await list(compared.filter((it) => !isRight(it) && wasRight(it))),
      wrong: await list(judged.filter((it) => !isRight(it))),
      rates,
    };
  },
);
