import type { Declaration, Evaluator } from "@/lib/schemas/declaration";
import { selects } from "../schemas/evaluator-key";

/** The people who give a property its gold. */
export const goldEvaluator = (property: string, authority: Evaluator["authority"]): Evaluator => ({
  property,
  target: "output",
  technique: "human",
  evaluation_basis: { kind: "human_gold", ref: `${property}_rubric` },
  epistemic_status: "ground_truth",
  version: "1",
  authority,
});

const BASIS = {
  llm_judge: "rubric",
  classifier: "reference_label",
  deterministic: "invariant",
  human: "rubric",
} as const;

/** An advisory evaluator of which only the key is known, as with a column of an imported file. */
export const advisoryEvaluator = (key: Pick<Evaluator, "property" | "technique" | "version">): Evaluator => ({
  property: key.property,
  target: "output",
  technique: key.technique,
  evaluation_basis: { kind: BASIS[key.technique], ref: `${key.property}_rubric` },
  epistemic_status: key.technique === "deterministic" ? "ground_truth" : "proxy",
  version: key.version,
  authority: "advisory",
});

/** The declaration that an import or the short form starts from: a person approves each action. */
export function starterDeclaration(task: string, property: string, others: Evaluator[] = []): Declaration {
  const window = { kind: "cases", size: 50 } as const;
  const personWatches = (): Declaration["position_policy"]["hotl"] => ({
    default: "blocking",
    overrides: [{ selector: { property, technique: "human", version: "1" }, placement: "async" }],
  });
  return {
    task,
    version: 1,
    description: `Outputs judged for ${property}.`,
    boundary: { input: "input", output: "output" },
    initial_position: "hitl",
    deployment: "active",
    evaluators: [goldEvaluator(property, "blocking"), ...others],
    position_policy: {
      manual: "blocking",
      hitl: "blocking",
      hotl: personWatches(),
      autonomous: personWatches(),
    },
    promotion: { from: "hitl", to: "hotl", report: "promotion_report", window, execution: "operator_approval" },
    demotion: { from: "hotl", to: "hitl", trigger: "operator_decision_or_escape_rate", window },
  };
}

/** Adds evaluators. Overrides are tied to the versions that they select now, so that a newcomer matches none. */
export function withEvaluators(declaration: Declaration, added: Evaluator[], version: number): Declaration {
  const next = structuredClone(declaration);
  for (const placements of Object.values(next.position_policy)) {
    if (typeof placements !== "object") continue;
    for (const { selector } of placements.overrides) {
      selector.version = declaration.evaluators.find((it) => selects(selector, it))?.version;
    }
  }
  return { ...next, version, evaluators: [...next.evaluators, ...added] };
}
