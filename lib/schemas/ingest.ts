import { z } from "zod";
import { LIMITS } from "@/lib/common/limits";
import { tooLarge } from "@/lib/common/problem";
import { caseIdSchema, evaluatorKeySchema, instantSchema, nameSchema } from "./common";

export const verdictValueSchema = z.enum(["pass", "fail", "insufficient-evidence", "error"]);
export type VerdictValue = z.infer<typeof verdictValueSchema>;

/** A verdict as a program sends it, which may use the screens' word for an abstention. */
export const sentVerdictValueSchema = z
  .enum([...verdictValueSchema.options, "abstained"])
  .transform((it) => (it === "abstained" ? "insufficient-evidence" : it))
  .pipe(verdictValueSchema);

/** A verdict as it is stored, counted and shown. */
export const outcomeSchema = z.enum(["pass", "fail", "abstained", "error"]);
export type Outcome = z.infer<typeof outcomeSchema>;
export const toOutcome = (verdict: VerdictValue): Outcome =>
  verdict === "insufficient-evidence" ? "abstained" : verdict;
export const toVerdictValue = (it: Outcome): VerdictValue => (it === "abstained" ? "insufficient-evidence" : it);

export const goldStateSchema = z.enum(["pass", "fail", "disputed", "ambiguous", "cannot-judge", "pending"]);
export type GoldState = z.infer<typeof goldStateSchema>;

const content = z
  .unknown()
  .refine((value) => value !== undefined, "Required")
  .describe("Text, or any JSON");

/** A list that is too long is refused before any of its items is looked at. */
const batch = <Item extends z.ZodType>(item: Item, most: number, what: string) =>
  z.preprocess(
    (items) => {
      if (Array.isArray(items) && items.length > most) {
        throw tooLarge(
          `A request may hold ${most.toLocaleString("en")} ${what}, and this has ${items.length.toLocaleString("en")}.`,
        );
      }
      return items;
    },
    z.array(z.compile(item)).max(most),
  );

export const criterionResultSchema = z.strictObject({
  criterionId: nameSchema,
  result: sentVerdictValueSchema,
  evidenceRefs: z.array(z.string()).max(1_000).default([]),
  reason: z.string().nullish(),
});
export type CriterionResult = z.infer<typeof criterionResultSchema>;

const verdictFields = {
  evaluator: evaluatorKeySchema,
  verdict: sentVerdictValueSchema,
  attempt: z.int32().min(1).nullish(),
  reason: z.string().nullish(),
  score: z.number().nullish(),
  costUsd: z.number().min(0).max(1e9).nullish(),
  latencyMs: z.number().min(0).max(1e12).nullish(),
  at: instantSchema.nullish(),
  subjectDigest: z.string().max(100).nullish(),
  configDigest: nameSchema.nullish(),
  criteria: z.array(criterionResultSchema).max(100).nullish(),
};

export const inlineVerdictSchema = z.strictObject(verdictFields);
export type InlineVerdict = z.infer<typeof inlineVerdictSchema>;

export const newVerdictSchema = z.strictObject({ case: caseIdSchema, ...verdictFields });
export type NewVerdict = z.infer<typeof newVerdictSchema>;

export const evidencePacketSchema = z.strictObject({
  items: z.array(z.strictObject({ ref: z.string().min(1), content })),
});
export type EvidencePacket = z.infer<typeof evidencePacketSchema>;

export const newCaseSchema = z.strictObject({
  id: caseIdSchema,
  input: content,
  output: content,
  reference: z.unknown().optional(),
  class: nameSchema.nullish(),
  group: nameSchema.nullish().describe("Names cases that are not independent, such as the turns of one conversation"),
  scope: nameSchema.nullish(),
  worker: nameSchema.nullish(),
  occurredAt: instantSchema.nullish(),
  metadata: z.unknown().optional(),
  scenario: nameSchema.nullish(),
  trial: z.int32().min(0).nullish(),
  intent: z.unknown().optional(),
  evidence: evidencePacketSchema.nullish(),
  verdicts: z.array(inlineVerdictSchema).max(1_000).nullish(),
});
export type NewCase = z.infer<typeof newCaseSchema>;

// A program may send a score alone. What is stored always has a verdict.
const sentVerdictField = {
  verdict: sentVerdictValueSchema
    .nullish()
    .describe("May be left out beside a score, if the evaluator has a pass line"),
};
export const sentVerdictSchema = newVerdictSchema.extend(sentVerdictField);
export type SentVerdict = z.infer<typeof sentVerdictSchema>;

export const sentInlineVerdictSchema = inlineVerdictSchema.extend(sentVerdictField);
export const sentCaseSchema = newCaseSchema.extend({
  verdicts: z.array(sentInlineVerdictSchema).max(1_000).nullish(),
});
export type SentCase = z.infer<typeof sentCaseSchema>;

export const newCasesSchema = z.strictObject({ cases: batch(sentCaseSchema, LIMITS.casesPerRequest, "cases") });
export const newVerdictsSchema = z.strictObject({
  verdicts: batch(sentVerdictSchema, LIMITS.verdictsPerRequest, "verdicts"),
});
