import { useRunnables } from "@/lib/queries/evaluation";
import { nextVersion } from "@/lib/rules/runner/next-version";
import type { RunnableView } from "@/lib/schemas/runnable";
import type { TaskDetail } from "@/lib/schemas/task";

/** The first version after this one that no draft or evaluator of its property has. */
export function useNextVersion(task: TaskDetail, from?: RunnableView) {
  const drafts = useRunnables(task.task).data?.runnables ?? [];
  if (!from) return undefined;
  const taken = [...drafts.map((it) => it.identity), ...task.evaluators]
    .filter(({ property }) => property === from.identity.property)
    .map(({ version }) => version);
  return nextVersion(from.identity.version, taken);
}
