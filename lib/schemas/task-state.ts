import { z } from "zod";
import { timeSchema } from "./common";
import { storedDeclarationSchema } from "./declaration";
import { policySchema } from "./policy";
import { scopePositionSchema, taskStatusSchema } from "./task";

const scope = z.string().nullable();

/** All that is governed about a task. It is the fold of the task's ledger entries, and nothing else writes it. */
export const taskStateSchema = z.object({
  status: taskStatusSchema.describe("Pending until a first declaration takes effect"),
  declaration: storedDeclarationSchema,
  latestVersion: z.int().describe("The highest version that took effect or was offered"),
  positions: z.array(scopePositionSchema),
  moved: z
    .array(scope)
    .describe("Scopes whose position has ever changed. The others' windows reach back over history."),
  adoptedWithoutEvidence: z.boolean().describe("True if the first version started past hitl, on votes alone"),
  policy: policySchema,
  policyVersion: z.int(),
  rubrics: z.array(z.object({ ref: z.string(), version: z.int() })),
  suspended: z.array(z.string()).describe("The keys of suspended judges"),
  withPeople: z.array(z.string()).describe("Properties that people decide until the next succession"),
  predecessors: z
    .array(z.object({ evaluator: z.string(), predecessor: z.string() }))
    .describe("From whom each judge last took its authority"),
  workers: z
    .array(z.object({ scope, worker: z.string().nullable() }))
    .describe("The approved worker of each scope that has one. A null worker is the unnamed one."),
  archived: z.boolean(),
  mergedClasses: z
    .array(z.object({ from: z.string(), into: z.string() }))
    .describe("Classes that are shown as another"),
  lastHandoffAt: timeSchema.nullable(),
  lastSwapAt: timeSchema.nullable(),
});
export type TaskState = z.infer<typeof taskStateSchema>;
