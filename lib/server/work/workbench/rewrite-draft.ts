import { quote } from "@/lib/common/problem";
import { nextVersion } from "@/lib/rules/runner/next-version";
import { REWRITER_PROMPT, rewriteRequest, rewriteSchema } from "@/lib/rules/runner/rewrite-prompt";
import { evaluatorSchema } from "@/lib/schemas/declaration";
import { refuse } from "@/lib/schemas/faults";
import { DEFAULT_MAX_TOKENS, judgeSchema } from "@/lib/schemas/method";
import type { StoredRound } from "@/lib/schemas/workbench";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { recordSources } from "@/lib/server/evidence/holdout/record-sources";
import type { Tx } from "@/lib/server/platform/db";
import { lockLedger } from "@/lib/server/platform/db/locks";
import { askModel } from "@/lib/server/work/endpoints/ask-model";
import { modelsOf } from "@/lib/server/work/endpoints/manage-endpoints";
import { storeDraft } from "@/lib/server/work/runner/draft-runnable";
import { findRunnable, type Runnable } from "@/lib/server/work/runner/find-runnable";
import { loadJudge } from "@/lib/server/work/runner/llm-judge";
import { describeMistakes } from "./describe-cases";
import { countCost, endedBy, improvableMethod, showProgress, type Step, type StepResult } from "./improvement-step";
import type { Judged } from "./read-trial";

export async function findWriter(db: Tx, wanted: { endpoint: string; model: string }) {
  const endpoint = await db.orm.endpoint.findUnique({ where: { name: wanted.endpoint } });
  const model = endpoint && modelsOf(endpoint).find(({ name }) => name === wanted.model);
  if (endpoint && model) return { endpoint, model };
  const message = `There is no model ${quote(wanted.model)} at ${quote(wanted.endpoint)}.`;
  throw refuse("unknown_model", [{ code: "unknown_model", path: "/writer", message }]);
}

/** Shows a model these mistakes of the best draft so far, and stores the prompt that it proposes as an archived draft. */
export async function rewriteDraft(step: Step, first: Runnable, best: Runnable, wrong: Judged[]): Promise<StepResult> {
  const { db, task, now, improvement, rounds, caller } = step;
  await showProgress(step, { stage: "rewriting", done: 0, total: 0 });
  const method = improvableMethod(task, best);
  const { rubric } = await loadJudge(db, task, best, method);
  const { endpoint, model } = await findWriter(db, {
    endpoint: improvement.writerEndpoint,
    model: improvement.writerModel,
  });
  const droppedId = rounds.findLast(({ from, outcome }) => from === best.id && outcome === "dropped")?.draft;
  const dropped = droppedId ? judgeSchema.parse((await findRunnable(db, task, droppedId)).method).prompt : undefined;
  const mistakes = await describeMistakes(db, best, wrong);
  const user = rewriteRequest({ prompt: method.prompt, rubric, dropped, mistakes });
  const question = { model, system: REWRITER_PROMPT, user, schema: rewriteSchema, maxTokens: DEFAULT_MAX_TOKENS };
  const answer = await askModel({ ...caller, endpoint }, question);
  await countCost(step, answer.costUsd);

  const round = { from: best.id, read: wrong.length, before: null, after: null };
  const unusable = (problem: string): StepResult => ({
    commit: async () => [...rounds, { ...round, draft: null, outcome: "unusable", problem }],
  });
  if (answer.kind === "aborted") return {};
  if (answer.kind === "fault") return unusable(answer.reason);
  if (answer.kind !== "answer") throw endedBy(step, answer);
  const { data: prompt } = judgeSchema.shape.prompt.safeParse(answer.value.prompt);
  if (!prompt) return unusable("The model's prompt is empty, or longer than a prompt may be.");
  if (prompt === method.prompt || prompt === dropped)
    return unusable("The model gave a prompt that was tried already.");

  return {
    async commit(tx): Promise<StoredRound[]> {
      await lockLedger(tx);
      const { property, target } = best.identity;
      const version = await freeVersion(tx, task, first);
      const proposal = { property, target, version, method: { ...method, prompt }, from: best.id };
      const { id } = await storeDraft(tx, task, proposal, now);
      await recordSources(tx, task, id, { caseIds: wrong.map((it) => it.caseId) });
      await tx.orm.runnable.update({ where: { id }, data: { status: "archived" } });
      return [...rounds, { ...round, draft: id, outcome: "untried", problem: null }];
    },
  };
}

/** The proposals for "v1" are "v1.1", "v1.2" and so on. */
async function freeVersion(tx: Tx, task: Task, { identity }: Runnable) {
  const drafts = await tx.orm.runnable.findMany({ where: { taskId: task.id }, select: { identity: true } });
  const taken = [...drafts.map((it) => evaluatorSchema.parse(it.identity)), ...task.evaluators]
    .filter(({ property }) => property === identity.property)
    .map(({ version }) => version);
  return nextVersion(`${identity.version.slice(0, 150).toWellFormed()}.0`, taken);
}
