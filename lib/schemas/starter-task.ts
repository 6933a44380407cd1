import { z } from "zod";
import { nameSchema, prose, taskNameSchema } from "./common";
import { policySchema } from "./policy";

export const starterTaskSchema = z.strictObject({
  name: taskNameSchema,
  property: nameSchema.max(100).describe("What people label"),
  description: prose().optional(),
  criteria: z.array(prose()).max(100).default([]).describe("What must be true for a case to pass"),
  judge: nameSchema.optional().describe("The version of an LLM judge, which starts as advisory"),
  bars: policySchema.pick({ minTpr: true, minTnr: true }).partial().optional(),
});
export type StarterTask = z.infer<typeof starterTaskSchema>;
