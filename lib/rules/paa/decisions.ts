import type { Declaration, Position } from "@/lib/schemas/declaration";
import type { LedgerRecord } from "@/lib/schemas/ledger";
import type { asFile } from "./records";

type Reference = ReturnType<typeof asFile>["reference"];

/** A promotion or a demotion, from the evidence that its motion froze. */
export type Move = {
  motion: number;
  kind: "promotion" | "demotion";
  /** The version whose edge it follows. */
  declaration: Declaration;
  policyVersion: number;
  scope: string | null;
  from: Position;
  to: Position;
  eligible: boolean;
  at: string;
  observed: { from: string | null; to: string | null };
  evidenceSha256: string;
  /** How many labels it cited. */
  cited: number;
};

/** An artifact lists at most this many records, and says how many there were. */
export const MOST_INCLUDED = 1_000;

const subjectOf = ({ declaration, scope }: Move) => ({
  task: declaration.task,
  declaration_version: declaration.version,
  scope,
});

export function decisionArtifact(move: Move, included: Reference[]) {
  const { motion, kind, declaration, from, to, at, observed } = move;
  const edge = declaration[kind];
  return {
    artifact_schema: "paa-decision-artifact/0.1.0-draft",
    artifact_id: `${declaration.task}-${kind}-${motion}`,
    ...subjectOf(move),
    decision: { kind, from_position: from, to_position: to, outcome: move.eligible ? "eligible" : "ineligible" },
    policy: { id: "report" in edge ? edge.report : edge.trigger, version: String(move.policyVersion) },
    window: { ...edge.window, observed_from: observed.from ?? at, observed_to: observed.to ?? at },
    population: { limit: MOST_INCLUDED, total_qualifying: move.cited, snapshot_at: at },
    included_evidence: included,
    excluded_evidence: [],
    generated_at: at,
    source_references: [`touchstone:motions/${motion}`, `sha256:${move.evidenceSha256}`],
  };
}

/** PAA has no votes, and knows one way for a motion to fail: one that was withdrawn or went stale reads as rejected. */
export function autonomyEvents(move: Move, entries: LedgerRecord[], artifact: Reference) {
  return entries.flatMap(({ seq, at, actor, event }) => {
    const row = (name: string, reason: string) => ({
      event_schema: "paa-autonomy-event/0.1.0-draft",
      id: `ledger-${seq}`,
      motion_id: `motion-${move.motion}`,
      ...subjectOf(move),
      event: name,
      from_position: move.from,
      to_position: move.to,
      ...artifact,
      actor: `${actor.kind}:${actor.name}`,
      reason,
      created_at: at,
    });
    if (event.type === "motion.proposed") return row("motion_proposed", event.reason);
    if (event.type === "position.changed") return row("position_changed", `Motion ${move.motion} took effect.`);
    if (event.type !== "motion.closed") return [];
    const reason = event.reason ? `${event.outcome}: ${event.reason}` : event.outcome;
    return row(event.outcome === "approved" ? "motion_approved" : "motion_rejected", reason);
  });
}
