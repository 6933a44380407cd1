/**
 * The schemas that have a name of their own in the OpenAPI document, which generated clients give to their types.
 * Any other body or answer is named after its operation. A request may leave out what has a default and an answer
 * may not, so a schema that is used both ways has two names.
 */

import { agreementSchema } from "@/lib/schemas/agreement";
import { alertKindSchema, alertSchema, alertsSchema } from "@/lib/schemas/alert";
import { calibrationSchema, confusionSchema, judgeCalibrationSchema, statusSchema } from "@/lib/schemas/calibration";
import { caseDetailSchema, caseGoldDetailSchema, caseLabelSchema, caseVerdictSchema } from "@/lib/schemas/case";
import { casePageSchema, caseSummarySchema } from "@/lib/schemas/case-list";
import { errorSchema, rateSchema, writtenSchema } from "@/lib/schemas/common";
import { taskHealthSchema, verdictCountsSchema } from "@/lib/schemas/dashboard";
import { declarationSchema, evaluatorSchema, placementSchema, positionSchema } from "@/lib/schemas/declaration";
import { endpointChoiceSchema, endpointSchema } from "@/lib/schemas/endpoint";
import { retentionSchema } from "@/lib/schemas/erasure";
import { gateAnswerSchema, gateDecisionSchema, gateReasonSchema } from "@/lib/schemas/gate";
import { governanceSchema, governedEvaluatorSchema } from "@/lib/schemas/governance";
import {
  columnProfileSchema,
  importCountsSchema,
  importPreviewSchema,
  importProblemSchema,
  importSchema,
  mappingSchema,
} from "@/lib/schemas/import";
import { sentCaseSchema, sentInlineVerdictSchema, sentVerdictSchema } from "@/lib/schemas/ingest";
import { keySchema } from "@/lib/schemas/keys";
import { ledgerEntrySchema, verificationSchema } from "@/lib/schemas/ledger/audit";
import { methodSchema } from "@/lib/schemas/method";
import {
  motionSchema,
  motionStateSchema,
  motionStatusSchema,
  motionSummarySchema,
  newMotionSchema,
} from "@/lib/schemas/motion";
import { checkSchema, proposalSchema } from "@/lib/schemas/motion-evidence";
import { deliverySchema, inboxItemSchema, webhookSchema } from "@/lib/schemas/notification";
import { operatingRecordSchema, paaRecordSchema } from "@/lib/schemas/paa";
import { invitationSchema, memberSchema, personSchema } from "@/lib/schemas/people";
import { policyChangeSchema, policySchema } from "@/lib/schemas/policy";
import { assignmentSchema, classReviewersSchema, leaseSchema } from "@/lib/schemas/review";
import { newRubricSchema, rubricSchema } from "@/lib/schemas/rubric";
import { newRunnableSchema, runnableSchema } from "@/lib/schemas/runnable";
import { budgetSchema, sampleSchema } from "@/lib/schemas/sample";
import { newSuiteSchema, regressionSchema, releaseReportSchema, suiteSchema } from "@/lib/schemas/suite";
import { declaredSchema, taskDetailSchema, taskSummarySchema } from "@/lib/schemas/task";
import { labelSourceSchema, voidTargetSchema } from "@/lib/schemas/void";

export const REQUEST_SCHEMAS = {
  Declaration: declarationSchema,
  ImportMapping: mappingSchema,
  InlineVerdict: sentInlineVerdictSchema,
  NewCase: sentCaseSchema,
  NewEvaluator: evaluatorSchema,
  NewMethod: methodSchema,
  NewMotion: newMotionSchema,
  NewProposal: proposalSchema,
  NewRubric: newRubricSchema,
  NewRunnable: newRunnableSchema,
  NewSuite: newSuiteSchema,
  NewVerdict: sentVerdictSchema,
  PaaRecord: paaRecordSchema,
  PolicyChange: policyChangeSchema,
  VoidTarget: voidTargetSchema,
};

export const ANSWER_SCHEMAS = {
  Agreement: agreementSchema,
  Alert: alertSchema,
  AlertKind: alertKindSchema,
  AlertPage: alertsSchema,
  ApiKey: keySchema,
  Assignment: assignmentSchema,
  Budget: budgetSchema,
  Calibration: calibrationSchema,
  CalibrationStatus: statusSchema,
  CaseDetail: caseDetailSchema,
  CaseGold: caseGoldDetailSchema,
  CaseLabel: caseLabelSchema,
  CasePage: casePageSchema,
  CaseSummary: caseSummarySchema,
  CaseVerdict: caseVerdictSchema,
  ClassReviewers: classReviewersSchema,
  ColumnProfile: columnProfileSchema,
  ConfusionMatrix: confusionSchema,
  DeclaredTask: declaredSchema,
  Endpoint: endpointSchema,
  EndpointChoice: endpointChoiceSchema,
  ErrorEnvelope: errorSchema,
  Evaluator: evaluatorSchema,
  GateAnswer: gateAnswerSchema,
  GateDecision: gateDecisionSchema,
  GateReason: gateReasonSchema,
  Governance: governanceSchema,
  GovernedEvaluator: governedEvaluatorSchema,
  Import: importSchema,
  ImportCounts: importCountsSchema,
  ImportPreview: importPreviewSchema,
  ImportProblem: importProblemSchema,
  InboxItem: inboxItemSchema,
  Invitation: invitationSchema,
  JudgeCalibration: judgeCalibrationSchema,
  LabelSource: labelSourceSchema,
  Lease: leaseSchema,
  LedgerEntry: ledgerEntrySchema,
  LedgerVerification: verificationSchema,
  Member: memberSchema,
  Method: methodSchema,
  Motion: motionSchema,
  MotionCheck: checkSchema,
  MotionState: motionStateSchema,
  MotionStatus: motionStatusSchema,
  MotionSummary: motionSummarySchema,
  OperatingRecord: operatingRecordSchema,
  Person: personSchema,
  Placement: placementSchema,
  Policy: policySchema,
  Position: positionSchema,
  Proposal: proposalSchema,
  Rate: rateSchema,
  Regression: regressionSchema,
  ReleaseReport: releaseReportSchema,
  Retention: retentionSchema,
  Rubric: rubricSchema,
  Runnable: runnableSchema,
  Sample: sampleSchema,
  Suite: suiteSchema,
  TaskDetail: taskDetailSchema,
  TaskHealth: taskHealthSchema,
  TaskSummary: taskSummarySchema,
  VerdictCounts: verdictCountsSchema,
  Webhook: webhookSchema,
  WebhookDelivery: deliverySchema,
  WriteCounts: writtenSchema,
};
