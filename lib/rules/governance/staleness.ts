import { z } from "zod";
import { digestOf } from "@/lib/common/digest";
import { formatList } from "@/lib/common/format";
import type { TaskState } from "@/lib/schemas/task-state";

const fingerprintSchema = z.record(z.string(), z.string());

/** The parts of a task that a motion was proposed against. Its row stores this as `footing`, so the keys must stay. */
export type Fingerprint = z.infer<typeof fingerprintSchema>;

export function fingerprintOf(state: TaskState, kind: string): Fingerprint {
  return {
    declaration: `${state.status} ${state.declaration.version}`,
    policy: String(state.policyVersion),
    position: digestOf(state.positions),
    "approved worker": digestOf(state.workers),
    ...(kind === "rubric" && { rubric: digestOf(state.rubrics) }),
  };
}

/** Why a stored motion may no longer change anything, or null if it still may. `by` is the motion that led to `state`. */
export function whyStale(
  { footing, kind }: { footing: unknown; kind: string },
  state: TaskState,
  by?: number,
): string | null {
  const proposed = fingerprintSchema.parse(footing);
  const changed = Object.entries(fingerprintOf(state, kind)).flatMap(([part, now]) =>
    proposed[part] === now ? [] : part,
  );
  if (!changed.length) return null;
  return by === undefined
    ? `The task's ${formatList(changed)} changed after it was proposed.`
    : `Motion ${by} took effect first, and changed the task's ${formatList(changed)}.`;
}
