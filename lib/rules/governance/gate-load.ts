import type { GateDecision } from "@/lib/schemas/gate";
import { outcomeSchema, type Outcome } from "@/lib/schemas/ingest";
import type { JudgeFacts } from "@/lib/schemas/motion-evidence";
import { sum } from "@/lib/stats";
import { keyOf } from "../../schemas/evaluator-key";
import type { TaskState } from "../task-state";
import { ruleOn } from "./gate";

/** The share of cases that gets each answer. */
export type Load = Record<GateDecision, number>;

type Judged = Pick<JudgeFacts, "key" | "traffic">;

/** The gate's first answer on the approved worker's case, when every evaluator passes it but the one named. */
export function answerOn(state: TaskState, scope: string | null, exception?: [key: string, outcome: Outcome]) {
  const keys = state.declaration.evaluators.map(keyOf);
  const verdicts = new Map<string, Outcome>(keys.map((key) => [key, "pass"]));
  if (exception) verdicts.set(...exception);
  const facts = {
    scope,
    verdicts,
    class: null,
    worker: state.workers.find((it) => it.scope === scope)?.worker ?? null,
    nextActions: new Map(keys.map((key) => [key, "stop" as const])),
    classStatus: new Map(),
    disagreements: [],
    contested: [],
    gold: new Map(),
    hold: null,
  };
  return ruleOn(state, facts, new Date(0)).decision;
}

/**
 * What the gate would answer in a scope, if these judges went on judging as they have and every other evaluator
 * passed. It asks the gate's own table, and takes several judges to judge independently.
 */
export function gateLoad(state: TaskState, scope: string | null, graders: Judged[]): Load {
  let allow = Number(answerOn(state, scope) === "allow");
  let unblocked = 1;
  for (const { key, traffic } of graders) {
    const count = (wanted?: GateDecision) =>
      sum(outcomeSchema.options, (it) => (!wanted || answerOn(state, scope, [key, it]) === wanted ? traffic[it] : 0));
    if (!count()) continue;
    allow *= count("allow") / count();
    unblocked *= 1 - count("block") / count();
  }
  return { allow, hold: Math.max(0, unblocked - allow), block: 1 - unblocked };
}
