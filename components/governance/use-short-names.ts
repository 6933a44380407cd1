import { shortName } from "@/lib/queries/case-filters";
import { useTask } from "@/lib/queries/task";
import type { Evaluator } from "@/lib/schemas/declaration";
import { keyOf } from "@/lib/schemas/evaluator-key";

/** Rewrites a sentence so that it names each evaluator by its version, where that says which one is meant. */
export function shortNames(declared: Evaluator[]): (text: string) => string {
  const evaluators = declared
    .filter(({ technique }) => technique !== "human")
    .map((it) => ({ ...it, key: keyOf(it), suspended: false }))
    .sort((a, b) => b.key.length - a.key.length);
  return (text) =>
    evaluators.reduce((short, { key }) => short.replaceAll(key, () => shortName({ evaluators }, key)), text);
}

export const useShortNames = (task: string) => shortNames(useTask(task).data?.evaluators ?? []);
