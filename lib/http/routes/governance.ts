import { z } from "zod";
import { downloadWriter } from "@/lib/http/download";
import { route } from "@/lib/http/route";
import { nameSchema, nextCursorSchema, prose, taskNameSchema } from "@/lib/schemas/common";
import { gateAnswerSchema, gatedCaseSchema, gateHistorySchema, gateQuerySchema } from "@/lib/schemas/gate";
import { governanceSchema } from "@/lib/schemas/governance";
import * as schemas from "@/lib/schemas/motion";
import { proposalSchema } from "@/lib/schemas/motion-evidence";
import { rowPageSchema } from "@/lib/schemas/notification";
import { declaredSchema } from "@/lib/schemas/task";
import { BUNDLE_MEDIA_TYPE, exportAuditBundle } from "@/lib/server/governance/audit/audit-bundle";
import { declareNextStep } from "@/lib/server/governance/authority/declare-next-step";
import { getGovernance } from "@/lib/server/governance/authority/get-governance";
import { demote, fallBack } from "@/lib/server/governance/authority/give-up-power";
import { askGate, getGateHistory } from "@/lib/server/governance/gate/ask-gate";
import { storeAndAskGate } from "@/lib/server/governance/gate/store-and-ask";
import { getMotion, getMotionEvidence, listMotions } from "@/lib/server/governance/motions/get-motion";
import { previewMotion, proposeMotion } from "@/lib/server/governance/motions/propose-motion";
import { castVote, withdrawMotion } from "@/lib/server/governance/motions/vote";

export const governanceRoutes = [
  route("GET /tasks/{task}/governance", getGovernance, {
    id: "getGovernance",
    summary: "Read who holds what power in a task, and how that came about",
    response: governanceSchema,
  }),
  route("POST /tasks/{task}/motions", proposeMotion, {
    id: "proposeMotion",
    summary: "Propose a motion",
    body: schemas.newMotionSchema,
    response: schemas.proposedSchema,
    status: 201,
  }),
  route("POST /tasks/{task}/motions/preview", previewMotion, {
    id: "previewMotion",
    summary: "Run a motion's checks without proposing it",
    body: proposalSchema,
    response: schemas.previewSchema,
  }),
  route("GET /motions", listMotions, {
    id: "listMotions",
    summary: "List motions, newest first",
    query: rowPageSchema.extend({ task: taskNameSchema.optional(), open: z.stringbool().optional() }),
    response: z.object({ motions: z.array(schemas.motionSummarySchema), nextCursor: nextCursorSchema }),
  }),
  route("GET /motions/{id}", getMotion, {
    id: "getMotion",
    summary: "Read a motion, with its evidence and votes",
    response: schemas.motionSchema,
  }),
  route("GET /motions/{id}/evidence", getMotionEvidence, {
    id: "getMotionEvidence",
    summary: "Download the exact bytes of a motion's frozen evidence",
    writer: downloadWriter(["application/json"]),
  }),
  route("POST /motions/{id}/votes", castVote, {
    id: "castVote",
    summary: "Approve or reject a motion",
    body: schemas.newVoteSchema,
    response: schemas.motionStateSchema,
  }),
  route("POST /motions/{id}/withdrawal", withdrawMotion, {
    id: "withdrawMotion",
    summary: "Withdraw an open motion",
    body: z.strictObject({ reason: prose() }),
    response: schemas.motionStateSchema,
  }),
  route("POST /tasks/{task}/next-step", declareNextStep, {
    id: "declareNextStep",
    summary: "Write the declaration under which a scope can be promoted from where it stands",
    body: z.strictObject({ scope: nameSchema.nullish() }),
    response: declaredSchema,
  }),
  route("POST /tasks/{task}/demotions", demote, {
    id: "demoteTask",
    summary: "Move a task down one position, at once",
    body: schemas.newDemotionSchema,
    response: schemas.demotedSchema,
  }),
  route("POST /tasks/{task}/fallbacks", fallBack, {
    id: "fallBack",
    summary: "Make a blocking judge advisory, at once",
    body: schemas.newFallbackSchema,
    response: schemas.fellBackSchema,
  }),
  route("POST /tasks/{task}/gate", storeAndAskGate, {
    id: "storeAndAskGate",
    summary: "Send one case, and ask whether its action may go ahead",
    query: gateQuerySchema,
    body: gatedCaseSchema,
    envelopeDepth: 2,
    response: gateAnswerSchema,
  }),
  route("POST /tasks/{task}/cases/{id}/gate", askGate, {
    id: "askGate",
    summary: "Ask whether a case's action may go ahead",
    query: gateQuerySchema,
    response: gateAnswerSchema,
  }),
  route("GET /tasks/{task}/cases/{id}/gate", getGateHistory, {
    id: "getGateHistory",
    summary: "Read what the gate has answered on a case",
    response: gateHistorySchema,
  }),
  route("GET /ledger/bundle", exportAuditBundle, {
    id: "exportAuditBundle",
    summary: "Download the ledger and all frozen evidence, for `touchstone verify`",
    writer: downloadWriter([BUNDLE_MEDIA_TYPE]),
  }),
];
