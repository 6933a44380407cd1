import { evaluatorName } from "@/lib/common/evaluator-name";
import { conflict, invalid } from "@/lib/common/problem";
import { isJudge } from "@/lib/rules/evaluators";
import type { Registration } from "@/lib/schemas/runnable";
import { writeEvaluators } from "@/lib/server/core/declarations/add-evaluators";
import { record } from "@/lib/server/core/ledger/record";
import { loadTask } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { lastCaseId } from "@/lib/server/evidence/cases/stored-cases";
import { governGold } from "@/lib/server/evidence/rubrics/save-rubric";
import { findRunnable, toView } from "./find-runnable";
import { handlerOf } from "./methods";
import { queueEvaluator } from "./run-evaluator";
import { beginRun, cancelRuns } from "./runs";

/** Declares a draft. From now on it judges new cases, and only later labels are fresh gold for it. */
export const registerRunnable = taskOperation(
  "evaluators.run",
  (context, { id, authority, share }: Registration & { id: string }) =>
    governGold(context, async (tx, task) => {
      const draft = await findRunnable(tx, task, id);
      const { key, identity, method, configDigest } = draft;
      if (draft.status !== "draft")
        throw conflict("not_a_draft", `${evaluatorName(key)} is ${draft.status}, and only a draft can be registered.`);
      const where = { taskId: task.id, key };
      if (await tx.orm.evaluator.count({ where }))
        throw conflict("evaluator_exists", `Another evaluator has since been declared as ${evaluatorName(key)}.`);
      if (isJudge(identity) && authority === "blocking")
        throw invalid("needs_succession", "A new judge's verdicts stop nothing. It gains that authority by a handoff.");
      await handlerOf(method).onRegister?.(method, { db: tx, task, runnable: draft });

      await writeEvaluators(tx, context, task, [{ ...identity, authority }]);
      await tx.orm.evaluator.updateMany({ where, data: { configDigest } });
      await tx.orm.runnable.update({
        where: { id: draft.id },
        data: { status: "registered", share, cursor: await lastCaseId(tx, task.id) },
      });
      const draftsTried = await tx.orm.runnable.count({
        where: { taskId: task.id, identity: { path: ["property"], equals: identity.property } },
      });
      await record(tx, context, task.name, { type: "evaluator.registered", evaluator: key, configDigest, draftsTried });

      await cancelRuns(tx, draft.id, context.now);
      const declaring = (await loadTask(tx, task.name))!;
      // What it made of the gold as a draft becomes its first verdicts.
      if (draft.run) await beginRun(tx, declaring, await findRunnable(tx, declaring, id), "gold", context.now);
      // Nothing else would give the drawn cases their verdicts before the next sweep.
      else if (draft.training || method.kind === "threshold") await queueEvaluator(tx, draft);
      return toView(await findRunnable(tx, declaring, id));
    }),
);
