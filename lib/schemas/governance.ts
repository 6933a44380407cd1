import { z } from "zod";
import { statusSchema } from "./calibration";
import { timeSchema } from "./common";
import { evaluatorSchema, placementSchema, positionSchema } from "./declaration";
import { taskStateSchema } from "./task-state";

export const maturitySchema = z.enum(["cold_start", "growing_evidence", "mature_volume", "regression"]);
export type Maturity = z.infer<typeof maturitySchema>;

export const governedEvaluatorSchema = evaluatorSchema.extend({
  key: z.string(),
  suspended: z.boolean(),
  registeredAt: timeSchema,
  configDigest: z.string().nullable().describe("Of its model and prompt, once a verdict has carried one"),
  status: statusSchema.nullable().describe("Null for an evaluator that needs no calibration"),
  maturity: maturitySchema,
  placements: z
    .array(z.object({ position: positionSchema, placement: placementSchema }))
    .describe("At each position held"),
  costUsd: z.number().nullable().describe("The mean cost of a verdict"),
});
export type GovernedEvaluator = z.infer<typeof governedEvaluatorSchema>;

export const governanceSchema = z.object({
  state: taskStateSchema,
  evaluators: z.array(governedEvaluatorSchema),
  lineage: z
    .array(
      z.object({
        seq: z.int(),
        at: timeSchema,
        type: z.string(),
        by: z.string(),
        text: z.string(),
        motion: z.int().nullable(),
      }),
    )
    .describe("The latest entries at which power moved, newest first"),
  gate: z
    .object({ allow: z.int(), hold: z.int(), block: z.int(), waiting: z.int() })
    .describe("Answers of the last 7 days, and open holds"),
});
export type Governance = z.infer<typeof governanceSchema>;
