import { digestOf } from "@/lib/common/digest";
import { meets } from "./checks";
import { carriedPositions, declarationNeedsMotion, handOver, isGoverned, isPastHitl, isSame } from "./declarations";
import type { Declaration, Event, Evidence, State } from "./shapes";

export function needsMotion({ event, at }: { event: Event; at: string }, state: State | null) {
  switch (event.type) {
    case "task.declared":
      return (
        declarationNeedsMotion(state, event.declaration) ||
        !isSame(event.positions, carriedPositions(state, event.declaration, at))
      );
    case "policy.changed":
      return isGoverned(state!);
    case "rubric.saved":
      return isGoverned(state!) && state!.declaration.evaluators.some((it) => it.evaluation_basis.ref === event.ref);
    default:
      return "motion" in event;
  }
}

export const needsVotes = ({ facts, basis }: Evidence) =>
  facts.kind === "autonomy"
    ? basis.declaration.promotion.execution !== "automatic" || Boolean(facts.loosened?.length)
    : facts.kind !== "demotion" && facts.kind !== "fallback";

export function carriesOut(event: Event, motion: number, evidence: Evidence) {
  const effect = effectOf(evidence, motion);
  // The entry of a rubric or a voiding holds more than the motion fixed.
  return isSame(event, ["rubric", "void"].includes(evidence.facts.kind) ? { ...event, ...effect } : effect);
}

/** The effect, less the time and the version numbers, which may move between a proposal and its approval. */
export const changeOf = (evidence: Evidence) =>
  effectOf({ ...evidence, at: "", basis: { ...evidence.basis, latestVersion: 0 } }, 0);

function effectOf(evidence: Evidence, motion: number): object {
  const { facts, basis, at } = evidence;
  const { version, demotion, position_policy: placements } = basis.declaration;
  const nextVersion = (changes: Partial<Declaration>) => ({
    declaration: { ...basis.declaration, ...changes, version: basis.latestVersion + 1 },
    positions: basis.positions.map(({ scope, position }) => ({ scope, position })),
  });
  switch (facts.kind) {
    case "succession": {
      const [evaluator, replaces] = [facts.candidate.key, facts.incumbents.map(({ key }) => key)];
      const next = nextVersion(handOver(basis.declaration, evaluator, replaces));
      return { type: "authority.granted", motion, evaluator, replaces, ...next };
    }
    case "lift":
      return { type: "suspension.lifted", motion, evaluator: facts.candidate.key };
    case "autonomy": {
      const { scope, from, to, worker } = facts;
      return { type: "position.changed", motion, scope, from, to, version, automatic: !needsVotes(evidence), worker };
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
    case "rubric":
      return { type: "rubric.saved", sha256: digestOf(facts.rubric) };
    case "void":
      return { type: "labels.voided", target: facts.target };
    case "demotion": {
      const { scope, from, to, escape } = facts;
      const event = { type: "position.changed", motion, scope, from, to, version, automatic: escape !== null };
      if (demotion.from === from && demotion.to === to) return event;
      const next = nextVersion({
        demotion: { ...demotion, from, to },
        position_policy: { ...placements, [to]: placements[to] ?? "blocking" },
      });
      return { ...event, ...next, version: next.declaration.version };
    }
    case "fallback": {
      const { evaluator, predecessor } = facts;
      const restored = predecessor && meets(evidence, predecessor) ? predecessor.key : null;
      const next = nextVersion(handOver(basis.declaration, restored, [evaluator]));
      return { type: "grader.fell_back", motion, evaluator, restored, ...next };
    }
  }
}
