import { canonicalJson } from "@/lib/common/json";
import { positionSchema, type Declaration, type Position } from "@/lib/schemas/declaration";
import { keyOf } from "../schemas/evaluator-key";
import { isBlockingJudge, placementOf } from "./evaluators";
import { rankOf, type TaskState } from "./task-state";

export const isPastHitl = (position: Position) => position === "hotl" || position === "autonomous";

/** Once a task has a blocking judge or is past hitl, its declaration, rubrics and policy change only by motion. */
export const isGoverned = ({ status, declaration, positions }: TaskState) =>
  status === "active" &&
  (declaration.evaluators.some(isBlockingJudge) || positions.some(({ position }) => isPastHitl(position)));

/** Why a declaration must wait for a motion, or null if its owner may make it at once. */
export function whyMotionIsNeeded(state: TaskState | null, next: Declaration): string | null {
  if (state?.status === "active" && onlyAddsAdvisers(state.declaration, next)) return null;
  if (state && isGoverned(state))
    return "The task has a judge that can stop cases, or runs without a person's approval.";
  if (next.evaluators.some(isBlockingJudge)) return "It lets a judge stop cases.";
  if (next.promotion.execution === "automatic") return "It allows automatic promotion.";
  return isPastHitl(next.initial_position) ? "It starts without a person's approval of each case." : null;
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

/**
 * Where each scope stands under a new version. Only a task's first version starts where it likes. After that, what a
 * scope has earned carries over, and a declaration can put it lower, or as high as hitl, but never past that.
 */
export function carriedPositions(
  state: Pick<TaskState, "status" | "declaration" | "positions"> | null,
  next: Declaration,
  at: string,
): TaskState["positions"] {
  return (next.scopes ?? [null]).map((scope) => {
    if (state?.status !== "active") return { scope, position: next.initial_position, since: at };
    const current = state.positions.find((it) => it.scope === scope);
    const carried = state.declaration.initial_position === next.initial_position;
    const wanted = carried && current ? current.position : next.initial_position;
    const ceiling = Math.min(rankOf(wanted), Math.max(rankOf(current?.position ?? "hitl"), rankOf("hitl")));
    const position = positionSchema.options.findLast((it) => rankOf(it) <= ceiling && next.position_policy[it]);
    return current && position === current.position ? current : { scope, position: position ?? "manual", since: at };
  });
}
