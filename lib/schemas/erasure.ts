import { z } from "zod";
import { caseIdSchema, prose, timeSchema, wasSchema } from "./common";

export const erasureSchema = z.strictObject({ cases: z.array(caseIdSchema).min(1).max(1_000), reason: prose() });
export type Erasure = z.infer<typeof erasureSchema>;

export const erasedSchema = z.object({ erased: z.int(), alreadyErased: z.int() });
export type Erased = z.infer<typeof erasedSchema>;

export const retentionDaysSchema = z
  .int()
  .min(1)
  .max(36_500)
  .nullable()
  .describe("How many days after its arrival a case's text is erased. Null keeps it for ever.");

export const retentionChangeSchema = z.strictObject({ days: retentionDaysSchema, reason: prose(), was: wasSchema });
export type RetentionChange = z.infer<typeof retentionChangeSchema>;

export const retentionSchema = z.object({ task: z.string(), days: retentionDaysSchema });
export type Retention = z.infer<typeof retentionSchema>;

export const exampleJudgeSchema = z.object({ evaluator: z.string(), case: z.string(), receivedAt: timeSchema });
export type ExampleJudge = z.infer<typeof exampleJudgeSchema>;
