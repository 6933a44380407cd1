// Version 1 of the rules, under which 0.1.0 wrote. It is frozen: it repeats what today's code did then, on purpose, and
// imports none of it, so that no later change can alter what an old entry means.
import { checksOf, judgesWithFalseFigures } from "./checks";
import { carriesOut, changeOf, needsMotion, needsVotes } from "./effects";
import { evidenceSchema, type State } from "./shapes";
import { applyEntry, fingerprintOf } from "./state";

export const rulesV1 = {
  version: 1,
  demoTasks: ["demo_support_replies", "demo_ticket_summaries", "demo_refund_agent"],
  upgradeState: (state: State) => state,
  readEvidence: (json: unknown) => evidenceSchema.parse(json),
  applyEntry,
  fingerprintOf,
  needsMotion,
  needsVotes,
  checksOf,
  judgesWithFalseFigures,
  changeOf,
  carriesOut,
};
