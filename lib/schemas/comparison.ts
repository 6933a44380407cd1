import { z } from "zod";
import { confusionSchema } from "./calibration";
import { evaluatorKeySchema, rateSchema } from "./common";
import { sliceQuery } from "./dashboard";

export const comparisonQuerySchema = sliceQuery({ a: evaluatorKeySchema, b: evaluatorKeySchema.optional() });
export type ComparisonQuery = z.infer<typeof comparisonQuerySchema>;

const pairedRateSchema = z.object({
  cases: z.int(),
  onlyA: z.int().describe("Cases that a got right and b did not"),
  onlyB: z.int(),
  neither: z.int(),
  difference: rateSchema.describe("a less b, from -1 to 1, weighted. An abstention or an error is not right"),
});
export type PairedRate = z.infer<typeof pairedRateSchema>;

const pairedSchema = z.object({ tpr: pairedRateSchema, tnr: pairedRateSchema });

const foreseenSchema = z.object({ cases: z.int(), badRate: rateSchema });

const bandsSchema = z.array(z.object({ from: z.number(), to: z.number() }));

const sideSchema = z.object({
  key: z.string(),
  counts: confusionSchema,
  tpr: rateSchema,
  tnr: rateSchema,
  costPerVerdictUsd: z.number().nullable(),
  meanLatencyMs: z.number().nullable(),
  selfAgreement: z
    .object({ cases: z.int(), rate: rateSchema })
    .describe("How often a second attempt gave the first one's verdict, in the latest 2,000 repeats, unfiltered"),
  olderGold: z.int().describe("The compared labels that are not fresh for it, so that it may have been tuned to them"),
  driftedOn: z.iso.date().nullable().describe("Its last drift alarm, if this gold lies on both sides of that day"),
  highPasses: z.boolean().describe("False for a score of something bad, going by its own verdicts"),
  thresholds: z
    .array(z.object({ score: z.number(), tpr: rateSchema, tnr: rateSchema, misses: z.int(), falseAlarms: z.int() }))
    .describe(
      "The rates on working labels if the line between pass and fail lay just under this score. For exploration only",
    ),
  auc: rateSchema.describe("The chance that it scores good work better than a failure, weighted, on working labels"),
  againstPeople: z
    .object({
      cases: z
        .int()
        .describe("Counted working cases that it and a person both scored. Several people's scores are averaged"),
      rankCorrelation: z.number().nullable().describe("Spearman's, weighted. Null if either side never varies"),
      meanBias: z
        .number()
        .nullable()
        .describe("Its score less people's, weighted. Null if only one side's scores go above 1"),
      matrix: z
        .object({ judge: bandsSchema, people: bandsSchema, counts: z.array(z.array(z.int())) })
        .describe("Plain counts, with a row for each band of people's scores"),
    })
    .nullable(),
  downstream: z
    .array(
      z.object({
        evaluator: z.string(),
        among: z
          .object({ latest: z.int(), to: z.string().optional() })
          .describe("The cases that were read, as filters of the case list"),
        passed: foreseenSchema,
        failed: foreseenSchema,
      }),
    )
    .describe("How the cases turned out, by its verdict, among the latest 5,000 up to the last result"),
});
export type ComparedSide = z.infer<typeof sideSchema>;

export const comparisonSchema = z.object({
  property: z.string(),
  cases: z.int().describe("Counted cases with gold of pass or fail, and a verdict from each side"),
  sealed: z.int().describe("Those of them that are in the test set"),
  firstDay: z.iso.date().nullable().describe("The day of the oldest of them"),
  sides: z.array(sideSchema),
  paired: pairedSchema
    .extend({
      classes: z
        .array(pairedSchema.extend({ class: z.string() }))
        .describe("The 50 with the most labels, and every class in which either is below its bar"),
      otherClasses: pairedSchema.extend({ classes: z.int() }).nullable().describe("The rest as one"),
    })
    .nullable(),
});
export type Comparison = z.infer<typeof comparisonSchema>;
