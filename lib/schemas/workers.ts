import { z } from "zod";
import { nameSchema, rateSchema } from "./common";

const property = nameSchema.optional().describe("Whose gold is read. By default the one with the most");

export const workersQuerySchema = z.object({ property });
export type WorkersQuery = z.infer<typeof workersQuerySchema>;

const workerSchema = z.object({
  worker: z.string().nullable().describe("Null for the cases that name none"),
  cases: z.int(),
  firstDay: z.iso.date(),
  lastDay: z.iso.date(),
  passRate: rateSchema.nullable(),
  source: z
    .enum(["labels", "judge"])
    .nullable()
    .describe("`judge` is a judge's verdicts, corrected by its error rates, while the labels are too few"),
  judge: z.string().nullable().describe("With `judge`: which one"),
  explanation: z.string().describe("What the rate rests on, or why there is none"),
  labelled: z.int().describe("Its counted cases with gold of pass or fail"),
  fails: z.int().describe("The working labels among them that are a fail"),
  sealed: z.int().describe("Those that are held out. They count only where one worker did all the task's cases"),
  through: z.iso.date().nullable().describe("The day of its last labelled case"),
});
export type WorkerRate = z.infer<typeof workerSchema>;

export const workersSchema = z.object({
  property: z.string(),
  workers: z.array(workerSchema).describe("The 50 that worked last, the newest to arrive first"),
  otherWorkers: z.int(),
});
export type Workers = z.infer<typeof workersSchema>;

export const workerComparisonQuerySchema = z.object({
  property,
  a: nameSchema,
  b: nameSchema.optional().describe("By default the cases that name no worker"),
});
export type WorkerComparisonQuery = z.infer<typeof workerComparisonQuerySchema>;

export const pairedResultSchema = z.enum(["better", "worse", "same"]);
export type PairedResult = z.infer<typeof pairedResultSchema>;

const sideSchema = z.object({
  worker: z.string(),
  passRate: rateSchema.describe("On the shared inputs, each counting once"),
  labelled: z.int(),
});
const inputsSchema = z.object({ inputs: z.int(), cases: z.int().describe("a's labelled cases on those inputs") });

export const workerComparisonSchema = z.object({
  property: z.string(),
  result: z
    .enum(["better", "worse", "alike", "unknown"])
    .describe("Of a against b. `alike`: the whole interval lies within the policy's `margin`"),
  answer: z.string().describe("The result in a sentence"),
  nextStep: z.string().nullable().describe("With `unknown`: what would settle it"),
  sharedInputs: z.int().describe("Inputs that both answered, among the newest 100,000 cases of each"),
  sampledInputs: z.int().describe("Those on which a labelled sample covers both answers. The rates are of these"),
  unlabelled: z.int().describe("Cases on shared inputs that have no gold yet"),
  a: sideSchema,
  b: sideSchema.extend({ worker: workerSchema.shape.worker }),
  difference: rateSchema.describe("a less b, from -1 to 1"),
  pairs: z
    .object({ better: inputsSchema, worse: inputsSchema, same: inputsSchema })
    .describe("Plain counts of the inputs on which both have a label, by how a did"),
  labelsNeeded: z.int().nullable().describe("With `unknown`: about how many more labels on shared inputs would tell"),
});
export type WorkerComparison = z.infer<typeof workerComparisonSchema>;
