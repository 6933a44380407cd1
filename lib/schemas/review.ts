import { z } from "zod";
import { caseDetailSchema } from "./case";
import { nameSchema, nextCursorSchema, pageFields, prose, rowIdSchema, timeSchema, wasSchema } from "./common";
import { marksSchema } from "./marked-words";
import { rubricSchema } from "./rubric";

export const reviewVerdictSchema = z.enum(["pass", "fail", "cannot-judge"]);
export type ReviewVerdict = z.infer<typeof reviewVerdictSchema>;

export const REVIEW_LIMITS = { reasonLength: 20_000, tags: 20, tagLength: 60, casesInHand: 10 } as const;

const givenLabelSchema = z.strictObject({
  property: nameSchema,
  verdict: reviewVerdictSchema.nullish().describe("May be left out where a score or criteria give it"),
  reason: z.string().max(REVIEW_LIMITS.reasonLength).nullish(),
  score: z.number().nullish(),
  criteria: z.record(nameSchema, reviewVerdictSchema).nullish().describe("A verdict on each criterion, by its id"),
  tags: z.array(prose(REVIEW_LIMITS.tagLength)).max(REVIEW_LIMITS.tags).nullish().describe("Failure modes"),
  marks: marksSchema.nullish(),
  rubricVersion: z
    .int32()
    .min(1)
    .nullish()
    .describe("The version that the reviewer read, or null for none. By default, the one sent with the case"),
});
export type GivenLabel = z.infer<typeof givenLabelSchema>;

const answerIdSchema = z.string().regex(/^[\w.-]{1,100}$/, "Use up to 100 letters, digits, dots and hyphens");

export const answerNameSchema = z.object({
  answer: answerIdSchema.optional().describe("An id of your choosing for this answer. Sent again, it changes nothing"),
  replaces: answerIdSchema
    .nullish()
    .describe("The case's `lastAnswer` as you saw it. If it has changed, the answer is 409"),
});
export type AnswerName = z.infer<typeof answerNameSchema>;

const lastAnswerSchema = z.string().nullable().describe("The id of your label, skip or undo that stands");
export const answeredElsewhereSchema = z.object({ lastAnswer: lastAnswerSchema });

export const givenLabelsSchema = z.strictObject({
  ...answerNameSchema.shape,
  labels: z
    .array(givenLabelSchema)
    .min(1)
    .max(100)
    .refine((all) => new Set(all.map(({ property }) => property)).size === all.length, "A property is given twice"),
});

export const ownLabelSchema = z.object({
  property: z.string(),
  verdict: reviewVerdictSchema,
  reason: z.string().nullable(),
  score: z.number().nullable(),
  criteria: z.record(z.string(), reviewVerdictSchema).nullable(),
  tags: z.array(z.string()),
  marks: marksSchema,
});
export type OwnLabel = z.infer<typeof ownLabelSchema>;

export const savedLabelsSchema = z.object({
  created: z.int(),
  unchanged: z.int(),
  unneeded: z.array(z.string()).describe("Properties that got their labels from others in the meantime"),
});
export type SavedLabels = z.infer<typeof savedLabelsSchema>;

export const queueFilterSchema = z.strictObject({ task: nameSchema.nullish() });

export const nextCaseSchema = queueFilterSchema.extend({
  besides: z
    .array(rowIdSchema)
    .max(REVIEW_LIMITS.casesInHand - 1)
    .optional()
    .describe("Assignments that the caller already has. Name them to load the following case ahead of time"),
  count: z.boolean().optional().describe("False leaves out `remaining`, which takes longer the longer the queue is"),
});
export type NextCase = z.infer<typeof nextCaseSchema>;

/** All of a case that a reviewer is shown. */
const blindCaseSchema = caseDetailSchema.pick({
  id: true,
  input: true,
  output: true,
  reference: true,
  intent: true,
  evidence: true,
  class: true,
  erased: true,
});
export type BlindCase = z.infer<typeof blindCaseSchema>;

export const assignedCaseSchema = z.object({
  assignment: z.int(),
  task: z.string(),
  simulated: z.boolean(),
  lastAnswer: lastAnswerSchema,
  case: blindCaseSchema,
  properties: z.array(z.object({ property: z.string(), rubric: rubricSchema.nullable() })),
});
export type AssignedCase = z.infer<typeof assignedCaseSchema>;

export const leaseSchema = z.object({ expiresAt: timeSchema });

export const assignmentSchema = assignedCaseSchema.extend({
  ...leaseSchema.shape,
  remaining: z.int().optional().describe("Cases that this person can label now, this one included"),
});
export type Assignment = z.infer<typeof assignmentSchema>;

export const labelledCaseSchema = assignedCaseSchema.extend({ labels: z.array(ownLabelSchema) });
export type LabelledCase = z.infer<typeof labelledCaseSchema>;

export const examplesSchema = z.object({ cases: z.array(blindCaseSchema) });

const queueSchema = z.object({
  task: z.string(),
  description: z.string().nullable(),
  simulated: z.boolean(),
  available: z.int().describe("Cases that this person can label now"),
  urgent: z.int().describe("Those of them for which the gate is waiting"),
  skipped: z.int().describe("Cases that still need a label, and that this person skipped"),
  heldByOthers: z.int().describe("Cases that come back to the queue if their holders do not label them"),
  forOthers: z.int().describe("Cases that need another person: this one has labelled them, or lacks their class"),
});
export type Queue = z.infer<typeof queueSchema>;

export const queuesSchema = z.object({
  queues: z.array(queueSchema),
  labelled: z.object({ lastDay: z.int(), total: z.int() }).describe("Cases that this person has labelled"),
});
export type Queues = z.infer<typeof queuesSchema>;

export const historyQuerySchema = z.strictObject({
  task: nameSchema.optional(),
  limit: pageFields.limit,
  cursor: rowIdSchema.optional(),
});

const historyItemSchema = z.object({
  assignment: z.int(),
  task: z.string(),
  case: z.string(),
  input: z.string().nullable().describe("Its start; null once erased"),
  output: z.string().nullable(),
  labelledAt: timeSchema,
  labels: z.array(ownLabelSchema.extend({ voided: z.boolean() })),
});
export type HistoryItem = z.infer<typeof historyItemSchema>;
export const historySchema = z.object({ assignments: z.array(historyItemSchema), nextCursor: nextCursorSchema });

export const tagsSchema = z.object({ tags: z.array(z.string()) });

export const newClassReviewersSchema = z.strictObject({
  class: nameSchema,
  reviewers: z.array(nameSchema).max(200).describe("People's ids. An empty list opens the class to everyone"),
  was: wasSchema,
});

export const classReviewersSchema = z.object({
  reviewers: z.array(z.object({ id: z.string(), name: z.string() })).describe("Everyone who may label this task"),
  classes: z.array(z.object({ class: z.string(), reviewers: z.array(z.string()) })),
});
export type ClassReviewers = z.infer<typeof classReviewersSchema>;
