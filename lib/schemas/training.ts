import { z } from "zod";
import { bandSchema, embeddingsSchema } from "./method";

export const trainingStateSchema = z.object({
  status: z.enum(["running", "done", "failed"]),
  progress: z.number().describe("From 0 to 1"),
  problem: z.string().nullable().describe("Why it failed, and what is needed"),
  decidedShare: z.number().nullable().describe("The share of cases that a cascade's first judge is expected to decide"),
});
export type TrainingState = z.infer<typeof trainingStateSchema>;

const rates = { tpr: z.number(), tnr: z.number() };
const figuresSchema = z.object({ ...rates, auc: z.number().describe("The chance that a pass outscores a fail") });

const goldUsed = {
  passes: z.int(),
  fails: z.int(),
  leftOut: z.int().describe("Working labels that it did not read, so that they can measure it"),
  leftOutShare: z.number().describe("The share of groups that it did not read"),
  handpicked: z
    .boolean()
    .optional()
    .describe("Too few labels came from samples, so its figures count every label alike, hand-picked ones too"),
};

const classifierReportSchema = z.object({
  kind: z.literal("classifier"),
  ...goldUsed,
  erased: z.int().describe("Labelled cases whose text was gone"),
  c: z.number().describe("The inverse of the L2 penalty"),
  crossValidated: figuresSchema,
  curve: z.array(figuresSchema.extend({ labels: z.int() })).describe("Cross-validated, on growing parts of the gold"),
  classes: z
    .array(z.object({ class: z.string(), passes: z.int(), fails: z.int(), missed: z.int(), wronged: z.int() }))
    .describe("Cross-validated mistakes, in the classes with the highest share of them"),
  teacher: z.object({ verdicts: z.int(), used: z.boolean(), with: figuresSchema, without: figuresSchema }).nullable(),
  embeddings: z
    .object({
      cases: z.int().describe("The outputs that were sent"),
      costUsd: z.number(),
      refused: z.int().describe("Those for which the endpoint gave no embedding. It did not learn from them"),
      unread: z.int().describe("Labels that it did not learn from: refused, or older than those within the limit"),
      without: figuresSchema.describe("Cross-validated with no embeddings"),
    })
    .optional(),
});
export type ClassifierReport = z.infer<typeof classifierReportSchema>;

const cascadePointSchema = z.object({ ...bandSchema.shape, ...rates, decidedShare: z.number() });
export type CascadePointView = z.infer<typeof cascadePointSchema>;

const cascadeReportSchema = z.object({
  kind: z.literal("cascade"),
  ...goldUsed,
  chosen: cascadePointSchema,
  curve: z.array(cascadePointSchema).describe("The first point is the second judge alone"),
});
export type CascadeReport = z.infer<typeof cascadeReportSchema>;

/** Stored. It holds figures alone, so erasing a case's text leaves nothing of it here. */
export const trainingReportSchema = z.discriminatedUnion("kind", [classifierReportSchema, cascadeReportSchema]);
export type TrainingReport = z.infer<typeof trainingReportSchema>;

export const modelFileSchema = z.object({
  format: z.literal("touchstone-classifier-1"),
  bias: z.number(),
  signals: z.record(z.string(), z.number()),
  buckets: z.array(z.int()),
  weights: z.array(z.number()),
  embedding: embeddingsSchema
    .extend({ probe: z.array(z.number()), weights: z.array(z.number()), offset: z.number() })
    .optional(),
});

const driversSchema = z.array(z.object({ name: z.string(), isSignal: z.boolean(), cases: z.int() }));

export const savingSchema = z.object({
  decidedShare: z.number().describe("The share of cases that it decides with no call to a second judge"),
  against: z.string().nullable().describe("The judge that would otherwise take every case"),
  casesAMonth: z.int().describe("Those of the last 30 days"),
  usdAMonth: z.number().nullable().describe("Null if that judge's verdicts have no cost. Negative if it costs more"),
});
export type Saving = z.infer<typeof savingSchema>;

export const trainingViewSchema = z.object({
  report: trainingReportSchema.nullable(),
  learned: z
    .object({ towardFail: driversSchema, towardPass: driversSchema })
    .nullable()
    .describe("What moves a classifier most, found in the training cases whose text is still stored"),
  stageCosts: z
    .object({ first: z.number().nullable(), second: z.number().nullable() })
    .nullable()
    .describe("The mean cost of a verdict of each stage of a cascade"),
  saving: savingSchema.nullable(),
});
export type TrainingView = z.infer<typeof trainingViewSchema>;

export const unsureSchema = z.object({ cases: z.array(z.object({ id: z.string(), score: z.number() })) });
export type Unsure = z.infer<typeof unsureSchema>;

export const waitingQuerySchema = z.object({ limit: z.coerce.number().int().min(1).max(1_000).default(100) });

export const waitingSchema = z.object({
  cases: z.array(z.object({ id: z.string(), why: z.enum(["passed_on", "sampled"]) })),
});
export type Waiting = z.infer<typeof waitingSchema>;

export const trainingOfferSchema = z.object({
  step: z.enum(["train", "retrain", "cascade"]),
  property: z.string(),
  message: z.string(),
  version: z.string().describe("A version name that is free"),
  first: z.string().nullable().describe("The classifier to retrain, or to put first"),
  second: z.string().nullable().describe("The LLM judge that could teach it, or stand behind it"),
  embeddings: embeddingsSchema.optional().describe("Those of the classifier to retrain"),
});
export type TrainingOffer = z.infer<typeof trainingOfferSchema>;
