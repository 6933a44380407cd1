import { machineEvaluators, shortName } from "@/components/cases/filters";
import { useTask } from "@/lib/queries/task";

/** Rewrites a sentence so that it names each evaluator by its version, where that says which one is meant. */
export function useShortNames(name: string): (text: string) => string {
  const task = useTask(name).data;
  if (!task) return (text) => text;
  const keys = machineEvaluators(task)
    .map(({ key }) => key)
    .sort((a, b) => b.length - a.length);
  return (text) => keys.reduce((short, key) => short.replaceAll(key, () => shortName(task, key)), text);
}
