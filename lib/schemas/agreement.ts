import { z } from "zod";
import { caseGoldSchema } from "./case";
import { nameSchema } from "./common";

export const agreementQuerySchema = z.object({
  property: nameSchema.optional().describe("By default the first that people have labelled"),
  class: nameSchema.optional(),
});
export type AgreementQuery = z.infer<typeof agreementQuerySchema>;

const matchSchema = z.object({
  cases: z.int(),
  agreement: z.number().nullable().describe("The share of pairs that gave the same answer"),
  kappa: z.number().nullable().describe("Cohen's; null where chance alone gives full agreement"),
});

const summarySchema = z.object({
  overlapped: z.int().describe("Cases with two or more labels"),
  differed: z.int().describe("Those whose labels differ, whether or not an owner has ruled since"),
  disputed: z.int().describe("Those that still wait for a ruling"),
  alpha: z.number().nullable().describe("Krippendorff's, over all the people"),
  agreement: z.number().nullable().describe("The share of pairs of labels on one case that are the same"),
  judges: z
    .array(matchSchema.extend({ key: z.string() }))
    .describe("Each grader's passes and fails against each person's label, on the overlapped cases"),
});
export type AgreementSummary = z.infer<typeof summarySchema>;

export const agreementSchema = summarySchema.extend({
  property: z.string().nullable(),
  pairs: z.array(matchSchema.extend({ a: z.string(), b: z.string() })),
  classes: z.array(summarySchema.extend({ class: z.string().nullable(), persistent: z.boolean() })),
});
export type Agreement = z.infer<typeof agreementSchema>;

export const adjudicationSchema = z.strictObject({
  property: nameSchema,
  verdict: z.enum(["pass", "fail", "ambiguous"]),
  reason: z.string().trim().min(1).max(20_000),
  supersedes: z.int32().optional().describe("The id of the ruling that this one corrects"),
});
export type Adjudication = z.infer<typeof adjudicationSchema>;

export const ruledSchema = caseGoldSchema.pick({ property: true, verdict: true }).extend({ label: z.int() });
export type Ruled = z.infer<typeof ruledSchema>;
