import { z } from "zod";
import { calibrationSchema, calibrationFiguresSchema } from "./calibration";
import { taskSummarySchema } from "./task";

export const homeTaskSchema = taskSummarySchema.extend({
  bars: calibrationSchema.shape.bars,
  queued: z.int().describe("Cases that wait for a label"),
  disputed: z.int(),
  graders: z.array(
    calibrationFiguresSchema
      .pick({ status: true, explanation: true, tpr: true, tnr: true, calibrationAgeDays: true })
      .extend({
        key: z.string(),
        property: z.string(),
        version: z.string(),
        suspended: z.boolean(),
        classesBelow: z.array(z.string()),
      }),
  ),
});
export type HomeTask = z.infer<typeof homeTaskSchema>;

export const homeSchema = z.object({ tasks: z.array(homeTaskSchema) });
export type Home = z.infer<typeof homeSchema>;
