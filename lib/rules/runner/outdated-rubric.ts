import { evaluatorName } from "@/lib/common/evaluator-name";
import type { Method } from "@/lib/schemas/method";

type InForce = readonly { ref: string; version: number }[];

/** Why a draft can never be registered, if its rubric has had a new version since it was written. */
export function outdatedRubric({ key, method }: { key: string; method: Method }, rubrics: InForce): string | null {
  const pinned = method.kind === "judge" ? method.rubric : undefined;
  const inForce = rubrics.find(({ ref }) => ref === pinned?.ref);
  if (!pinned || !inForce || inForce.version === pinned.version) return null;
  return (
    `${evaluatorName(key)} was written for version ${pinned.version} of ${pinned.ref}, and version ${inForce.version} is in force. ` +
    "Make a new version of it."
  );
}
