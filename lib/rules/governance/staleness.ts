import { digestOf } from "@/lib/common/digest";
import { formatList } from "@/lib/common/format";
import type { TaskState } from "@/lib/schemas/task-state";

/** The parts of a task that a motion was judged against, each by its name in a message. */
export type Footing = Record<string, string>;

export function footingOf(state: TaskState, kind: string): Footing {
  return {
    declaration: `${state.status} ${state.declaration.version}`,
    policy: String(state.policyVersion),
    position: digestOf(state.positions),
    "approved worker": digestOf(state.workers),
    ...(kind === "rubric" && { rubric: digestOf(state.rubrics) }),
  };
}

/** Why a motion that rested on `footing` may no longer change anything, or null if it still may. */
export function whyStale(footing: Footing, kind: string, state: TaskState): string | null {
  const changed = Object.entries(footingOf(state, kind)).flatMap(([part, now]) => (footing[part] === now ? [] : part));
  return changed.length ? `The task's ${formatList(changed)} changed after it was proposed.` : null;
}
