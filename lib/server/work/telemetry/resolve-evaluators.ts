import { invalid, isProblem, quote } from "@/lib/common/problem";
import { looseName } from "@/lib/importers/columns";
import type { TracedEvaluation } from "@/lib/importers/otlp/read-evaluation";
import type { Receipt } from "@/lib/importers/otlp/receipt";
import { advisoryEvaluator } from "@/lib/rules/declarations";
import { nameSchema } from "@/lib/schemas/common";
import { keyOf } from "@/lib/schemas/evaluator-key";
import { demand } from "@/lib/server/core/access/operation";
import { writeEvaluators } from "@/lib/server/core/declarations/add-evaluators";
import { governTask } from "@/lib/server/core/ledger/record";
import { findEvaluator, findTask } from "@/lib/server/core/tasks/find-task";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { futureTime, isFuture } from "@/lib/server/evidence/ingest/batch-faults";
import { newVersions, roomForJudges } from "@/lib/server/evidence/ingest/new-versions";
import { findPassLines, verdictOfScore, type PassLine } from "@/lib/server/evidence/ingest/pass-lines";
import { demandMayWriteAs } from "@/lib/server/evidence/ingest/receive-batch";
import type { UnmatchedVerdict } from "./join-verdicts";

/** The evaluations that this sender may give, each under the key of a declared evaluator. */
export async function resolveOrDeclareEvaluators(
  given: TaskContext,
  evaluations: TracedEvaluation[],
  receipt: Receipt,
) {
  const decided = evaluations.filter(({ verdict }) => verdict);
  const context = await declareNewJudges(given, decided, receipt);
  const hasScoresAlone = decided.length < evaluations.length;
  const lines = hasScoresAlone ? await findPassLines(context.db, context.task) : new Map<string, PassLine[]>();
  return receipt.sift(evaluations, ({ item, name, evaluator: named, ...verdict }): UnmatchedVerdict => {
    demand(context.actor, "verdicts.write");
    if (!verdict.verdict && !(named ? [named] : matches(context, name)).some((key) => lines.has(key))) {
      const message = `${quote(name)} has only a score. Set touchstone.pass_at to the lowest score that passes.`;
      throw invalid("no_pass_line", message);
    }
    const evaluator = named ? findEvaluator(context.task, named).key : onlyMatch(context, name);
    demandMayWriteAs(context, evaluator);
    if (isFuture(verdict.at, context.now)) throw invalid("future_time", futureTime(verdict.at, "").message);
    const result = verdict.verdict ?? verdictOfScore(evaluator, verdict.score!, lines.get(evaluator));
    return { ...verdict, verdict: result, evaluator };
  });
}

/** The machine evaluators that an evaluation's name may mean: by key, else by version, else by property. */
function matches({ task, actor }: TaskContext, name: string) {
  const machines = task.evaluators.filter(({ technique }) => technique !== "human");
  const [found = []] = (["key", "version", "property"] as const)
    .map((field) => machines.filter((it) => looseName(it[field]) === looseName(name)).map(({ key }) => key))
    .filter((keys) => keys.length);
  const own = actor.kind === "key" ? found.filter((key) => actor.evaluators.includes(key)) : [];
  return own.length ? own : found;
}

function onlyMatch(context: TaskContext, name: string) {
  const keys = matches(context, name);
  if (keys.length === 1) return keys[0]!;
  const fault = keys.length ? `may be ${keys.join(" or ")}` : `is no evaluator of ${context.task.name}`;
  throw invalid("unknown_evaluator", `${quote(name)} ${fault}. Set touchstone.evaluator to a declared key.`);
}

/** As in an import, a judge that the task lacks is declared advisory. Gives the context with the task as it then is. */
async function declareNewJudges(context: TaskContext, evaluations: TracedEvaluation[], receipt: Receipt) {
  const names = [...new Set(evaluations.filter((it) => !it.evaluator).map(({ name }) => name))];
  const keys = new Set(evaluations.flatMap(({ evaluator }) => evaluator ?? []));
  function missing(task: TaskContext["task"]) {
    const { property } = task.evaluators.find(({ technique }) => technique === "human") ?? task.evaluators[0]!;
    const unknown = names.filter((it) => nameSchema.safeParse(it).success && !matches({ ...context, task }, it).length);
    const named = [...new Map(unknown.map((name) => [looseName(name), name])).values()]
      .map((version) => advisoryEvaluator({ property, technique: "llm_judge", version }))
      .filter((judge) => !keys.has(keyOf(judge)));
    return [...newVersions(context.actor, task, keys), ...named].slice(0, roomForJudges(context.actor, task));
  }
  if (!missing(context.task).length) return context;
  await governTask(context, async (tx, task) => {
    const added = missing(task);
    if (added.length) await writeEvaluators(tx, context, task, added);
  }).catch((error: unknown) => {
    if (!isProblem(error)) throw error;
    receipt.warn(error.message);
  });
  return { ...context, task: await findTask(context, context.task.name) };
}
