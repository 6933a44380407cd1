import type { Declaration, Evaluator, Placement, Position } from "@/lib/schemas/declaration";
import { selects } from "@/lib/schemas/evaluator-key";

/** A judge needs calibration whatever status it declares. */
export const isJudge = ({ technique }: Pick<Evaluator, "technique">) =>
  technique === "llm_judge" || technique === "classifier";

/** It reports how things turned out, later, and so is expected to fail at times and to lag. */
export const isOutcome = ({ evaluation_basis }: Evaluator) => evaluation_basis.kind === "downstream_result";

/** A check on which any failure is news. An advisory report of outcomes is not one. */
export const isWatchedCheck = (evaluator: Evaluator) =>
  evaluator.technique === "deterministic" && (evaluator.authority === "blocking" || !isOutcome(evaluator));

export const isBlockingJudge = (evaluator: Evaluator) => isJudge(evaluator) && evaluator.authority === "blocking";

/** Only a judge that decides nothing may have its alerts muted. */
export const isMutable = (evaluator: Pick<Evaluator, "technique" | "authority">) =>
  isJudge(evaluator) && evaluator.authority !== "blocking";

/** Only labels given under such an evaluator can calibrate a judge for a decision. */
export const givesGroundTruth = (evaluator: Evaluator) =>
  evaluator.evaluation_basis.kind === "human_gold" && evaluator.epistemic_status === "ground_truth";

/** The human evaluator under which labels of a property are recorded: the most authoritative, then the latest. */
export function humanEvaluator({ evaluators }: Declaration, property: string): Evaluator | undefined {
  const people = evaluators.filter((it) => it.property === property && it.technique === "human");
  return (
    people.findLast(givesGroundTruth) ??
    people.findLast((it) => it.evaluation_basis.kind === "human_gold") ??
    people.at(-1)
  );
}

/** When an evaluator runs at a position; undefined if the declaration does not support that position. */
export function placementOf(declaration: Declaration, position: Position, evaluator: Evaluator): Placement | undefined {
  const placements = declaration.position_policy[position];
  if (typeof placements !== "object") return placements;
  return placements.overrides.find(({ selector }) => selects(selector, evaluator))?.placement ?? placements.default;
}
