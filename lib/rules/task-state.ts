import { positionSchema, type Declaration, type Position } from "@/lib/schemas/declaration";
import type { LedgerRecord } from "@/lib/schemas/ledger";
import { DEFAULT_POLICY, type Policy } from "@/lib/schemas/policy";

/** All that is governed about a task. It is the fold of the task's ledger entries, and nothing else writes it. */
export type TaskState = {
  /** Pending until a first declaration takes effect. */
  status: "active" | "pending";
  declaration: Declaration;
  /** The highest version that took effect or was offered. */
  latestVersion: number;
  positions: { scope: string | null; position: Position; since: string }[];
  policy: Policy;
  policyVersion: number;
  rubrics: { ref: string; version: number }[];
  /** The keys of suspended graders. */
  suspended: string[];
};

/** A task that no declaration has taken effect for: nothing runs without a person. */
const pendingTask = (declaration: Declaration, at: string, before: TaskState | null): TaskState => ({
  policy: DEFAULT_POLICY,
  policyVersion: 1,
  rubrics: [],
  suspended: [],
  ...before,
  status: "pending",
  declaration,
  latestVersion: declaration.version,
  positions: (declaration.scopes ?? [null]).map((scope) => ({ scope, position: "manual", since: at })),
});

export function applyEntry(state: TaskState | null, { event, at }: Pick<LedgerRecord, "event" | "at">): TaskState {
  if (event.type === "task.declared") {
    const { declaration, positions } = event;
    const before = state ?? pendingTask(declaration, at, null);
    const latestVersion = Math.max(before.latestVersion, declaration.version);
    return { ...before, status: "active", declaration, latestVersion, positions };
  }
  if (event.type === "task.offered") {
    if (state?.status !== "active") return pendingTask(event.declaration, at, state);
    return { ...state, latestVersion: event.declaration.version };
  }
  if (!state) throw new Error(`A ${event.type} entry comes before its task was declared.`);
  switch (event.type) {
    case "policy.changed":
      return { ...state, policy: event.policy, policyVersion: event.version };
    case "rubric.saved": {
      const others = state.rubrics.filter(({ ref }) => ref !== event.ref);
      return { ...state, rubrics: [...others, { ref: event.ref, version: event.version }] };
    }
    default:
      return state;
  }
}

export const lowestPosition = ({ positions }: TaskState): Position =>
  positionSchema.options.find((option) => positions.some(({ position }) => position === option)) ?? "manual";
