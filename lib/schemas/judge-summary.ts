import { z } from "zod";
import { calibrationFiguresSchema } from "./calibration";

export const smallTrendSchema = z
  .array(
    z.object({
      to: z.iso.date().describe("The UTC day of its last case"),
      pairs: z.int(),
      tpr: z.number().nullable(),
      tnr: z.number().nullable(),
    }),
  )
  .describe("Up to 8 runs of days, oldest first, each with about as many of the working labels");
export type SmallTrend = z.infer<typeof smallTrendSchema>;

/** What lists of tasks show of a judge, as it is stored. Its status is the one that it has until `expiresAt`. */
const judgeSummarySchema = calibrationFiguresSchema
  .pick({ status: true, explanation: true, tpr: true, tnr: true, counts: true })
  .extend({
    asOf: z.number().nullable(),
    expiresAt: z.number().nullable(),
    alarmStands: z.boolean(),
    canDraw: z.boolean(),
    classesBelow: z.array(z.string()),
    trend: smallTrendSchema,
  });
export type JudgeSummary = z.infer<typeof judgeSummarySchema>;

export const storedSummarySchema = z.object({
  /** In the order of the declaration. */
  judges: z.array(judgeSummarySchema),
  /** Set while a drift alarm waits for second reads. The summary holds only until then. */
  until: z.number().nullable(),
  /** Set if every case has been drawn. The explanations say so, and hold only while the task has this many. */
  atCases: z.int().nullable(),
});
export type StoredSummary = z.infer<typeof storedSummarySchema>;
