import type { MotionEvidence } from "@/lib/schemas/motion-evidence";
import { DEMO_TASKS } from "../demo-tasks";
import { carriesOut, changeOf, needsMotion } from "../governance/approved-change";
import { needsVotes } from "../governance/effect";
import { checksOf } from "../governance/eligibility";
import { judgesWithFalseFigures } from "../governance/false-figures";
import { fingerprintOf, type Fingerprint } from "../governance/staleness";
import { applyEntry, type TaskState } from "../task-state";
import { readEvidence, readState } from "./upgrade";
import { rulesV1 } from "./v1";

// An entry is verified by the version of the rules that wrote it. The current version is the code that makes decisions
// today, and it may change freely until it is released. After that, a change of meaning first freezes a copy in a
// folder like v1/, lists it in VERSIONS, and raises RULES_VERSION.

/** Stamped on every new entry and piece of frozen evidence. */
export const RULES_VERSION = 2;

/** What verifying reads of a task's state and of evidence itself, and so what every version must keep. */
export type AnyState = { policy: { quorum: number } };
export type AnyEvidence<State = AnyState> = {
  rules: number;
  task: string;
  at: string;
  basis: State;
  facts: { kind: string };
  checks: { name: string }[];
};
type Entry = { at: string; event: { type: string } };

/** All that verifying asks of one version. A version is only ever handed states and evidence in its own shapes. */
export interface Rules<State = AnyState, Evidence = AnyEvidence<State>> {
  version: number;
  /** The tasks on which simulated governors, who never joined, may vote. */
  demoTasks: string[];
  /** A state that an earlier version left, in this version's shape. */
  upgradeState(earlier: AnyState): State;
  /** Evidence that this or an earlier version froze, in this version's shape. Throws if it is malformed. */
  readEvidence(json: unknown): Evidence;
  applyEntry(state: State | null, entry: Entry): State;
  /** A motion is stale once this has changed. */
  fingerprintOf(state: State, kind: string): Fingerprint;
  needsMotion(entry: Entry, state: State | null): boolean;
  needsVotes(evidence: Evidence): boolean;
  checksOf(evidence: Evidence): { name: string; ok: boolean; message?: string }[];
  judgesWithFalseFigures(evidence: Evidence): string[];
  /** What voters approve. It must be the same at the proposal and at the approval. */
  changeOf(evidence: Evidence): unknown;
  carriesOut(event: Entry["event"], motion: number, evidence: Evidence): boolean;
}

const currentRules: Rules<TaskState, MotionEvidence> = {
  version: RULES_VERSION,
  demoTasks: DEMO_TASKS,
  upgradeState: readState,
  readEvidence,
  applyEntry,
  fingerprintOf,
  needsMotion,
  needsVotes,
  checksOf,
  judgesWithFalseFigures,
  changeOf,
  carriesOut,
};

export const VERSIONS: Rules[] = [rulesV1, currentRules];
