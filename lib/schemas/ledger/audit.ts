import { z } from "zod";
import { nameSchema, nextCursorSchema, pageFields, rangeFields, rowIdSchema } from "../common";
import { ledgerRecordSchema } from ".";

const ledgerFaultSchema = z.object({
  seq: z.int().nullable().describe("The entry at fault, or the one that the changed row contradicts"),
  task: z.string().nullable(),
  message: z.string(),
});
export type LedgerFault = z.infer<typeof ledgerFaultSchema>;

export const verifyQuerySchema = z.object({
  head: z
    .string()
    .trim()
    .toLowerCase()
    .regex(/^[0-9a-f]{64}$/, "Expected the 64 hexadecimal digits of a SHA-256 hash")
    .optional()
    .describe("A head that was kept elsewhere, which must still be in the chain"),
});

export const verificationSchema = z.object({
  ok: z.boolean(),
  entries: z.int(),
  head: z.string().describe("The hash of the newest entry"),
  keptHeadSeq: z.int().nullable().describe("The entry that has the hash given as `head`"),
  faults: z.array(ledgerFaultSchema).describe("The first hundred"),
});
export type Verification = z.infer<typeof verificationSchema>;

export const ledgerQuerySchema = z.object({
  task: nameSchema.optional(),
  type: nameSchema.optional().describe("Types of event, or the parts before their dots, separated by commas"),
  actor: nameSchema.optional().describe("The id of a person or a key"),
  seq: rowIdSchema.optional().describe("One entry"),
  ...rangeFields,
  ...pageFields,
  cursor: rowIdSchema.optional(),
});
export type LedgerQuery = z.infer<typeof ledgerQuerySchema>;

export const ledgerEntrySchema = z.object({
  seq: z.int(),
  at: ledgerRecordSchema.shape.at,
  task: z.string().nullable(),
  type: z.string(),
  actor: ledgerRecordSchema.shape.actor.nullable().describe("Null if the body cannot be read"),
  event: ledgerRecordSchema.shape.event.nullable(),
  sentence: z.string().describe("What the actor did, in plain words"),
  body: z.string().describe("The exact text that was hashed"),
  prevHash: z.string(),
  hash: z.string().describe("SHA-256 of prevHash followed by body"),
});
export type LedgerEntry = z.infer<typeof ledgerEntrySchema>;

export const ledgerPageSchema = z.object({
  entries: z.array(ledgerEntrySchema),
  head: z.object({ seq: z.int(), hash: z.string() }),
  nextCursor: nextCursorSchema,
});
export type LedgerPage = z.infer<typeof ledgerPageSchema>;
