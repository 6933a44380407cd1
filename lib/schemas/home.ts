import { z } from "zod";
import { calibrationSchema, calibrationFiguresSchema } from "./calibration";
import { caseIdSchema } from "./common";
import { evaluatorSchema } from "./declaration";
import { ROLES } from "./roles";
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
        authority: evaluatorSchema.shape.authority,
        suspended: z.boolean(),
        classesBelow: z.array(z.string()),
        canDraw: z.boolean().describe("False once every case has been drawn"),
      }),
  ),
});
export type HomeTask = z.infer<typeof homeTaskSchema>;

export const homeSchema = z.object({ tasks: z.array(homeTaskSchema) });
export type Home = z.infer<typeof homeSchema>;

export const milestoneSchema = z.enum(["cases", "labels", "judge", "handoff", "autonomy"]);
export type Milestone = z.infer<typeof milestoneSchema>;

const nextStepSchema = z.object({
  text: z.string(),
  href: z.string().describe("The page of the console on which it is done"),
  role: z.enum(ROLES).nullable().describe("Who can do it. Null if it is only something to look at"),
});
export type NextStep = z.infer<typeof nextStepSchema>;

export const progressSchema = z.object({
  reached: z.array(milestoneSchema).describe("Those that hold today. A judge that slips takes its own away"),
  next: nextStepSchema,
});
export type Progress = z.infer<typeof progressSchema>;

export const disputesSchema = z.object({
  disputes: z
    .array(z.object({ task: z.string(), property: z.string(), cases: z.int() }))
    .describe("Most cases first, and the demo's last"),
});
export type Disputes = z.infer<typeof disputesSchema>;

export const findCasesQuerySchema = z.strictObject({ id: caseIdSchema });
export const foundCasesSchema = z.object({ cases: z.array(z.object({ task: z.string(), id: z.string() })) });
export type FoundCases = z.infer<typeof foundCasesSchema>;
