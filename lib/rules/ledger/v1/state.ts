import { digestOf } from "@/lib/common/digest";
import { isBlockingJudge, keyOf } from "./declarations";
import { FIRST_POLICY, type Declaration, type Event, type State } from "./shapes";

const union = <T>(one: T[], other: T[]) => [...new Set([...one, ...other])];

export function applyEntry(state: State | null, { event, at }: { event: Event; at: string }): State {
  if (event.type === "task.offered" && state?.status !== "active") return pending(event.declaration, at, state);
  if (event.type === "task.declared") state ??= pending(event.declaration, at, null);
  if (!state) throw new Error(event.type);
  switch (event.type) {
    case "task.offered":
      return { ...state, latestVersion: event.declaration.version };
    case "task.declared": {
      const { positions } = event;
      const changed = state.positions
        .filter((was) => positions.some((it) => it.scope === was.scope && it.position !== was.position))
        .map((it) => it.scope);
      return {
        ...under(state, event.declaration),
        positions,
        moved: state.status === "active" ? union(state.moved, changed) : [],
        adoptedWithoutEvidence: state.adoptedWithoutEvidence || Boolean(event.adoptedWithoutEvidence),
        workers: state.workers.filter(({ scope }) => positions.some((it) => it.scope === scope)),
      };
    }
    case "policy.changed":
      return { ...state, policy: event.policy, policyVersion: event.version };
    case "rubric.saved": {
      const { ref, version } = event;
      return { ...state, rubrics: [...state.rubrics.filter((it) => it.ref !== ref), { ref, version }] };
    }
    case "authority.granted": {
      const { evaluator, replaces } = event;
      const predecessor = replaces.find((key) => !state.suspended.includes(key)) ?? replaces[0];
      const predecessors = state.predecessors.filter((it) => it.evaluator !== evaluator);
      if (predecessor) predecessors.push({ evaluator, predecessor });
      return { ...trusting(under(state, event.declaration), evaluator), predecessors, lastHandoffAt: at };
    }
    case "suspension.lifted":
      return { ...trusting(state, event.evaluator), lastHandoffAt: at };
    case "grader.suspended":
      return { ...state, suspended: union(state.suspended, [event.evaluator]) };
    case "grader.fell_back": {
      const predecessors = state.predecessors.filter((it) => it.predecessor !== event.evaluator);
      const next = { ...under(state, event.declaration), predecessors };
      if (event.restored) return trusting(next, event.restored);
      return { ...next, withPeople: union(next.withPeople, [propertyOf(next, event.evaluator)]) };
    }
    case "position.changed": {
      const { scope, to, worker, declaration } = event;
      const next = {
        ...(declaration ? under(state, declaration) : state),
        positions: state.positions.map((it) => (it.scope === scope ? { scope, position: to, since: at } : it)),
        moved: union(state.moved, [scope]),
      };
      if (worker === undefined) return next;
      return { ...approving(next, [scope], worker), lastSwapAt: swaps(state, scope, worker) ? at : state.lastSwapAt };
    }
    case "worker.approved":
      return { ...approving(state, event.scopes, event.worker), lastSwapAt: at };
    default:
      return state;
  }
}

const pending = (declaration: Declaration, at: string, before: State | null): State => ({
  ...{ policy: FIRST_POLICY, policyVersion: 1, adoptedWithoutEvidence: false, lastHandoffAt: null, lastSwapAt: null },
  ...{ moved: [], rubrics: [], suspended: [], withPeople: [], predecessors: [], workers: [] },
  ...before,
  status: "pending",
  declaration,
  latestVersion: declaration.version,
  positions: (declaration.scopes ?? [null]).map((scope) => ({ scope, position: "manual", since: at })),
});

function under(state: State, declaration: Declaration): State {
  const before = state.status === "active" ? state.declaration.evaluators.filter(isBlockingJudge) : [];
  const after = declaration.evaluators.filter(isBlockingJudge);
  const trusted = before.map(keyOf).filter((key) => !state.suspended.includes(key));
  const unguarded = before.map((it) => it.property).filter((it) => !after.some(({ property }) => property === it));
  const isDeclared = (property: string) => declaration.evaluators.some((it) => it.property === property);
  return {
    ...state,
    status: "active",
    declaration,
    latestVersion: Math.max(state.latestVersion, declaration.version),
    suspended: after.map(keyOf).filter((key) => !trusted.includes(key)),
    withPeople: union(state.withPeople, unguarded).filter(isDeclared),
  };
}

const propertyOf = (state: State, key: string) =>
  state.declaration.evaluators.find((it) => keyOf(it) === key)!.property;

const trusting = (state: State, key: string): State => ({
  ...state,
  suspended: state.suspended.filter((it) => it !== key),
  withPeople: state.withPeople.filter((it) => it !== propertyOf(state, key)),
});

const approving = (state: State, scopes: (string | null)[], worker: string | null): State => ({
  ...state,
  workers: [...state.workers.filter((it) => !scopes.includes(it.scope)), ...scopes.map((scope) => ({ scope, worker }))],
});

export const swaps = (state: State, scope: string | null, worker: string | null) =>
  state.workers.some((it) => it.scope === scope && it.worker !== worker);

export const fingerprintOf = (state: State, kind: string): Record<string, string> => ({
  declaration: `${state.status} ${state.declaration.version}`,
  policy: String(state.policyVersion),
  position: digestOf(state.positions),
  "approved worker": digestOf(state.workers),
  ...(kind === "rubric" && { rubric: digestOf(state.rubrics) }),
});
