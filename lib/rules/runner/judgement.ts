import type { z } from "zod";
import { stringifyJson } from "@/lib/common/json";
import type { EvidencePacket } from "@/lib/schemas/ingest";
import type { judgementSchema } from "@/lib/schemas/stored";

/** All that an evaluator sees of a case. Metadata, other verdicts and gold are not among it. */
export type Subject = {
  input: unknown;
  output: unknown;
  reference: unknown;
  intent: unknown;
  evidence: EvidencePacket | null;
};

export type Judgement = z.infer<typeof judgementSchema>;

/** After this many failed calls in a row work stops, so that an outage does not turn a backlog into errors. */
export const FAILURES_IN_A_ROW = 20;

export const asText = (value: unknown) => (typeof value === "string" ? value : stringifyJson(value));
