import { z } from "zod";
import { nameSchema, rateSchema, timeSchema } from "./common";
import { evaluatorSchema, placementSchema } from "./declaration";
import { outcomeSchema, verdictValueSchema } from "./ingest";
import { methodSchema } from "./method";
import { trainingStateSchema } from "./training";

export const newRunnableSchema = z.strictObject({
  property: nameSchema,
  version: nameSchema,
  target: evaluatorSchema.shape.target.default("output"),
  method: methodSchema,
  from: z
    .int32()
    .min(1)
    .optional()
    .describe("The id of the judge whose prompt it starts from. What that was built from, it was too"),
});
export type NewRunnable = z.infer<typeof newRunnableSchema>;

const shareSchema = z.number().min(0).max(1).describe("The share of new cases that it judges while it gates nothing");

export const runnableChangeSchema = z.strictObject({
  share: shareSchema.optional(),
  paused: z.boolean().optional(),
  archived: z.boolean().optional().describe("For drafts"),
});
export type RunnableChange = z.infer<typeof runnableChangeSchema>;

export const registrationSchema = z.strictObject({
  authority: evaluatorSchema.shape.authority.default("advisory").describe("Only an exact check may start as blocking"),
  share: shareSchema.default(1),
});
export type Registration = z.infer<typeof registrationSchema>;

export const runScopeSchema = z.enum(["gold", "all"]).describe("The cases that have gold, or every case");
export type RunScope = z.infer<typeof runScopeSchema>;

const runSchema = z.object({
  over: runScopeSchema,
  status: z.enum(["running", "done", "cancelled"]),
  total: z.int(),
  done: z.int(),
  errors: z.int(),
  costUsd: z.number(),
  createdAt: timeSchema,
});
export type RunView = z.infer<typeof runSchema>;

export const runnableSchema = z.object({
  id: z.int(),
  key: z.string(),
  identity: evaluatorSchema,
  method: methodSchema,
  configDigest: z.string(),
  status: z
    .enum(["draft", "archived", "registered", "undeclared"])
    .describe("undeclared: it waits for a motion, or was dropped"),
  placement: placementSchema.nullable().describe("The most urgent in any scope"),
  gates: z.boolean(),
  share: shareSchema,
  paused: z.boolean(),
  problem: z.string().nullable().describe("Why it stopped short the last time that it ran"),
  run: runSchema.nullable().describe("The latest that someone asked for"),
  training: trainingStateSchema.nullable().describe("For a classifier or a cascade"),
  createdAt: timeSchema,
});
export type RunnableView = z.infer<typeof runnableSchema>;

export const estimateSchema = z.object({
  cases: z.int().describe("Those that it has not judged, or only with errors"),
  costUsd: z.number(),
  measuredCalls: z.int().optional().describe("How many of a judge's calls the cost goes by. With none, it is a guess"),
  capLeftUsd: z.number().nullable(),
});
export type Estimate = z.infer<typeof estimateSchema>;

const movedSchema = z.object({
  count: z.int(),
  cases: z
    .array(
      z.object({
        id: z.string(),
        gold: z.enum(["pass", "fail"]),
        candidate: outcomeSchema,
        incumbent: outcomeSchema.nullable(),
        reason: z.string().nullable(),
      }),
    )
    .describe("The first 100"),
});
export type Moved = z.infer<typeof movedSchema>;

export const comparisonSchema = z.object({
  incumbent: z.string().nullable(),
  judged: z.int().describe("Cases with gold that the candidate has judged"),
  compared: z.int().describe("Those that the incumbent has judged too"),
  fixed: movedSchema.describe("The candidate agrees with gold and the incumbent does not"),
  broke: movedSchema,
  wrong: movedSchema.describe("Every case on which the candidate does not agree with gold"),
  rates: z
    .array(z.object({ evaluator: z.string(), tpr: rateSchema, tnr: rateSchema }))
    .describe("On counted gold, weighted"),
});
export type Comparison = z.infer<typeof comparisonSchema>;

export const checkPreviewSchema = z.object({
  tried: z.int(),
  notPassed: z.array(z.object({ id: z.string(), verdict: verdictValueSchema, reason: z.string().nullable() })),
});
export type CheckPreview = z.infer<typeof checkPreviewSchema>;
