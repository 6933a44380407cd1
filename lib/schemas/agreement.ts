import { z } from "zod";
import { caseGoldSchema } from "./case";
import { nameSchema, prose, timeSchema } from "./common";
import { rateChangeSchema } from "./void";

export const agreementQuerySchema = z.object({
  property: nameSchema.optional().describe("By default the first that people have labelled"),
  class: nameSchema.optional(),
  epsilon: z.coerce.number().min(0).max(1).optional().describe("The judge's handicap in `altTest`; 0.15 if absent"),
  pairs: z.coerce.number().int().min(1).optional().describe("The most pairs of people to list; 1,000 if absent"),
});
export type AgreementQuery = z.infer<typeof agreementQuerySchema>;

const matchSchema = z.object({
  cases: z.int(),
  agreement: z.number().nullable().describe("The share of pairs that gave the same answer"),
  kappa: z.number().nullable().describe("Cohen's; null where chance alone gives full agreement"),
});

const summarySchema = z.object({
  overlapped: z.int().describe("Cases with two or more labels, not counting follow-up reads"),
  differed: z.int().describe("Those whose labels differ, whether or not an owner has ruled since"),
  disputed: z.int().describe("Open disputes: cases that people differ on, skipped, could not judge or challenged"),
  alpha: z.number().nullable().describe("Krippendorff's, over all the people"),
  agreement: z.number().nullable().describe("The share of pairs of labels on one case that are the same"),
  judges: z
    .array(matchSchema.extend({ key: z.string() }))
    .describe("Each judge's passes and fails against each person's label, on the overlapped cases"),
});
export type AgreementSummary = z.infer<typeof summarySchema>;

const standingSchema = z.object({
  checked: z.int().describe("On cases that someone else read too, and whose gold is settled"),
  stood: z.int().describe("Those that the gold agrees with"),
});

const reviewerProgressSchema = z.object({
  name: z.string(),
  imported: z.boolean().describe("True for a column of an imported file"),
  labels: z.int(),
  lastWeek: z.int().describe("Labels of the last seven days"),
  skipped: z.int(),
  cannotJudge: z.int(),
  lastAt: timeSchema.nullable(),
  passes: standingSchema,
  fails: standingSchema,
});
export type ReviewerProgress = z.infer<typeof reviewerProgressSchema>;

const altTestSchema = z.object({
  key: z.string(),
  winningRate: z
    .number()
    .describe("The share of people that it passes the test against. At 0.5 it can stand in for one"),
  advantage: z.number().describe("How often it matches the other people at least as well as the one left out"),
  people: z.int().describe("Those tested: each has 30 or more cases that the judge and someone else decided too"),
});

export const agreementSchema = summarySchema.extend({
  property: z.string().nullable(),
  pairs: z.array(matchSchema.extend({ a: z.string(), b: z.string() })).describe("Those who share the most cases first"),
  otherPairs: z.int().describe("How many more pairs share a case"),
  classes: z
    .array(summarySchema.extend({ class: z.string().nullable(), persistent: z.boolean() }))
    .describe("The 50 with the most overlapped cases, and every class with persistent disagreement"),
  otherClasses: summarySchema.extend({ classes: z.int() }).nullable().describe("The rest as one"),
  reviewers: z.array(reviewerProgressSchema),
  epsilon: z.number(),
  altTest: z
    .array(altTestSchema)
    .describe("The alternative annotator test of each judge; empty with under three people"),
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

export const newChallengeSchema = z.strictObject({ property: nameSchema, reason: prose() });
export type NewChallenge = z.infer<typeof newChallengeSchema>;

export const challengedSchema = z.object({
  sentTo: z.enum(["reviewer", "owner"]).describe("`owner` if no other reviewer can read it blind"),
  ledgerSeq: z.int(),
});
export type Challenged = z.infer<typeof challengedSchema>;

export const majorityRulingSchema = z.strictObject({ property: nameSchema, reason: prose() });
export type MajorityRuling = z.infer<typeof majorityRulingSchema>;

export const majorityRuledSchema = z.object({
  settled: z.int(),
  fails: z.int().describe("Those settled as fail; the rest are passes"),
  left: z.int().describe("Disputes that are still open"),
});
export type MajorityRuled = z.infer<typeof majorityRuledSchema>;

export const majorityPreviewSchema = majorityRuledSchema.extend({ evaluators: z.array(rateChangeSchema) });
export type MajorityPreview = z.infer<typeof majorityPreviewSchema>;

export const unconfirmedFailsSchema = z.object({
  properties: z.array(
    z.object({
      property: z.string(),
      waiting: z.int().describe("Fails that are queued for a second reviewer"),
      noReader: z.int().describe("Fails for which the task has no second reviewer"),
    }),
  ),
});
export type UnconfirmedFails = z.infer<typeof unconfirmedFailsSchema>;
