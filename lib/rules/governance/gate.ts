import { evaluatorName } from "@/lib/common/evaluator-name";
import type { Status } from "@/lib/schemas/calibration";
import type { Declaration, Evaluator, Position } from "@/lib/schemas/declaration";
import type { GateDecision, GateReason } from "@/lib/schemas/gate";
import type { Outcome } from "@/lib/schemas/ingest";
import { keyOf } from "../../schemas/evaluator-key";
import { humanEvaluator, isBlockingJudge, isJudge, placementOf } from "../evaluators";
import { evaluatorNames, propertyName } from "../plain-names";
import { lowestPosition, type TaskState } from "../task-state";
import { workerName } from "./wording";

/** All that the gate knows of a case. Evaluators are named by key. */
export type GateFacts = {
  class: string | null;
  scope: string | null;
  worker: string | null;
  /** The verdict that counts. */
  verdicts: Map<string, Outcome>;
  /** Those that have both passed and failed its input and output, with no pass by a person since. */
  contested: string[];
  /** Each judge's status in the case's class. */
  classStatus: Map<string, Status>;
  /** The properties on which people persistently disagree in that class. */
  disagreements: string[];
  /** Settled gold, by property. */
  gold: Map<string, { verdict: "pass" | "fail" | "ambiguous"; at: Date }>;
  /** What people have been asked about it and, unless that hold has ended, by when. */
  hold: { properties: string[]; deadline: Date | null } | null;
};

export type Ruling = {
  decision: GateDecision;
  reasons: GateReason[];
  position: Position;
  /** The properties that people must decide. Empty unless the case waits for them. */
  ask: string[];
};

/** A cause to hold. People's pass of all its properties ends it, unless only a verdict can. */
type Concern = GateReason & { properties: string[]; needsVerdict?: boolean };

/** A case that names no declared scope stands where the least trusted scope does. */
export const positionOf = (state: TaskState, scope: string | null) =>
  state.positions.find((it) => it.scope === scope)?.position ?? lowestPosition(state);

export const isGating = (declaration: Declaration, position: Position, evaluator: Evaluator) =>
  evaluator.authority === "blocking" && placementOf(declaration, position, evaluator) === "blocking";

/** The gate's table, first match. */
export function ruleOn(state: TaskState, facts: GateFacts, now: Date): Ruling {
  const position = positionOf(state, facts.scope);
  const ruling = (decision: GateDecision, reasons: GateReason[], ask: string[] = []): Ruling => ({
    decision,
    reasons: reasons.map(({ code, message, evaluator }) => ({ code, message, ...(evaluator && { evaluator }) })),
    position,
    ask,
  });
  if (state.status === "pending") {
    return ruling("hold", [{ code: "manual", message: "The task's first declaration waits for a motion." }]);
  }
  const gating = state.declaration.evaluators.filter((it) => isGating(state.declaration, position, it));
  const halts = haltsOf(state, position);
  const concerns = halts.length ? [] : [...concernsOf(state, facts, position, gating)];
  const gatingPeople = gating.filter(({ technique }) => technique === "human").map(({ property }) => property);
  const asked = [
    ...new Set([...gatingPeople, ...concerns.flatMap((it) => it.properties), ...(facts.hold?.properties ?? [])]),
  ];

  const failures = [...machineFailures(state, facts, gating), ...peopleFailures(facts, asked)];
  if (failures.length) return ruling("block", failures);

  // A pass that comes after the deadline does not bring an expired hold back.
  const deadline = facts.hold?.deadline ?? null;
  const isPassed = (property: string) => {
    const gold = facts.gold.get(property);
    return gold?.verdict === "pass" && (deadline === null || gold.at < deadline);
  };
  const open = concerns.filter((it) => it.needsVerdict || !it.properties.every(isPassed));
  // Nor does a cause that has gone away since: only people's answer in time outlasts the deadline.
  const isAnswered = !open.length && !halts.length && facts.hold?.properties.every(isPassed);
  if (deadline !== null && deadline <= now && !isAnswered) return ruling("block", [HOLD_EXPIRED]);
  if (halts.length) return ruling("hold", halts);
  if (open.length) return ruling("hold", open, [...new Set(open.flatMap((it) => it.properties))]);
  if (concerns.length)
    return ruling("allow", [{ code: "person_passed", message: "It needed a person, who passed it." }]);
  const message = gating.length
    ? `Passed by ${evaluatorNames(gating.map(keyOf))}.`
    : "No evaluator has to pass it before the action.";
  return ruling("allow", [{ code: "passed", message }]);
}

export const HOLD_EXPIRED: GateReason = {
  code: "hold_expired",
  message: "It was held, and the hold ran out undecided.",
};

