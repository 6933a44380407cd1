import { z } from "zod";
import { ledgerRecordSchema, type LedgerRecord, type RecordOf } from "@/lib/schemas/ledger";
import { motionEvidenceSchema, type MotionEvidence } from "@/lib/schemas/motion-evidence";
import type { Policy } from "@/lib/schemas/policy";
import { taskStateSchema, type TaskState } from "@/lib/schemas/task-state";
import * as v1 from "./v1/shapes";

// What an earlier version stored is never rewritten. It is brought to today's shape here as it is read, so that the
// rest of the code knows no other. Each upgrade only adds what is missing, and so leaves today's shape as it is.

/** Each policy field added since version 1, with its value for older tasks. Literals: a default may change, these not. */
const ADDED_TO_POLICY: Omit<Policy, keyof v1.Policy> = { groupBy: "input", holdoutShare: 0 };

/** Each field of a task's state added since version 1, with its value for older tasks. */
const ADDED_TO_STATE: Omit<TaskState, keyof v1.State> = { archived: false, mergedClasses: [] };

const anyFields = z.looseObject({});
const fieldsOf = (stored: unknown) => anyFields.parse(stored);

const upgradePolicy = (stored: unknown) => ({ ...ADDED_TO_POLICY, ...fieldsOf(stored) });

/** Unlike `readState`, it drops nothing that it does not know, so that verifying sees a state that was added to. */
export function upgradeState(stored: unknown) {
  const state = fieldsOf(stored);
  return { ...ADDED_TO_STATE, ...state, policy: upgradePolicy(state.policy) };
}

function upgradeEvent(stored: unknown) {
  const event = fieldsOf(stored);
  return event.policy ? { ...event, policy: upgradePolicy(event.policy) } : event;
}

function upgradeRecord(stored: unknown) {
  const record = fieldsOf(stored);
  return { rules: 1, ...record, event: upgradeEvent(record.event) };
}

function upgradeEvidence(stored: unknown) {
  const evidence = fieldsOf(stored);
  return { rules: 1, ...evidence, basis: upgradeState(evidence.basis) };
}

export const readState = (stored: unknown): TaskState => taskStateSchema.parse(upgradeState(stored));

export const readRecord = (body: string): LedgerRecord => ledgerRecordSchema.parse(upgradeRecord(JSON.parse(body)));

export const readEvidence = (stored: unknown): MotionEvidence => motionEvidenceSchema.parse(upgradeEvidence(stored));

/** The policy that a task started with, from its first entry. Version 1 did not record it. */
export const firstPolicyOf = ({ event }: RecordOf<"task.declared" | "task.offered">): Policy =>
  event.policy ?? { ...ADDED_TO_POLICY, ...v1.FIRST_POLICY };
