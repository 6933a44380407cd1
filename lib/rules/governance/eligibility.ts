import { evaluatorName } from "@/lib/common/evaluator-name";
import { plural } from "@/lib/common/format";
import { canonicalJson } from "@/lib/common/json";
import type { Check, Escape, FactsOf, Grounds } from "@/lib/schemas/motion-evidence";
import type { Policy } from "@/lib/schemas/policy";
import { carriedPositions, isPastHitl } from "../declaration-change";
import { positionName } from "../plain-names";
import { rankOf } from "../task-state";
import { check, precondition, standsAt } from "./checks";
import { demotes, describeEscape } from "./demotion";
import { successionChecks } from "./succession-checks";
import { inScope } from "./wording";
import { promotionChecks, swapChecks } from "./worker-checks";

/** Every requirement of a motion. It reads nothing but what the motion freezes, so an auditor can run it again. */
export function checksOf(grounds: Grounds): Check[] {
  const { facts, basis } = grounds;
  switch (facts.kind) {
    case "succession":
    case "lift":
      return successionChecks({ ...grounds, facts });
    case "autonomy":
      return promotionChecks({ ...grounds, facts });
    case "worker":
      return swapChecks({ ...grounds, facts });
    case "declaration":
      return declarationChecks({ ...grounds, facts });
    case "policy": {
      const next = { ...basis.policy, ...facts.change };
      return [
        ...changes("policy", basis.policy, next),
        ...precondition("quorum", quorumFault(basis.policy, next, facts.governors)),
      ];
    }
    case "rubric":
      return changes("rubric", facts.current, facts.rubric);
    case "suite":
      return changes("suite", facts.inForce, facts.next);
    case "mend":
      return precondition("possible", facts.refusal ?? false);
    case "void":
      return precondition("labels", !facts.labels && "None of these labels counts, so there is nothing to void.");
    case "demotion":
      return [
        ...precondition(
          "one_step_down",
          !(standsAt(basis, facts.scope, facts.from) && rankOf(facts.to) === rankOf(facts.from) - 1) &&
            "A demotion goes one position down from where the task stands.",
        ),
        ...(facts.escape ? [escapeCheck(facts.escape, basis)] : []),
      ];
    case "fallback": {
      const { evaluator, predecessor } = facts;
      const own = basis.predecessors.find((it) => it.evaluator === evaluator)?.predecessor;
      return precondition(
        "predecessor",
        predecessor !== null &&
          predecessor.key !== own &&
          `${evaluatorName(evaluator)} did not take over from ${evaluatorName(predecessor.key)}.`,
      );
    }
  }
}

export const isEligible = (checks: Check[]) => checks.every(({ ok }) => ok);

export const quorumFault = (current: Policy, { quorum }: Policy, governors: number) =>
  quorum > Math.max(current.quorum, governors) &&
  `A quorum of ${quorum} needs as many governors, and there are ${governors}.`;

const changes = (what: string, before: unknown, after: unknown) =>
  precondition("changes_something", canonicalJson(before) === canonicalJson(after) && `This is the ${what} in force.`);

function declarationChecks({ basis, at, facts: { declaration: next } }: Grounds<FactsOf<"declaration">>): Check[] {
  const current = basis.declaration;
  if (basis.status === "pending") {
    return precondition(
      "newest_version",
      next.version !== current.version && `Version ${current.version} has replaced it.`,
    );
  }
  const start = next.initial_position;
  const positions = carriedPositions(basis, next, at);
  const raised = start !== current.initial_position && isPastHitl(start);
  const unearned = positions.find(
    ({ position }) => !next.position_policy[position] || (raised && rankOf(position) < rankOf(start)),
  );
  const moves = positions.flatMap(({ scope, position }) =>
    standsAt(basis, scope, position) ? [] : `It puts the task at ${positionName(position)}${inScope(scope)}.`,
  );
  return [
    ...precondition(
      "newest_version",
      next.version <= current.version &&
        `Version ${current.version} is in force. Send the change again as version ${basis.latestVersion + 1}.`,
    ),
    check(
      "position_earned",
      !unearned,
      ["It starts no scope higher than that scope has earned.", ...moves].join(" "),
      `It would start at ${positionName(start)}, which the task has not earned${inScope(unearned?.scope ?? null)}. Only a promotion leads there.`,
    ),
  ];
}

function escapeCheck(escape: Escape, basis: Grounds["basis"]): Check {
  return { name: "escape_rate", ok: demotes(escape, basis), message: describeEscape(escape, basis.policy) };
}

export const refusalOf = (checks: Check[]) => {
  const unmet = checks.filter(({ ok }) => !ok);
  return `${plural(unmet.length, "check is", "checks are")} not met. ${unmet.map(({ message }) => message).join(" ")}`;
};
