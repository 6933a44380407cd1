import { digestOf } from "@/lib/common/digest";
import { stringifyJson } from "@/lib/common/json";
import { conflict, quote } from "@/lib/common/problem";
import { compileCheck } from "@/lib/rules/runner/exact-check";
import { PROMPT_FORMAT } from "@/lib/rules/runner/judge-prompt";
import type { Evaluator } from "@/lib/schemas/declaration";
import { keyOf } from "@/lib/schemas/evaluator-key";
import { refuse } from "@/lib/schemas/faults";
import type { CheckMethod, JudgeMethod } from "@/lib/schemas/method";
import type { NewRunnable, RunnableChange } from "@/lib/schemas/runnable";
import { governTask } from "@/lib/server/core/ledger/record";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import type { Tx } from "@/lib/server/platform/db";
import { modelsOf } from "@/lib/server/work/endpoints/manage-endpoints";
import { findRunnable, toRunnable, toView } from "./find-runnable";
import { queueEvaluator } from "./run-evaluator";
import { cancelRuns } from "./runs";

const SCHEMA_LENGTH = 100_000;

const fault = (field: string, code: string, message: string) =>
  refuse(code, [{ code, path: `/method/${field}`, message }]);

/** Writes a draft. It is in no declaration, and so on no dashboard, until it is registered. */
export const draftRunnable = taskOperation("evaluators.run", (context, draft: NewRunnable) =>
  governTask(context, async (tx, task) => {
    const prepared =
      draft.method.kind === "judge"
        ? await prepareJudge(tx, task, draft, draft.method)
        : prepareCheck(draft, draft.method);
    const { property, target, version } = draft;
    const identity: Evaluator = { property, target, version, authority: "advisory", ...prepared.identity };
    const where = { taskId: task.id, key: keyOf(identity) };
    if ((await tx.orm.runnable.count({ where })) || (await tx.orm.evaluator.count({ where }))) {
      throw conflict("evaluator_exists", `${where.key} already exists. A changed evaluator needs a new version.`);
    }
    const { method, endpointId } = prepared;
    const configDigest = digestOf([method, method.kind === "judge" && PROMPT_FORMAT]);
    const data = {
      ...where,
      identity,
      method: JSON.parse(stringifyJson(method)),
      configDigest,
      endpointId,
      status: "draft",
      createdAt: context.now,
    };
    return toView(toRunnable(task, { ...(await tx.orm.runnable.create({ data })), runs: [] }));
  }),
);

const refOf = (property: string, kind: string) => `${property.slice(0, 190).toWellFormed()}_${kind}`;

function prepareCheck({ property, target }: NewRunnable, method: CheckMethod) {
  const text = method.kind === "json-schema" ? stringifyJson(method.schema) : "";
  if (text.length > SCHEMA_LENGTH) throw fault("schema", "too_large", "A schema may hold 100,000 characters.");
  if (/\\u0000|\\ud[89a-f]/.test(text.replaceAll("\\\\", "")))
    throw fault("schema", "invalid", "Must not hold a NUL or half a surrogate pair.");
  try {
    compileCheck(method);
  } catch (error) {
    throw fault(method.kind === "regex" ? "pattern" : "schema", "invalid_check", (error as Error).message);
  }
  const byReference = (method.kind === "equals" || method.kind === "contains") && method.value === undefined;
  const kind = target === "outcome" ? "downstream_result" : byReference ? "reference_label" : "invariant";
  const identity = {
    technique: "deterministic",
    evaluation_basis: { kind, ref: refOf(property, "check") },
    epistemic_status: "ground_truth",
  } as const;
  return { method, identity, endpointId: null };
}

async function prepareJudge(db: Tx, task: Task, { property }: NewRunnable, method: JudgeMethod) {
  const endpoint = await db.orm.endpoint.findUnique({ where: { name: method.endpoint } });
  if (!endpoint)
    throw fault("endpoint", "unknown_endpoint", `There is no endpoint ${quote(method.endpoint)}. An admin adds them.`);
  const models = modelsOf(endpoint).map(({ name }) => name);
  if (!models.includes(method.model))
    throw fault("model", "unknown_model", `${endpoint.name} offers ${models.join(", ")}.`);
  const rubric = task.state.rubrics.find(({ ref }) => ref === method.rubric?.ref);
  if (method.rubric && !rubric)
    throw fault("rubric/ref", "unknown_rubric", `${task.name} has no rubric ${quote(method.rubric.ref)}.`);
  if (rubric && (method.rubric!.version ?? rubric.version) !== rubric.version) {
    throw fault("rubric/version", "old_rubric", `Version ${rubric.version} is in force.`);
  }
  const ref = rubric?.ref ?? refOf(property, "prompt");
  const identity = {
    technique: "llm_judge",
    evaluation_basis: { kind: "rubric", ref },
    epistemic_status: "proxy",
  } as const;
  return { method: { ...method, rubric }, identity, endpointId: endpoint.id };
}

/** Changes when and how much it runs. What it asks belongs to its version, and cannot be changed. */
export const changeRunnable = taskOperation(
  "evaluators.run",
  (context, { id, share, paused, archived }: RunnableChange & { id: string }) =>
    governTask(context, async (tx, task) => {
      const runnable = await findRunnable(tx, task, id);
      if (archived !== undefined && runnable.status === "registered") {
        throw conflict(
          "not_a_draft",
          `${runnable.key} is registered, and only a draft can be archived. Pause it instead.`,
        );
      }
      if (runnable.gates && share !== undefined && share < 1) {
        throw conflict("gating_evaluator", `${runnable.key} gates the task, so it must judge every case.`);
      }
      const status = archived === undefined ? undefined : archived ? "archived" : "draft";
      await tx.orm.runnable.update({ where: { id: runnable.id }, data: { share, paused, status } });
      await (archived ? cancelRuns(tx, runnable.id, context.now) : queueEvaluator(tx, runnable.id));
      return toView(await findRunnable(tx, task, id));
    }),
);
