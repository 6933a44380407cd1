import { canonicalJson } from "@/lib/json";
import { positionSchema, type Declaration, type Position } from "@/lib/schemas/declaration";
import { isBlockingGrader, keyOf, placementOf } from "./evaluators";
import type { TaskState } from "./task-state";

export const isPastHitl = (position: Position) => position === "hotl" || position === "autonomous";

/** Once a task has a blocking grader or is past hitl, its declaration, rubrics and policy change only by motion. */
export const isGoverned = ({ status, declaration, positions }: TaskState) =>
  status === "active" &&
  (declaration.evaluators.some(isBlockingGrader) || positions.some(({ position }) => isPastHitl(position)));

/** Why a declaration must wait for a motion, or null if its owner may make it at once. */
export function whyMotionIsNeeded(state: TaskState | null, next: Declaration): string | null {
  if (state?.status === "active" && onlyAddsAdvisers(state.declaration, next)) return null;
  if (state && isGoverned(state)) return "The task has a blocking grader or is past hitl.";
  if (next.evaluators.some(isBlockingGrader)) return "It gives a grader blocking authority.";
  if (next.promotion.execution === "automatic") return "It allows automatic promotion.";
  return isPastHitl(next.initial_position) ? "It starts past hitl." : null;
}

function onlyAddsAdvisers(current: Declaration, next: Declaration) {
  const known = new Set(current.evaluators.map(keyOf));
  const essence = (declaration: Declaration) =>
    canonicalJson({
      ...declaration,
      version: null,
      position_policy: null,
      evaluators: declaration.evaluators
        .filter((it) => known.has(keyOf(it)) || it.authority !== "advisory")
        .map((it) => canonicalJson([it, positionSchema.options.map((at) => placementOf(declaration, at, it))]))
        .sort(),
    });
  return essence(current) === essence(next);
}

/** The positions after a change that needs no motion: they carry over, unless the owner chose another start. */
export function carriedPositions(state: TaskState | null, next: Declaration, at: string): TaskState["positions"] {
  const carried = state?.status === "active" && state.declaration.initial_position === next.initial_position;
  return (next.scopes ?? [null]).map((scope) => {
    const current = carried ? state.positions.find((it) => it.scope === scope) : undefined;
    return current && next.position_policy[current.position]
      ? current
      : { scope, position: next.initial_position, since: at };
  });
}
