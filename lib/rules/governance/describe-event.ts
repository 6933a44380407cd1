import { evaluatorName } from "@/lib/common/evaluator-name";
import type { LedgerEvent } from "@/lib/schemas/ledger";
import type { governanceEvents, SuspensionCause } from "@/lib/schemas/ledger/governance-events";
import { evaluatorNames, inPlainWords, positionName } from "../plain-names";
import { rankOf } from "../task-state";
import { inScope, inScopes, workerName } from "./wording";

type GovernanceType = (typeof governanceEvents)[number]["shape"]["type"]["value"];
export type GovernanceEvent = Extract<LedgerEvent, { type: GovernanceType }>;

/** The entries at which power moved. */
export const DECISION_EVENTS = [
  "authority.granted",
  "suspension.lifted",
  "position.changed",
  "worker.approved",
  "grader.suspended",
  "grader.fell_back",
] as const satisfies GovernanceType[];

const SUSPENSION_CAUSES: Record<SuspensionCause, string> = {
  below: "it fell below its bar",
  stale: "its calibration went stale",
  uncalibrated: "too few labels are left to measure it",
};

export function describeGovernanceEvent(event: GovernanceEvent): string {
  switch (event.type) {
    case "motion.proposed":
      return `Motion ${event.motion} proposed: ${inPlainWords(event.summary)}`;
    case "motion.voted":
      return `Voted to ${event.decision} motion ${event.motion}`;
    case "motion.closed": {
      const outcome = event.outcome === "stale" ? "went stale" : `was ${event.outcome}`;
      return `Motion ${event.motion} ${outcome}${event.selfApproved ? " by its own proposer" : ""}`;
    }
    case "authority.granted": {
      const from = event.replaces.length ? ` from ${evaluatorNames(event.replaces)}` : "";
      return `${evaluatorName(event.evaluator)} took${from && " over"} the authority to stop actions${from}`;
    }
    case "suspension.lifted":
      return `The suspension of ${evaluatorName(event.evaluator)} was lifted`;
    case "position.changed": {
      const verb = rankOf(event.to) > rankOf(event.from) ? "Promoted" : "Demoted";
      return `${verb}${event.automatic ? " automatically" : ""} from ${positionName(event.from)} to ${positionName(event.to)}${inScope(event.scope)}`;
    }
    case "worker.approved":
      return `Approved ${workerName(event.worker)}${inScopes(event.scopes)}`;
    case "grader.suspended":
      return `${evaluatorName(event.evaluator)} was suspended: ${SUSPENSION_CAUSES[event.because]}`;
    case "grader.fell_back":
      return `${evaluatorName(event.evaluator)} gave up its authority, and ${event.restored ? `${evaluatorName(event.restored)} returned` : "people decide"}`;
  }
}
