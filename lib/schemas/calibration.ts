import { z } from "zod";
import { evaluatorKeySchema, nameSchema, prose, rangeFields, rateSchema } from "./common";
import { evaluatorSchema } from "./declaration";
import { policySchema } from "./policy";

/** In the order in which they apply. */
export const statusSchema = z.enum(["below", "uncalibrated", "stale", "meets", "inconclusive"]);
export type Status = z.infer<typeof statusSchema>;

const outcomeCounts = z.object({ fail: z.int(), pass: z.int(), abstained: z.int(), error: z.int() });
export const confusionSchema = z.object({ goldFail: outcomeCounts, goldPass: outcomeCounts });
export type Confusion = z.infer<typeof confusionSchema>;

const perRate = <T extends z.ZodType>(item: T) => z.object({ tpr: item, tnr: item });

const labelsRangeSchema = z.object({ least: z.int(), most: z.int().nullable().describe("Null if over 100,000") });
export type LabelsRange = z.infer<typeof labelsRangeSchema>;

export const calibrationFiguresSchema = z.object({
  status: statusSchema,
  explanation: z.string(),
  calibrationAgeDays: z.number().nullable(),
  basis: z
    .enum(["fresh", "all"])
    .describe("The labels behind the counts and rates: the fresh ones, or all while those are too few"),
  designEffect: perRate(z.number()).describe(
    "How many labels are worth one independent one, since cases come in groups",
  ),
  pairs: z.int().describe("Counted cases with both a verdict and gold of pass or fail"),
  sealed: z.int().describe("The pairs that are in the test set. With dates, the figures leave those out"),
  counts: confusionSchema.describe("Plain counts. The rates are weighted by the samples' strata."),
  setAside: z.object({ disputed: z.int(), ambiguous: z.int(), cannotJudge: z.int() }),
  tpr: rateSchema.describe("The share of gold fails that it fails"),
  tnr: rateSchema.describe("The share of gold passes that it passes"),
  abstentionRate: rateSchema,
  errorRate: rateSchema,
  undecidedRate: rateSchema.describe("Abstentions plus errors, which share one cap"),
  undecidedIn: z
    .object({ goldFail: rateSchema, goldPass: rateSchema })
    .describe("The same in each gold class, where the cap holds too"),
  eValues: z
    .object({ tpr: z.number(), tnr: z.number() })
    .describe("Evidence that each rate is over its bar; 20 passes"),
  labelsNeeded: z
    .int()
    .nullable()
    .describe("One guess at the labels that would settle an open status. `labelsRange` says more"),
});
export type CalibrationFigures = z.infer<typeof calibrationFiguresSchema>;

export const judgeCalibrationSchema = calibrationFiguresSchema.extend({
  key: z.string(),
  ...evaluatorSchema.pick({ property: true, technique: true, version: true, authority: true }).shape,
  suspended: z.boolean(),
  periodFrom: z.iso.date().nullable().describe("The day of the drift alarm that started this calibration period"),
  alarmStands: z.boolean(),
  alarmWaits: z.boolean().describe("True while a drift alarm waits for fails to get their second read"),
  olderGold: z
    .int()
    .describe("Pairs whose label is not fresh for this version, whether or not the figures include them"),
  possiblyTuned: z.boolean().describe("True if the figures include such pairs, for lack of fresh ones"),
  groups: z.int().describe("The groups of related cases among the pairs"),
  newest: perRate(rateSchema.extend({ pairs: z.int() })).describe("Each rate on the newest 50 pairs of its gold class"),
  openRange: perRate(z.object({ lowest: z.number(), highest: z.number() }))
    .nullable()
    .describe("What each estimate could become, if over a tenth of the cases are disputed or ambiguous"),
  labelsRange: labelsRangeSchema
    .nullable()
    .describe("The further labels that would settle an open status, in 8 of 10 futures"),
  canDraw: z.boolean().describe("False once every case has been drawn"),
  canAttest: z.boolean().describe("True if an owner may attest that it never saw the older labels"),
  proxyGold: z.int().describe("Pairs whose gold is not ground truth, and so cannot support a decision"),
  leftOut: z
    .array(z.object({ sample: z.int(), labelled: z.int(), emptyStrata: z.int() }))
    .describe("Samples that do not count yet"),
  classes: z
    .array(calibrationFiguresSchema.extend({ class: z.string() }))
    .describe("The 50 with the most labels, and every class in which it is below its bar"),
  otherClasses: calibrationFiguresSchema
    .pick({ pairs: true, counts: true, tpr: true, tnr: true, abstentionRate: true })
    .extend({ classes: z.int() })
    .nullable()
    .describe("The rest as one. Ask for any of them with `class`"),
});
export type JudgeCalibration = z.infer<typeof judgeCalibrationSchema>;

export const attestationSchema = z.strictObject({ evaluator: evaluatorKeySchema, reason: prose() });
export type Attestation = z.infer<typeof attestationSchema>;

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
