import { z } from "zod";
import { evaluatorKeySchema, nameSchema, rangeFields, rateSchema, rowIdSchema, timeSchema } from "./common";

const distinct = (items: string[]) => new Set(items).size === items.length;

export const sampleDesignFields = {
  properties: z.array(nameSchema).min(1).max(20).refine(distinct, "A property is listed twice"),
  size: z.int().min(1).max(100_000),
  by: z.array(evaluatorKeySchema).max(2).refine(distinct, "A judge is listed twice").default([]),
  failShare: z
    .number()
    .min(0.05)
    .max(0.95)
    .optional()
    .describe("With one judge, the share drawn from its fails; 0.25 if absent"),
  overlap: z.int().min(1).max(5).default(1).describe("How many people label each case"),
  overlapShare: z.number().positive().max(1).default(1).describe("The share of the cases that get that overlap"),
  confirmFails: z
    .boolean()
    .optional()
    .describe("Whether a second reviewer reads each case that one person fails; true if absent"),
  class: nameSchema.optional().describe("Draw from this class alone. The sample then counts only for it."),
};

export const drawSampleSchema = z.strictObject({
  ...sampleDesignFields,
  ...rangeFields,
  extend: rowIdSchema.optional().describe("The sample to extend; the latest, when every case is covered"),
  skipUnjudged: z
    .boolean()
    .optional()
    .describe("In a new sample, leave for later the cases that `by` has not judged yet"),
});
export type DrawSample = z.infer<typeof drawSampleSchema>;

export const drawnSchema = z.object({
  id: z.int(),
  drawn: z.int(),
  extended: z.boolean(),
  queued: z.int().describe("Those drawn that need a label; the rest already have gold"),
});
export type Drawn = z.infer<typeof drawnSchema>;

export const roundSchema = z.object({
  at: timeSchema,
  by: z.array(z.string()),
  drawn: z.int(),
  overlap: z.int(),
  imported: z.boolean(),
});
export type Round = z.infer<typeof roundSchema>;

export const sampleSchema = z.object({
  id: z.int(),
  property: z.string(),
  class: z.string().nullable(),
  from: timeSchema.nullable(),
  to: timeSchema.nullable(),
  createdAt: timeSchema,
  cases: z.int().describe("The cases that it is drawn from"),
  drawn: z.int(),
  labelled: z.int(),
  emptyStrata: z.int().describe("Strata with no label yet. The sample counts once there is none."),
  rounds: z.array(roundSchema),
});
export type Sample = z.infer<typeof sampleSchema>;

export const budgetDesignSchema = z.strictObject({
  ...sampleDesignFields,
  by: sampleDesignFields.by
    .unwrap()
    .optional()
    .describe("If absent, each draw is stratified on the blocking judge of that week"),
});
export type BudgetDesign = z.infer<typeof budgetDesignSchema>;

export const budgetSchema = budgetDesignSchema.extend({
  by: z.array(z.string()),
  followsBlockingJudge: z.boolean().describe("True if it was set with no `by`"),
  id: z.int(),
  nextAt: timeSchema,
  lastNote: z.string().nullable().describe("What came of its last draw"),
});
export type Budget = z.infer<typeof budgetSchema>;

export const samplesSchema = z.object({
  budgets: z.array(budgetSchema),
  samples: z.array(sampleSchema),
  properties: z.array(z.object({ property: z.string(), uncovered: z.int(), queued: z.int() })),
});
export type Samples = z.infer<typeof samplesSchema>;

export const forecastQuerySchema = z.object({
  property: nameSchema,
  size: z.coerce.number<string>().int().min(1).max(100_000),
  by: evaluatorKeySchema.optional(),
  and: evaluatorKeySchema.optional().describe("A second judge to stratify on"),
  failShare: z.coerce.number<string>().min(0.05).max(0.95).optional(),
  class: nameSchema.optional(),
});
export type ForecastQuery = z.infer<typeof forecastQuerySchema>;

const ratesSchema = z.object({ tpr: rateSchema, tnr: rateSchema });
export const forecastSchema = z.object({
  failRate: z.number().describe("The share of failing work that the forecast assumes"),
  evaluators: z.array(
    z.object({
      key: z.string(),
      assumed: z
        .boolean()
        .describe("True if it has too little gold to go by, and is taken to be right 90% of the time"),
      now: ratesSchema,
      after: ratesSchema,
    }),
  ),
});
export type Forecast = z.infer<typeof forecastSchema>;
