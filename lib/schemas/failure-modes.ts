import { z } from "zod";
import { nameSchema, prose, rateSchema } from "./common";
import { evaluatorSchema } from "./declaration";

export const failureModeQuerySchema = z.object({
  property: nameSchema.optional().describe("By default the first property that has labels"),
  tag: nameSchema.optional().describe("A failure mode to follow in the breakdowns, beside the commonest"),
});
export type FailureModeQuery = z.infer<typeof failureModeQuerySchema>;

const partSchema = z.object({
  cases: z.int().describe("How many of the counted failures, as a plain count"),
  share: rateSchema.describe("Of the failures, weighted by their samples"),
});
const modeSchema = partSchema.extend({ tag: z.string() });

const figuresSchema = z.object({
  passRate: rateSchema,
  labelled: z.int().describe("The cases behind the pass rate: counted, with a gold pass or fail"),
  sealed: z.int().describe("Those of them that are in the test set. They are in no other figure"),
  failures: z.int().describe("The counted failures among the working labels"),
  tags: z.array(modeSchema).describe("The largest share first. A failure may have several"),
});
export type Figures = z.infer<typeof figuresSchema>;

const namedFigures = z.array(figuresSchema.extend({ name: z.string() }));

export const failureModesSchema = figuresSchema.extend({
  property: z.string(),
  untagged: partSchema,
  disputed: z.int().describe("Sampled working cases that are in no figure until an owner rules on them"),
  otherTags: z
    .array(z.object({ tag: z.string(), cases: z.int() }))
    .describe("Tags on no counted failure, as on hand-picked or unlabelled cases, with plain counts"),
  tagsLeftOut: z.int().describe("Rarer tags, beyond the 200 of each list"),
  followed: z.array(z.string()).describe("The tags in each row of the breakdowns"),
  byClass: namedFigures.describe("The 50 with the most labels"),
  otherClasses: figuresSchema.extend({ classes: z.int() }).nullable().describe("The rest as one"),
  byWorker: namedFigures.describe("The 50 with the most labels"),
  overTime: z.array(figuresSchema.extend({ from: z.iso.date(), to: z.iso.date() })),
});
export type FailureModes = z.infer<typeof failureModesSchema>;

export const newPropertySchema = z.strictObject({
  property: evaluatorSchema.shape.property,
  criterion: z.strictObject({ id: nameSchema, text: prose() }).describe("The first criterion of its rubric"),
});
export type NewProperty = z.infer<typeof newPropertySchema>;

export const proposalRequestSchema = z.strictObject({
  property: failureModeQuerySchema.shape.property,
  endpoint: nameSchema,
  model: nameSchema,
});
export type ProposalRequest = z.infer<typeof proposalRequestSchema>;

export const proposalsSchema = z.object({
  proposals: z.array(
    z.object({
      tag: z.string(),
      description: z.string(),
      cases: z.array(z.object({ id: z.string(), note: z.string() })).describe("Those that do not have the tag yet"),
    }),
  ),
  read: z.int().describe("How many cases' notes the model was given"),
  costUsd: z.number().nullable(),
});
export type Proposals = z.infer<typeof proposalsSchema>;
