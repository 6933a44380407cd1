import { z } from "zod";
import { nameSchema, rangeFields, rateSchema } from "./common";
import { evaluatorSchema } from "./declaration";
import { policySchema } from "./policy";

/** In the order in which they apply. */
export const statusSchema = z.enum(["below", "uncalibrated", "stale", "meets", "inconclusive"]);
export type Status = z.infer<typeof statusSchema>;

const outcomeCounts = z.object({ fail: z.int(), pass: z.int(), abstained: z.int(), error: z.int() });
export const confusionSchema = z.object({ goldFail: outcomeCounts, goldPass: outcomeCounts });
export type Confusion = z.infer<typeof confusionSchema>;

export const calibrationFiguresSchema = z.object({
  status: statusSchema,
  explanation: z.string(),
  calibrationAgeDays: z.number().nullable(),
  pairs: z.int().describe("Counted cases with both a verdict and gold of pass or fail"),
  counts: confusionSchema.describe("Plain counts. The rates are weighted by the samples' strata."),
  setAside: z.object({ disputed: z.int(), ambiguous: z.int(), cannotJudge: z.int() }),
  tpr: rateSchema.describe("The share of gold fails that it fails"),
  tnr: rateSchema.describe("The share of gold passes that it passes"),
  abstentionRate: rateSchema,
  errorRate: rateSchema,
  undecidedRate: rateSchema.describe("Abstentions plus errors, which share one cap"),
  eValues: z
    .object({ tpr: z.number(), tnr: z.number() })
    .describe("Evidence that each rate is over its bar; 20 passes"),
  labelsNeeded: z.int().nullable().describe("About how many more labels would settle an open status"),
});
export type CalibrationFigures = z.infer<typeof calibrationFiguresSchema>;

export const judgeCalibrationSchema = calibrationFiguresSchema.extend({
  key: z.string(),
  ...evaluatorSchema.pick({ property: true, technique: true, version: true, authority: true }).shape,
  suspended: z.boolean(),
  periodFrom: z.iso.date().nullable().describe("The day of the drift alarm that started this calibration period"),
  alarmStands: z.boolean(),
  olderGold: z.int().describe("Pairs whose label was given before this version was registered"),
  proxyGold: z.int().describe("Pairs whose gold is not ground truth, and so cannot support a decision"),
  leftOut: z.array(z.object({ sample: z.int(), labelled: z.int(), emptyStrata: z.int() })),
  classes: z.array(calibrationFiguresSchema.extend({ class: z.string() })),
});
export type JudgeCalibration = z.infer<typeof judgeCalibrationSchema>;

export const calibrationQuerySchema = z.object({ class: nameSchema.optional(), ...rangeFields });
export type CalibrationQuery = z.infer<typeof calibrationQuerySchema>;

export const calibrationSchema = z.object({
  positive: z.literal("fail"),
  bars: policySchema.pick({
    minTpr: true,
    minTnr: true,
    maxAbstentionRate: true,
    maxCalibrationAgeDays: true,
    minLabels: true,
  }),
  evaluators: z
    .array(judgeCalibrationSchema)
    .describe("Dates change the counts and rates, never the status or the age"),
});
export type CalibrationReport = z.infer<typeof calibrationSchema>;
