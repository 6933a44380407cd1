import { canonicalJson } from "@/lib/common/json";
import { conflict } from "@/lib/common/problem";
import { withNextStep } from "@/lib/rules/governance/next-step";
import { inScope } from "@/lib/rules/governance/wording";
import { positionName } from "@/lib/rules/plain-names";
import { writeDeclaration } from "@/lib/server/core/declarations/declare-task";
import { governTask } from "@/lib/server/core/ledger/record";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { findScope } from "@/lib/server/governance/motions/case-window";

/** Writes the declaration that a scope needs in order to move up. On a governed task it waits for a motion, as any does. */
export const declareNextStep = taskOperation("tasks.edit", (context, { scope }: { scope?: string | null }) =>
  governTask(context, async (tx, task) => {
    const { status, declaration, latestVersion } = task.state;
    if (status === "pending")
      throw conflict("task_pending", `${task.name}'s first declaration still waits for a motion.`);
    const at = findScope(task, scope);
    const next = withNextStep(declaration, at.position);
    if (!next) {
      const where = `${positionName(at.position)}${inScope(at.scope)}`;
      throw conflict(
        "nothing_to_declare",
        `${task.name} is at ${where}, and its declaration needs no change for that.`,
      );
    }
    // Asking twice offers one version.
    const latest = await tx.orm.declaration.findFirst({ where: { taskId: task.id, version: latestVersion } });
    const isOffered = canonicalJson(latest?.body) === canonicalJson({ ...next, version: latestVersion });
    return writeDeclaration(tx, context, { ...next, version: isOffered ? latestVersion : latestVersion + 1 });
  }),
);
