import { stringifyJson } from "@/lib/common/json";
import type { EvidencePacket, InlineVerdict } from "@/lib/schemas/ingest";

/** All that an evaluator sees of a case. Metadata, other verdicts and gold are not among it. */
export type Subject = {
  input: unknown;
  output: unknown;
  reference: unknown;
  intent: unknown;
  evidence: EvidencePacket | null;
};

export type Judgement = Pick<InlineVerdict, "verdict" | "reason" | "score" | "costUsd" | "latencyMs" | "criteria">;

export const asText = (value: unknown) => (typeof value === "string" ? value : stringifyJson(value));
