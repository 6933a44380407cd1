import { z } from "zod";
import { LIMITS } from "@/lib/common/limits";
import { caseIdSchema, nameSchema, taskNameSchema, writtenSchema } from "./common";
import { evaluatorSchema } from "./declaration";
import { sentVerdictValueSchema } from "./ingest";

// The records of the Progressive Autonomy Architecture (PAA), as its own JSON Schemas define them. Beyond those, only
// what becomes an id or a name here is held to our limits on them.

export const EVIDENCE_VERSIONS = [
  "paa-evidence-record/0.1.0-draft",
  "paa-evidence-record/0.2.0-draft",
  "paa-evidence-record/0.3.0-draft",
] as const;
export const OPERATING_VERSION = "paa-operating-record/0.1.0-draft";

const text = z.string().min(1);
const id = text.pipe(caseIdSchema.out);
const time = z.iso.datetime({ offset: true, error: "Expected a time with its zone, such as 2026-01-31T09:30:00Z" });
const quantity = z.number().min(0).nullable();
const workerSchema = z.strictObject({ id: text, version: text, configuration_ref: text });

const envelope = {
  record_id: id,
  task: taskNameSchema,
  declaration_version: z.int().min(1),
  scope: text.nullable(),
  subject: z.strictObject({ kind: z.enum(["case", "run"]), id }),
  timestamps: z.strictObject({ started_at: time, completed_at: time, recorded_at: time }),
  source_references: z
    .array(text)
    .min(1)
    .refine((all) => new Set(all).size === all.length, "A reference is listed twice"),
};

export const evidenceRecordSchema = z
  .strictObject({
    record_schema: z.enum(EVIDENCE_VERSIONS),
    ...envelope,
    boundary: z.strictObject({ input_ref: text, output_ref: text.nullable() }),
    evaluator: evaluatorSchema,
    verdict: z.strictObject({
      value: z.union([text, z.number()], { error: "Expected a word or a number" }),
      reason_codes: z.array(text),
    }),
    worker: workerSchema.optional(),
    producer: z.strictObject({ id: nameSchema, version: text }),
    payload_schema: z.string().regex(/^[a-z][a-z\d+.-]*:\S+$/i, "Expected a URI"),
    payload: z.record(z.string(), z.unknown()),
  })
  .refine((it) => !it.worker || it.record_schema !== EVIDENCE_VERSIONS[0], {
    path: ["worker"],
    message: "A record names its worker only from version 0.2.0 on",
  })
  .refine((it) => typeof it.verdict.value === "string" || it.record_schema === EVIDENCE_VERSIONS[2], {
    path: ["verdict", "value"],
    message: "A verdict may be a number only from version 0.3.0 on",
  });
export type EvidenceRecord = z.infer<typeof evidenceRecordSchema>;

const priceSchema = z.strictObject({ currency: text, amount: z.number().min(0), basis: text }).nullable();

export const operatingRecordSchema = z.strictObject({
  record_schema: z.literal(OPERATING_VERSION),
  ...envelope,
  worker: workerSchema,
  usage: z
    .record(text, quantity)
    .refine((usage) => Object.keys(usage).length > 0, "Give a quantity, or null if none is known")
    .nullable(),
  price: priceSchema,
  components: z.array(z.strictObject({ kind: text, quantity, unit: text, price: priceSchema })).optional(),
});
export type OperatingRecord = z.infer<typeof operatingRecordSchema>;

export const paaRecordSchema = z.discriminatedUnion("record_schema", [evidenceRecordSchema, operatingRecordSchema]);
export type PaaRecord = z.infer<typeof paaRecordSchema>;

export const isOperating = (record: PaaRecord): record is OperatingRecord => record.record_schema === OPERATING_VERSION;

export const paaImportSchema = z.strictObject({
  records: z.array(paaRecordSchema).min(1).max(LIMITS.casesPerRequest),
  values: z
    .record(z.string().max(200), sentVerdictValueSchema)
    .optional()
    .describe('What the records\' own verdict words mean, as in {"approve": "pass"}'),
  passAt: z.number().optional().describe("A numeric verdict at or above this passes"),
});
export type PaaImport = z.infer<typeof paaImportSchema>;

export const paaImportedSchema = z.object({
  records: writtenSchema,
  cases: z.int(),
  verdicts: z.int(),
  labels: z.int(),
  operating: z.int(),
});
export type PaaImported = z.infer<typeof paaImportedSchema>;

/** The `payload` of the evidence records that Touchstone writes. It holds no free text, so erasure changes no hash. */
export const PAYLOAD_URI = "urn:touchstone:paa-payload:1";
export const payloadSchema = z.strictObject({
  subject_sha256: z.string().describe("Of the case's input and output"),
  class: z.string().nullable(),
  worker: z.string().nullable(),
  score: z.number().nullable(),
  attempt: z.int().min(1).optional().describe("Of a verdict"),
  counted: z.boolean().optional().describe("Of a verdict: true for the first attempt that is not an error"),
  adjudication: z.boolean().optional().describe("Of a label: true for an owner's ruling"),
  imported: z.boolean().optional().describe("Of a label"),
});
export type Payload = z.infer<typeof payloadSchema>;

export const paaExportQuerySchema = z.object({
  kind: z
    .enum(["archive", "declarations", "evidence-records", "operating-records", "decision-artifacts", "autonomy-events"])
    .default("archive")
    .describe("A zip of everything, or one kind as JSON Lines"),
});
export type PaaExportQuery = z.infer<typeof paaExportQuerySchema>;
