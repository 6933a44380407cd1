import type { Declaration } from "@/lib/schemas/declaration";
import { keyOf, selects } from "./evaluator-key";

type Fault = { code: string; path: (string | number)[]; message: string };

/** What is wrong with a declaration whose shape is right. The codes are PAA's, but for the two on duplicates. */
export function declarationFaults(declaration: Declaration): Fault[] {
  return [...duplicateFaults(declaration), ...positionFaults(declaration), ...overrideFaults(declaration)];
}

function* duplicateFaults({ evaluators, scopes = [] }: Declaration): Generator<Fault> {
  const keys = evaluators.map(keyOf);
  for (const [index, key] of keys.entries()) {
    if (keys.indexOf(key) === index) continue;
    const message = `Two evaluators are ${key}. Give each its own version.`;
    yield { code: "evaluator.duplicate", path: ["evaluators", index], message };
  }
  for (const [index, scope] of scopes.entries()) {
    if (scopes.indexOf(scope) === index) continue;
    yield { code: "scope.duplicate", path: ["scopes", index], message: `The scope ${scope} is listed twice.` };
  }
}

function* positionFaults(declaration: Declaration): Generator<Fault> {
  const { position_policy: policy, initial_position: initial } = declaration;
  const missing = (position: string) => `position_policy says nothing of ${position}.`;
  if (!policy[initial]) {
    yield { code: "initial_position.not_in_policy", path: ["initial_position"], message: missing(initial) };
  }
  for (const name of ["promotion", "demotion"] as const) {
    const edge = declaration[name];
    for (const end of ["from", "to"] as const) {
      if (policy[edge[end]]) continue;
      yield { code: "transition.position_not_in_policy", path: [name, end], message: missing(edge[end]) };
    }
    if (edge.from === edge.to) {
      yield { code: "transition.same_position", path: [name], message: `It goes from ${edge.from} to ${edge.to}.` };
    }
  }
}

function* overrideFaults({ position_policy: policy, evaluators }: Declaration): Generator<Fault> {
  for (const [position, placements] of Object.entries(policy)) {
    if (typeof placements !== "object") continue;
    const overridden = new Set<string>();
    for (const [index, { selector, placement }] of placements.overrides.entries()) {
      const fault = (code: string, field: string, message: string): Fault => ({
        code: `placement.override_${code}`,
        path: ["position_policy", position, "overrides", index, field],
        message,
      });
      const [key, ...others] = evaluators.filter((it) => selects(selector, it)).map(keyOf);
      if (!key) yield fault("matches_no_evaluator", "selector", "No declared evaluator matches this selector.");
      else if (others.length) yield fault("ambiguous", "selector", "Several evaluators match. Name a version.");
      else if (overridden.has(key)) yield fault("duplicate", "selector", `An earlier override already places ${key}.`);
      else overridden.add(key);
      if (placement === placements.default)
        yield fault("redundant", "placement", `${placement} is already the default.`);
    }
  }
}