function haltsOf({ declaration }: TaskState, position: Position): GateReason[] {
  if (declaration.deployment === "disabled") return [{ code: "disabled", message: "The task is disabled." }];
  return position === "manual" ? [{ code: "manual", message: "The task is manual: people do this work." }] : [];
}

function* machineFailures(
  { suspended }: TaskState,
  { verdicts }: GateFacts,
  gating: Evaluator[],
): Generator<GateReason> {
  for (const evaluator of gating.map(keyOf)) {
    if (verdicts.get(evaluator) === "fail" && !suspended.includes(evaluator)) {
      yield { code: "failed", evaluator, message: `${evaluatorName(evaluator)} failed it.` };
    }
  }
}

/** No one is asked again about an ambiguous case, so holding it would only wait for the hold to run out. */
const peopleFailures = ({ gold }: GateFacts, asked: string[]) =>
  asked.flatMap((property): GateReason[] => {
    const verdict = gold.get(property)?.verdict;
    if (verdict === "ambiguous")
      return [{ code: "ambiguous", message: `People found it ambiguous on ${propertyName(property)}.` }];
    return verdict === "fail"
      ? [{ code: "person_failed", message: `A person failed it on ${propertyName(property)}.` }]
      : [];
  });

/** What a person judges when the whole case is in question: the nearest thing to an approval that is declared. */
function approvalProperties(declaration: Declaration): string[] {
  const { evaluators } = declaration;
  // An outcome comes after the action, so no one can judge it beforehand.
  const people = evaluators.filter(({ technique, target }) => technique === "human" && target !== "outcome");
  const choices = [
    people.filter((it) => isGating(declaration, "hitl", it)),
    people.filter(({ authority }) => authority === "blocking"),
    people,
    evaluators.filter(isJudge),
    evaluators.slice(0, 1),
  ];
  return [...new Set(choices.find((it) => it.length)!.map(({ property }) => property))];
}

const SILENCE = { abstained: "abstained", error: "gave an error", missing: "has given no verdict" };

function* concernsOf(state: TaskState, facts: GateFacts, position: Position, gating: Evaluator[]): Generator<Concern> {
  const { declaration, suspended } = state;
  const whole = approvalProperties(declaration);
  if (position === "hitl")
    yield { code: "hitl", properties: whole, message: "A person approves each case of this task." };

  for (const it of gating) {
    const [evaluator, outcome] = [keyOf(it), facts.verdicts.get(keyOf(it)) ?? ("missing" as const)];
    const exact = it.technique === "deterministic";
    const about = { evaluator, properties: exact && !humanEvaluator(declaration, it.property) ? whole : [it.property] };
    if (it.technique === "human") {
      yield { ...about, code: "person_gates", message: `A person decides ${propertyName(it.property)}.` };
    } else if (outcome !== "pass" && outcome !== "fail") {
      const rule = exact ? " A person's pass cannot stand in for an exact check." : "";
      yield {
        ...about,
        code: "no_verdict",
        needsVerdict: exact,
        message: `${evaluatorName(evaluator)} ${SILENCE[outcome]}.${rule}`,
      };
    } else if (outcome === "pass" && facts.contested.includes(evaluator)) {
      yield {
        ...about,
        code: "due_for_review",
        message: `${evaluatorName(evaluator)} has both passed and failed this input and output.`,
      };
    }
  }

  for (const it of declaration.evaluators.filter(isBlockingJudge)) {
    const about = { evaluator: keyOf(it), properties: [it.property] };
    if (suspended.includes(about.evaluator)) {
      yield { ...about, code: "suspended", message: `${evaluatorName(it)} is suspended.` };
    } else if (facts.classStatus.get(about.evaluator) === "below") {
      yield {
        ...about,
        code: "class_below",
        message: `${evaluatorName(it)} is below its bar in the class “${facts.class}”.`,
      };
    }
  }
  for (const property of state.withPeople) {
    yield {
      code: "with_people",
      properties: [property],
      message: `People decide ${propertyName(property)} until the next handoff.`,
    };
  }
  for (const property of facts.disagreements.filter((it) => humanEvaluator(declaration, it))) {
    yield {
      code: "disagreement",
      properties: [property],
      message: `People persistently disagree on ${propertyName(property)} in its class.`,
    };
  }

  const inOneScope = state.positions.some(({ scope }) => scope === facts.scope);
  const approved = state.workers.find((it) => (!inOneScope || it.scope === facts.scope) && it.worker !== facts.worker);
  if (approved) {
    const message = `It is the work of ${workerName(facts.worker)}, and only ${workerName(approved.worker)} is approved.`;
    yield { code: "unapproved_worker", properties: whole, message };
  }
}
