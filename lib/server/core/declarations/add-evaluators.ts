import { conflict } from "@/lib/common/problem";
import { withEvaluators } from "@/lib/rules/declarations";
import { declarationSchema, type Evaluator } from "@/lib/schemas/declaration";
import { keyOf } from "@/lib/schemas/evaluator-key";
import { parseInput } from "@/lib/schemas/faults";
import type { Declared } from "@/lib/schemas/task";
import type { Context } from "@/lib/server/core/access/operation";
import { governTask } from "@/lib/server/core/ledger/record";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import type { Tx } from "@/lib/server/platform/db";
import { writeDeclaration } from "./declare-task";

export const addEvaluator = taskOperation("tasks.edit", (context, evaluator: Evaluator) =>
  governTask(context, (tx, task) => {
    if (task.evaluators.some(({ key }) => key === keyOf(evaluator))) {
      throw conflict(
        "evaluator_exists",
        `${keyOf(evaluator)} is already declared. A changed evaluator is a new version.`,
      );
    }
    return writeEvaluators(tx, context, task, [evaluator]);
  }),
);

/** Writes the next declaration, with these evaluators added. `task` must have been read under the ledger's lock. */
export function writeEvaluators(tx: Tx, context: Context, task: Task, added: Evaluator[]): Promise<Declared> {
  const next = withEvaluators(task.state.declaration, added, task.state.latestVersion + 1);
  return writeDeclaration(tx, context, parseInput(declarationSchema, next, "invalid_declaration"));
}
