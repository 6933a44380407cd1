import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatList } from "@/lib/common/format";
import type { Declaration } from "@/lib/schemas/declaration";
import type { LedgerEvent } from "@/lib/schemas/ledger";
import type { FactsOf, Grounds } from "@/lib/schemas/motion-evidence";
import type { TaskState } from "@/lib/schemas/task-state";
import { carriedPositions, isPastHitl } from "../declaration-change";
import { evaluatorNames, inPlainWords, positionName } from "../plain-names";
import { changedFields, fieldOf, showSetting } from "../policy-fields";
import { standingOf } from "./checks";
import { handOver } from "./hand-over";
import { inScope, workerName } from "./wording";

function nextVersion(basis: TaskState, changes: Partial<Declaration>) {
  return {
    declaration: { ...basis.declaration, ...changes, version: basis.latestVersion + 1 },
    positions: basis.positions.map(({ scope, position }) => ({ scope, position })),
  };
}

const handedOver = (basis: TaskState, to: string | null, from: string[]) =>
  nextVersion(basis, handOver(basis.declaration, to, from));

/** The predecessor that returns in a fallback: only one that still meets its bar. */
export function restoredBy(grounds: Grounds<FactsOf<"fallback">>): string | null {
  const { predecessor } = grounds.facts;
  return predecessor && standingOf(grounds, predecessor).status === "meets" ? predecessor.key : null;
}

/** True for a promotion that the declaration lets land with no vote, on bars that governors have approved. */
export const landsByItself = ({ facts, basis }: Grounds) =>
  facts.kind === "autonomy" && basis.declaration.promotion.execution === "automatic" && !facts.loosened?.length;

export const needsVotes = (grounds: Grounds) =>
  !landsByItself(grounds) && grounds.facts.kind !== "demotion" && grounds.facts.kind !== "fallback";

/** The ledger entry that carries out an approved motion. Kinds that write rows too make their own. */
export function effectOf(grounds: Grounds, motion: number): LedgerEvent | null {
  const { facts, basis, at } = grounds;
  const { version } = basis.declaration;
  switch (facts.kind) {
    case "succession": {
      const [evaluator, replaces] = [facts.candidate.key, facts.incumbents.map(({ key }) => key)];
      return { type: "authority.granted", motion, evaluator, replaces, ...handedOver(basis, evaluator, replaces) };
    }
    case "lift":
      return { type: "suspension.lifted", motion, evaluator: facts.candidate.key };
    case "autonomy": {
      const { scope, from, to, worker } = facts;
      return { type: "position.changed", motion, scope, from, to, version, automatic: landsByItself(grounds), worker };
    }
    case "worker":
      return { type: "worker.approved", motion, worker: facts.worker, scopes: facts.scopes };
    case "declaration": {
      const { declaration } = facts;
      const adoptedWithoutEvidence = basis.status === "pending" && isPastHitl(declaration.initial_position);
      const positions = carriedPositions(basis, declaration, at);
      return { type: "task.declared", motion, declaration, positions, adoptedWithoutEvidence };
    }
    case "policy":
      return { type: "policy.changed", version: basis.policyVersion + 1, policy: { ...basis.policy, ...facts.change } };
    case "demotion":
      return demotion({ ...grounds, facts }, motion);
    case "fallback": {
      const [{ evaluator }, restored] = [facts, restoredBy({ ...grounds, facts })];
      return { type: "grader.fell_back", motion, evaluator, restored, ...handedOver(basis, restored, [evaluator]) };
    }
    case "rubric":
    case "suite":
    case "void":
    case "mend":
      return null;
  }
}

/** PAA knows only the declared edge, so a demotion along any other first declares it. */
function demotion(
  { basis, facts: { scope, from, to, escape } }: Grounds<FactsOf<"demotion">>,
  motion: number,
): LedgerEvent {
  const { demotion: edge, position_policy: placements, version } = basis.declaration;
  const event = { type: "position.changed", motion, scope, from, to, version, automatic: escape !== null } as const;
  if (edge.from === from && edge.to === to) return event;
  const next = nextVersion(basis, {
    demotion: { ...edge, from, to },
    position_policy: { ...placements, [to]: placements[to] ?? "blocking" },
  });
  return { ...event, ...next, version: next.declaration.version };
}

/** What changes, in a sentence. */
export function summaryOf(grounds: Grounds): string {
  const { facts, basis } = grounds;
  switch (facts.kind) {
    case "succession": {
      const from = facts.incumbents.length
        ? `, in place of ${evaluatorNames(facts.incumbents.map(({ key }) => key))}`
        : "";
      return `Give ${evaluatorName(facts.candidate.key)} the authority to stop actions${from}`;
    }
    case "lift":
      return `Lift the suspension of ${evaluatorName(facts.candidate.key)}`;
    case "autonomy":
      return `Promote from ${positionName(facts.from)} to ${positionName(facts.to)}${inScope(facts.scope)}, with ${workerName(facts.worker)}`;
    case "worker":
      return `Approve ${workerName(facts.worker)}${facts.scopes.length === 1 ? inScope(facts.scopes[0]!) : ""}`;
    case "declaration":
      return `Adopt version ${facts.declaration.version} of the declaration`;
    case "policy": {
      const next = { ...basis.policy, ...facts.change };
      const parts = changedFields(basis.policy, facts.change).map(
        (field) => `“${fieldOf(field).label}” to ${showSetting(next, field)}`,
      );
      return parts.length ? `Set ${formatList(parts)}` : "Change the policy";
    }
    case "rubric":
      return `${facts.current ? "Change" : "Adopt"} the rubric ${facts.rubric.ref}`;
    case "suite":
      return `${facts.next ? "Change" : "Retire"} the suite “${facts.inForce.name}”`;
    case "mend":
      return inPlainWords(facts.summary);
    case "void":
      return `Void the labels of ${facts.source}`;
    case "demotion":
      return `${facts.escape ? "Automatically demote" : "Demote"} from ${positionName(facts.from)} to ${positionName(facts.to)}${inScope(facts.scope)}`;
    case "fallback":
      return `Fall back from ${evaluatorName(facts.evaluator)} to ${evaluatorName(restoredBy({ ...grounds, facts }) ?? "people")}`;
  }
}
