import { positionSchema, type Declaration, type Position } from "@/lib/schemas/declaration";
import type { LedgerEvent, LedgerRecord } from "@/lib/schemas/ledger";
import type { TaskState } from "@/lib/schemas/task-state";
import { keyOf } from "../schemas/evaluator-key";
import { isBlockingJudge } from "./evaluators";
import { applyMending } from "./mending";

export type { TaskState };

type EventOf<Type> = Extract<LedgerEvent, { type: Type }>;

type Declaring = EventOf<"task.declared" | "task.offered">;

/** The policy comes from the entry, so that a later change of the defaults alters no task. */
function firstState({ policy }: Declaring) {
  if (!policy) throw new Error("A task's first entry must record its policy.");
  return {
    moved: [],
    adoptedWithoutEvidence: false,
    policy,
    policyVersion: 1,
    rubrics: [],
    suspended: [],
    withPeople: [],
    predecessors: [],
    workers: [],
    archived: false,
    mergedClasses: [],
    lastHandoffAt: null,
    lastSwapAt: null,
  };
}

/** A task that no declaration has taken effect for: nothing runs without a person. */
const pendingTask = (event: Declaring, at: string, before: TaskState | null): TaskState => ({
  ...(before ?? firstState(event)),
  status: "pending",
  declaration: event.declaration,
  latestVersion: event.declaration.version,
  positions: (event.declaration.scopes ?? [null]).map((scope) => ({ scope, position: "manual", since: at })),
});

/** A task's state after one more entry, under today's rules. It is the same object if the entry changes nothing. */
export function applyEntry(state: TaskState | null, { event, at }: Pick<LedgerRecord, "event" | "at">): TaskState {
  if (event.type === "task.declared") return declared(state ?? pendingTask(event, at, null), event);
  if (event.type === "task.offered") {
    if (state?.status !== "active") return pendingTask(event, at, state);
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
    case "authority.granted": {
      const { evaluator, replaces, declaration } = event;
      const trusted = replaces.find((key) => !state.suspended.includes(key)) ?? replaces[0];
      const predecessors = state.predecessors.filter((it) => it.evaluator !== evaluator);
      if (trusted) predecessors.push({ evaluator, predecessor: trusted });
      return { ...trusting(under(state, declaration), evaluator), predecessors, lastHandoffAt: at };
    }
    case "suspension.lifted":
      return { ...trusting(state, event.evaluator), lastHandoffAt: at };
    case "grader.suspended":
      return { ...state, suspended: [...new Set([...state.suspended, event.evaluator])] };
    case "grader.fell_back":
      return fellBack(state, event);
    case "position.changed":
      return moved(state, event, at);
    case "worker.approved":
      return { ...approving(state, event.scopes, event.worker), lastSwapAt: at };
    default:
      return applyMending(state, event);
  }
}

const blockingJudges = ({ status, declaration }: TaskState) =>
  status === "active" ? declaration.evaluators.filter(isBlockingJudge) : [];

/**
 * The state under another declaration. A declaration alone earns no trust: a judge that it makes blocking is
 * suspended, and a property that it leaves with no blocking judge goes to people.
 */
function under(state: TaskState, declaration: Declaration): TaskState {
  const before = blockingJudges(state);
  const after = declaration.evaluators.filter(isBlockingJudge);
  const trusted = before.map(keyOf).filter((key) => !state.suspended.includes(key));
  const unguarded = before.map((it) => it.property).filter((it) => !after.some(({ property }) => property === it));
  return {
    ...state,
    status: "active",
    declaration,
    latestVersion: Math.max(state.latestVersion, declaration.version),
    suspended: after.map(keyOf).filter((key) => !trusted.includes(key)),
    withPeople: [...new Set([...state.withPeople, ...unguarded])].filter((it) =>
      declaration.evaluators.some(({ property }) => property === it),
    ),
  };
}

function declared(state: TaskState, { declaration, positions, adoptedWithoutEvidence }: EventOf<"task.declared">) {
  const changed = state.positions.filter((was) =>
    positions.some((it) => it.scope === was.scope && it.position !== was.position),
  );
  return {
    ...under(state, declaration),
    positions,
    moved: state.status === "active" ? [...new Set([...state.moved, ...changed.map((it) => it.scope)])] : [],
    adoptedWithoutEvidence: state.adoptedWithoutEvidence || Boolean(adoptedWithoutEvidence),
    workers: state.workers.filter(({ scope }) => positions.some((it) => it.scope === scope)),
  };
}

const propertyOf = ({ declaration }: TaskState, key: string) =>
  declaration.evaluators.find((it) => keyOf(it) === key)!.property;

const trusting = (state: TaskState, key: string): TaskState => ({
  ...state,
  suspended: state.suspended.filter((it) => it !== key),
  withPeople: state.withPeople.filter((it) => it !== propertyOf(state, key)),
});

function fellBack(state: TaskState, { evaluator, restored, declaration }: EventOf<"grader.fell_back">): TaskState {
  // A judge that was given up comes back by a succession, never as someone's predecessor.
  const predecessors = state.predecessors.filter(({ predecessor }) => predecessor !== evaluator);
  const next = { ...under(state, declaration), predecessors };
  if (restored) return trusting(next, restored);
  return { ...next, withPeople: [...new Set([...next.withPeople, propertyOf(next, evaluator)])] };
}

const approving = (state: TaskState, scopes: (string | null)[], worker: string | null): TaskState => ({
  ...state,
  workers: [...state.workers.filter((it) => !scopes.includes(it.scope)), ...scopes.map((scope) => ({ scope, worker }))],
});

function moved(state: TaskState, { scope, to, worker, declaration }: EventOf<"position.changed">, at: string) {
  const next: TaskState = {
    ...(declaration ? under(state, declaration) : state),
    positions: state.positions.map((it) => (it.scope === scope ? { scope, position: to, since: at } : it)),
    moved: [...new Set([...state.moved, scope])],
  };
  if (worker === undefined) return next;
  const swaps = state.workers.some((it) => it.scope === scope && it.worker !== worker);
  return { ...approving(next, [scope], worker), lastSwapAt: swaps ? at : state.lastSwapAt };
}

/** 0 for manual, up to 3 for autonomous. */
export const rankOf = (position: Position) => positionSchema.options.indexOf(position);

export const lowestPosition = ({ positions }: Pick<TaskState, "positions">): Position =>
  positionSchema.options.find((option) => positions.some(({ position }) => position === option)) ?? "manual";
