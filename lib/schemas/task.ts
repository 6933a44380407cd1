import { z } from "zod";
import { timeSchema } from "./common";
import { declarationSchema, evaluatorSchema, positionSchema } from "./declaration";
import { policySchema } from "./policy";

export const taskStatusSchema = z.enum(["active", "pending"]);

export const scopePositionSchema = z.object({
  scope: z.string().nullable(),
  position: positionSchema,
  since: timeSchema,
});

export const declaredSchema = z.object({
  task: z.string(),
  version: z.int(),
  status: taskStatusSchema,
  waitsBecause: z.string().nullable().describe("Why a pending declaration needs a motion"),
});
export type Declared = z.infer<typeof declaredSchema>;

export const taskSummarySchema = z.object({
  task: z.string(),
  description: z.string(),
  version: z.int(),
  status: taskStatusSchema,
  position: positionSchema.describe("The lowest position of any scope"),
  positions: z.array(scopePositionSchema),
  simulated: z.boolean(),
  caseCount: z.int(),
});
export type TaskSummary = z.infer<typeof taskSummarySchema>;

export const taskDetailSchema = taskSummarySchema.extend({
  policy: policySchema,
  policyVersion: z.int(),
  archived: z.boolean(),
  replaced: z.array(z.string()).describe("The keys of the judges that have handed their authority to another"),
  governed: z.boolean().describe("True when changes need a motion"),
  latestVersion: z.int().describe("Above `version` while a declaration waits for a motion"),
  declaration: declarationSchema,
  evaluators: z.array(evaluatorSchema.extend({ key: z.string(), suspended: z.boolean() })),
  classes: z.array(z.string()),
  scopes: z.array(z.string()).describe("Those that its cases name"),
  workers: z.array(z.string()),
  has: z
    .object({
      labels: z.boolean(),
      samples: z.boolean().describe("A sample, or any other case that was queued for a label"),
      disputes: z.boolean().describe("An open one"),
      suites: z.boolean(),
      motions: z.boolean(),
    })
    .describe("Whether it has any of each"),
});
export type TaskDetail = z.infer<typeof taskDetailSchema>;
