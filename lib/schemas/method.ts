import { z } from "zod";
import { caseIdSchema, evaluatorKeySchema, nameSchema, prose } from "./common";

/** Text that is matched exactly as typed, so it is not trimmed. */
const literal = z
  .string()
  .min(1)
  .max(2_000)
  .refine((text) => !text.includes("\0") && text.isWellFormed(), "Must not hold a NUL or half a surrogate pair");

const reads = {
  evidenceRef: literal.optional().describe("Read this item of the evidence packet, instead of the output"),
  field: z
    .string()
    .max(500)
    .regex(/^\/[^\0\p{Cs}]*$/u, "Expected a JSON Pointer, such as /refund/amount")
    .optional()
    .describe("Read this field of it, as a JSON Pointer"),
};
const ignoreCase = z.boolean().optional();
const expected = literal.optional().describe("By default, the case's reference");
const values = z.array(literal).min(1).max(5_000);

const checkSchemas = [
  z.strictObject({ kind: z.literal("equals"), ...reads, value: expected, ignoreCase }),
  z.strictObject({ kind: z.literal("contains"), ...reads, value: expected, ignoreCase }),
  z.strictObject({
    kind: z.literal("regex"),
    ...reads,
    pattern: literal.describe("In RE2 syntax, which runs in linear time"),
    forbid: z.boolean().optional().describe("Fail on a match, instead of passing"),
    ignoreCase,
  }),
  z.strictObject({ kind: z.literal("json-schema"), ...reads, schema: z.record(z.string(), z.unknown()) }),
  z
    .strictObject({ kind: z.literal("bounds"), ...reads, min: z.number().optional(), max: z.number().optional() })
    .refine(({ min, max }) => min !== undefined || max !== undefined, "Give min, max or both")
    .refine(({ min = -Infinity, max = Infinity }) => min <= max, "min is above max"),
  z.strictObject({ kind: z.literal("allow-list"), ...reads, values, ignoreCase }),
  z.strictObject({ kind: z.literal("deny-list"), ...reads, values, ignoreCase }),
] as const;

export const MOST_EXAMPLES = 20;

const examplesSchema = z
  .array(z.strictObject({ case: caseIdSchema, verdict: z.enum(["pass", "fail"]), note: prose().optional() }))
  .max(MOST_EXAMPLES)
  .refine((examples) => new Set(examples.map((it) => it.case)).size === examples.length, "A case is listed twice")
  .describe("Cases shown with their answer. A note is answered as its digest, which may be sent again in its place");

/** Room for a reasoning model to think before it answers, and within what GPT-4o may write. */
export const DEFAULT_MAX_TOKENS = 16_000;

export const reasoningEffortSchema = z.enum(["none", "minimal", "low", "medium", "high", "xhigh"]);

export const judgeSchema = z.strictObject({
  kind: z.literal("judge"),
  endpoint: nameSchema,
  model: nameSchema,
  prompt: prose(20_000),
  rubric: z
    .strictObject({ ref: nameSchema, version: z.int32().min(1).optional().describe("By default, the one in force") })
    .optional(),
  examples: examplesSchema.optional(),
  temperature: z.number().min(0).max(2).optional().describe("Left to the endpoint if absent"),
  reasoningEffort: reasoningEffortSchema.optional().describe("For a reasoning model. Left to the endpoint if absent"),
  maxTokens: z.int().min(16).max(200_000).default(DEFAULT_MAX_TOKENS).describe("Thinking counts toward it"),
});

export const thresholdSchema = z
  .strictObject({
    kind: z.literal("threshold"),
    of: evaluatorKeySchema.describe("The judge whose scores are cut"),
    passAt: z.number().optional().describe("Scores from here up pass"),
    failAt: z.number().optional().describe("For a score of something bad: scores from here up fail"),
  })
  .refine(
    ({ passAt, failAt }) => (passAt === undefined) !== (failAt === undefined),
    "Give passAt or failAt, and not both",
  );
export type ThresholdMethod = z.infer<typeof thresholdSchema>;

/** No token is shorter than a byte, so the most is within the 8,192 tokens that OpenAI's models read. */
export const EMBEDDED_BYTES = { min: 100, max: 8_000 };

export const embeddingsSchema = z.strictObject({
  endpoint: nameSchema,
  model: nameSchema,
  maxBytes: z
    .int()
    .min(EMBEDDED_BYTES.min)
    .max(EMBEDDED_BYTES.max)
    .default(EMBEDDED_BYTES.max)
    .describe("A longer output is cut to this before it is sent"),
});
export type Embeddings = z.infer<typeof embeddingsSchema>;

const classifierSchema = z.strictObject({
  kind: z.literal("classifier"),
  teacher: evaluatorKeySchema.optional().describe("A judge whose verdicts it also learns from, if they help"),
  embeddings: embeddingsSchema.optional().describe("A model whose embedding of the output it reads beside the words"),
});
export type ClassifierMethod = z.infer<typeof classifierSchema>;

export const bandSchema = z
  .strictObject({
    failBelow: z.number().nullable().describe("The first judge fails a score under this. Null for none"),
    passAbove: z.number().nullable().describe("The first judge passes a score over this. Null for none"),
    reversed: z.boolean().optional().describe("Its scores are higher for failures, and are negated first"),
  })
  .refine((it) => (it.failBelow ?? -Infinity) <= (it.passAbove ?? Infinity), "failBelow is over passAbove");
export type CascadeBand = z.infer<typeof bandSchema>;

const cascadeSchema = z.strictObject({
  kind: z.literal("cascade"),
  first: evaluatorKeySchema.describe("A cheap judge that gives scores"),
  then: evaluatorKeySchema.describe("The judge that takes what the first leaves"),
  band: bandSchema.optional().describe("By default, the one that decides most and loses at most a point of each rate"),
});
export type CascadeMethod = z.infer<typeof cascadeSchema>;

/** How the console runs an evaluator. All of it belongs to the version. */
export const methodSchema = z.discriminatedUnion("kind", [
  ...checkSchemas,
  judgeSchema,
  thresholdSchema,
  classifierSchema,
  cascadeSchema,
]);
export type Method = z.infer<typeof methodSchema>;
export type JudgeMethod = z.infer<typeof judgeSchema>;
export type CheckMethod = z.infer<(typeof checkSchemas)[number]>;
