import { formatList } from "@/lib/common/format";
import type { LedgerEvent } from "@/lib/schemas/ledger";
import type { governanceEvents, SuspensionCause } from "@/lib/schemas/ledger/governance-events";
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
  uncalibrated: "too little gold is left to calibrate it",
};

export function describeGovernanceEvent(event: GovernanceEvent): string {
  switch (event.type) {
    case "motion.proposed":
      return `Motion ${event.motion} proposed: ${event.summary}`;
    case "motion.voted":
      return `Voted to ${event.decision} motion ${event.motion}`;
    case "motion.closed": {
      const outcome = event.outcome === "stale" ? "went stale" : `was ${event.outcome}`;
      return `Motion ${event.motion} ${outcome}${event.selfApproved ? " by its own proposer" : ""}`;
    }
    case "authority.granted": {
      const from = event.replaces.length ? ` from ${formatList(event.replaces)}` : "";
      return `${event.evaluator} took blocking authority${from}`;
    }
    case "suspension.lifted":
      return `The suspension of ${event.evaluator} was lifted`;
    case "position.changed": {
      const verb = rankOf(event.to) > rankOf(event.from) ? "Promoted" : "Demoted";
      return `${verb}${event.automatic ? " automatically" : ""} from ${event.from} to ${event.to}${inScope(event.scope)}`;
    }
    case "worker.approved":
      return `Approved ${workerName(event.worker)}${inScopes(event.scopes)}`;
    case "grader.suspended":
      return `${event.evaluator} was suspended: ${SUSPENSION_CAUSES[event.because]}`;
    case "grader.fell_back":
      return `${event.evaluator} became advisory, and ${event.restored ? `${event.restored} returned` : "people decide"}`;
  }
}
