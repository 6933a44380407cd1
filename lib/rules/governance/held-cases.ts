import { evaluatorName } from "@/lib/common/evaluator-name";
import { groupBy } from "@/lib/common/collections";
import { plural } from "@/lib/common/format";
import type { Grounds } from "@/lib/schemas/motion-evidence";
import { keyOf } from "../../schemas/evaluator-key";
import type { TaskState } from "../task-state";
import { stateAfter } from "./briefing";
import { answerOn } from "./gate-load";
import { inScopes, workerName } from "./wording";

/**
 * What approving a motion does to the cases that the gate holds, which it then answers again. The answers come from
 * the gate's own table.
 */
export function fateOfHeldCases(grounds: Grounds, held: number): string {
  const after = stateAfter(grounds);
  const scopes = after.positions.map(({ scope }) => scope);
  const fates = [...groupBy(scopes, (scope) => fateIn(grounds, after, scope))];
  const sentences = fates.map(([fate, where]) => {
    const sentence = fates.length > 1 ? `${inScopes(where).trim()}, ${fate}.` : `on approval, ${fate}.`;
    return sentence.charAt(0).toUpperCase() + sentence.slice(1);
  });
  return [`The gate holds ${plural(held, "case")} now.`, ...sentences].join(" ");
}

function fateIn(grounds: Grounds, after: TaskState, scope: string | null) {
  const blocks = (state: TaskState, key: string) => answerOn(state, scope, [key, "fail"]) === "block";
  const stoppers = after.declaration.evaluators
    .map(keyOf)
    .filter((key) => blocks(after, key) && !blocks(grounds.basis, key));
  const released = answerOn(after, scope) === "allow" && releasedBy(grounds, after, scope);
  const changes = [
    stoppers.length > 0 && `a case failed by ${stoppers.map((key) => evaluatorName(key)).join(" or ")} is blocked`,
    released && `a case ${released} goes ahead with no person, unless something else holds it`,
  ].filter((it) => it !== false);
  return changes.length ? `${changes.join(", and ")}. The rest go on waiting` : "each goes on waiting as before";
}

/** Which held cases lose their cause, in a scope where the gate would let a faultless case through. */
function releasedBy({ facts, basis }: Grounds, after: TaskState, scope: string | null): string | false {
  switch (facts.kind) {
    case "succession":
    case "lift": {
      const { key } = facts.candidate;
      return answerOn(after, scope, [key, "fail"]) === "block"
        ? `passed by ${evaluatorName(key)}`
        : `that ${evaluatorName(key)} passed, or even failed,`;
    }
    case "autonomy":
      return scope === facts.scope && `of ${workerName(facts.worker)}`;
    case "worker":
      return (
        facts.scopes.includes(scope) &&
        basis.workers.some((it) => it.scope === scope && it.worker !== facts.worker) &&
        `of ${workerName(facts.worker)}`
      );
    case "policy":
      return "held for a class in which its judge is then no longer below the bar";
    case "declaration":
    case "fallback":
    case "void":
    case "mend":
      return "whose cause to be held this removes";
    case "demotion":
    case "rubric":
    case "suite":
      return false;
  }
}
