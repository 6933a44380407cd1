import { z } from "zod";
import { confusionSchema, statusSchema } from "./calibration";
import { rateSchema } from "./common";
import { verdictCountsSchema } from "./dashboard";

/** Whole UTC days, both ends included. */
const spanSchema = z.object({ from: z.iso.date(), to: z.iso.date() });
export type Span = z.infer<typeof spanSchema>;

const goldRatesSchema = z.object({
  goldFails: z.int(),
  goldPasses: z.int(),
  counts: confusionSchema,
  tpr: rateSchema,
  tnr: rateSchema,
});
export type GoldRates = z.infer<typeof goldRatesSchema>;

const markSchema = z.object({
  day: z.iso.date(),
  kind: z.enum(["alarm", "evaluator", "worker", "decision"]),
  text: z.string(),
  href: z.string(),
});
export type Mark = z.infer<typeof markSchema>;

const goldTrendSchema = z.object({
  status: statusSchema.describe("Over the calibration period, whatever the filters"),
  explanation: z.string(),
  possiblyTuned: z.boolean().describe("True if the figures include labels that the judge may have been tuned to"),
  canDraw: z.boolean().describe("False once every case has been drawn"),
  alarm: z.object({ day: z.iso.date(), rate: z.enum(["tpr", "tnr"]), stands: z.boolean() }).nullable(),
  watchedAfter: z.iso.date().nullable().describe("The day on which this period first passed the test"),
  period: goldRatesSchema.describe("Over the calibration period, on the labels that the status rests on"),
  sealed: z
    .int()
    .describe(
      "Pairs in the test set. `change` and `rates` leave them out, and so does `period` of a slice narrower than a class",
    ),
  change: z
    .object({
      day: z.iso.date(),
      atAlarm: z.boolean(),
      fellFrom: z.iso
        .date()
        .nullable()
        .describe("When the fall behind the alarm most likely began. `before` ends there"),
      before: goldRatesSchema,
      after: goldRatesSchema,
    })
    .describe(
      "Either side of the last alarm while it stands, and otherwise of the day two weeks ago, within the calibration period",
    ),
  rates: z.array(spanSchema.extend(goldRatesSchema.shape)),
  threshold: z.number().describe("The lower of the two thresholds"),
  thresholds: z
    .object({ tpr: z.number(), tnr: z.number() })
    .describe("Where each score alarms now. It grows with the labels"),
  cusum: z
    .array(spanSchema.extend({ tpr: z.number().nullable(), tnr: z.number().nullable() }))
    .describe("The highest score in each span, on the working labels. Only dates filter it"),
  scored: z
    .object({
      sealed: z.int().describe("Held-out labels that the alarm reads, and `cusum` leaves out"),
      older: z.int().describe("Labels in `cusum` that are not fresh, so that the judge may have been tuned to them"),
    })
    .describe("What to know of the labels behind the score, in all its periods"),
});
export type GoldTrend = z.infer<typeof goldTrendSchema>;

export const trendSchema = z.object({
  evaluator: z.string(),
  gold: goldTrendSchema.nullable().describe("Null for an evaluator that is no judge"),
  traffic: z.array(
    spanSchema.extend({
      ...verdictCountsSchema.shape,
      costPerVerdictUsd: z.number().nullable(),
      meanLatencyMs: z.number().nullable(),
    }),
  ),
  classes: z
    .array(
      verdictCountsSchema.extend({
        class: z.string().nullable(),
        undecidedRate: rateSchema,
        counts: z.array(verdictCountsSchema).describe("Its verdicts in each span of `traffic`"),
        undecided: z
          .array(z.number().nullable())
          .describe("Its share of abstentions and errors in each span of `traffic`"),
      }),
    )
    .describe("The six classes with the highest proven share of abstentions and errors"),
  marks: z.array(markSchema),
});
export type Trend = z.infer<typeof trendSchema>;
