import { z } from "zod";
import { caseIdSchema, nameSchema, rateSchema, timeSchema } from "./common";
import { evidencePacketSchema, outcomeSchema } from "./ingest";
import { judgeSchema } from "./method";

export const trialSchema = z.object({
  judged: z.int().describe("Cases with working gold that it has judged"),
  missed: z.int().describe("Failures that it passed"),
  falseAlarms: z.int().describe("Good work that it failed"),
  undecided: z.int().describe("Abstentions and errors"),
  tpr: rateSchema.describe("On sampled working gold, weighted, without the groups that it was built from"),
  tnr: rateSchema,
  costUsd: z.number().nullable().describe("The mean for one case, over the newest 1,000"),
  latencyMs: z.number().nullable().describe("The median of the same"),
});
export type Trial = z.infer<typeof trialSchema>;

export const mistakeKindSchema = z.enum(["missed", "falseAlarms", "undecided"]);
export type MistakeKind = z.infer<typeof mistakeKindSchema>;

export const draftMistakeQuerySchema = z.object({
  kind: mistakeKindSchema.optional(),
  cursor: z.coerce.number().pipe(z.int32().min(0)).default(0),
  limit: z.coerce.number().int().min(1).max(50).default(10),
});
export type DraftMistakeQuery = z.infer<typeof draftMistakeQuerySchema>;

export const draftMistakeSchema = z.object({
  id: z.string(),
  content: z.object({
    input: z.unknown(),
    output: z.unknown(),
    reference: z.unknown(),
    intent: z.unknown(),
    evidence: evidencePacketSchema.nullable(),
    erased: z.boolean(),
  }),
  gold: z.enum(["pass", "fail"]),
  notes: z.array(z.string()).describe("What the people who gave that answer wrote, a ruling first"),
  tags: z.array(z.string()),
  verdict: outcomeSchema,
  reason: z.string().nullable(),
});
export type DraftMistake = z.infer<typeof draftMistakeSchema>;

export const promptTrySchema = z.strictObject({ property: nameSchema, method: judgeSchema, case: caseIdSchema });
export type PromptTry = z.infer<typeof promptTrySchema>;

export const sentPromptSchema = z.object({ system: z.string(), user: z.string() });
export type SentPrompt = z.infer<typeof sentPromptSchema>;

export const triedCaseSchema = z.object({
  verdict: outcomeSchema,
  reason: z.string().nullable(),
  costUsd: z.number().nullable(),
  latencyMs: z.number().nullable(),
});
export type TriedCase = z.infer<typeof triedCaseSchema>;

const writerSchema = z.strictObject({ endpoint: nameSchema, model: nameSchema });

export const newImprovementSchema = z.strictObject({
  rounds: z.int().min(1).max(10).default(3),
  capUsd: z.number().positive().max(10_000).default(5).describe("For the rewriting and all its trials together"),
  writer: writerSchema.optional().describe("The model that rewrites the prompt. By default, the judge's own"),
});
export type NewImprovement = z.infer<typeof newImprovementSchema>;

const scoreSchema = z
  .object({ caught: z.int(), failures: z.int(), passed: z.int(), good: z.int() })
  .describe("On the cases that the rewriting never sees: failures caught, and good work passed");
export type CheckScore = z.infer<typeof scoreSchema>;

export const storedRoundSchema = z.object({
  from: z.int().describe("The id of the draft that was rewritten"),
  draft: z.int().nullable().describe("The id of the proposal. Null if the model gave no new prompt"),
  read: z.int().describe("How many mistakes the model read"),
  outcome: z.enum(["untried", "kept", "dropped", "unusable"]),
  problem: z.string().nullable(),
  before: scoreSchema.nullable(),
  after: scoreSchema.nullable(),
});
export type StoredRound = z.infer<typeof storedRoundSchema>;

export const improvementProgressSchema = z.object({
  stage: z.enum(["judging", "rewriting", "checking"]),
  done: z.int(),
  total: z.int(),
});
export type ImprovementProgress = z.infer<typeof improvementProgressSchema>;

export const improvementSchema = z.object({
  status: z.enum(["running", "done", "stopped"]),
  ending: z.string().nullable().describe("Why it ended"),
  writer: writerSchema,
  maxRounds: z.int(),
  capUsd: z.number(),
  costUsd: z.number(),
  studyCases: z.int().describe("Cases whose mistakes the rewriting may read"),
  checkCases: z.int().describe("Cases that decide whether a proposal is kept"),
  progress: improvementProgressSchema.nullable(),
  rounds: z.array(storedRoundSchema.extend({ promptBefore: z.string(), prompt: z.string().nullable() })),
  best: z.object({ id: z.int(), key: z.string() }).describe("The last proposal kept, or the draft that it began from"),
  createdAt: timeSchema,
});
export type ImprovementView = z.infer<typeof improvementSchema>;
