import { sha256 } from "@/lib/common/digest";
import { placementSchema, type Evaluator } from "@/lib/schemas/declaration";
import { placementOf } from "../evaluators";
import type { TaskState } from "../task-state";

/** When a declared evaluator runs on new cases: as the most urgent of its placements, over the task's scopes, says. */
export function scheduleOf({ declaration, positions }: TaskState, evaluator: Evaluator) {
  const placements = positions.map(({ position }) => placementOf(declaration, position, evaluator));
  const placement = placementSchema.options.find((it) => placements.includes(it)) ?? "offline";
  return { placement, gates: placement === "blocking" && evaluator.authority === "blocking" };
}

/** By a hash of the case's id, so that a restart picks the same cases and judges on equal shares can be compared. */
export const inShare = (caseId: string, share: number) =>
  share === 1 || parseInt(sha256(`share ${caseId}`).slice(0, 8), 16) / 2 ** 32 < share;
