import { sha256 } from "@/lib/common/digest";
import { canonicalJson } from "@/lib/common/json";
import type { Declaration } from "@/lib/schemas/declaration";
import {
  EVIDENCE_VERSIONS,
  OPERATING_VERSION,
  PAYLOAD_URI,
  type EvidenceRecord,
  type OperatingRecord,
  type Payload,
} from "@/lib/schemas/paa";
import { keyOf } from "../../schemas/evaluator-key";
import { declaredScope } from "./record-faults";

/** One verdict or label, with its case and the declaration under which it was given. */
export type Judgement = {
  declaration: Declaration;
  evaluator: string;
  case: { id: string; class: string | null; scope: string | null; worker: string | null; subjectDigest: string };
  /** Unique among the judgements of its case. */
  name: string;
  value: string;
  tags: string[];
  producer: string;
  at: Date;
  receivedAt: Date;
  costUsd: number | null;
  latencyMs: number | null;
  details: Omit<Payload, "subject_sha256" | "class" | "worker">;
};

/** A record's exact bytes, whether as a file or as a line of JSON Lines, and the name by which PAA refers to them. */
export function asFile(record: object) {
  const text = `${canonicalJson(record)}\n`;
  const hash = sha256(text);
  return { text, reference: { evidence_ref: `evidence/paa/${hash}/evidence.json`, evidence_sha256: hash } };
}

const caseUri = (task: string, id: string) => `touchstone:${task}/cases/${encodeURIComponent(id)}`;

function envelopeOf({ declaration, case: subject, name, at, receivedAt, latencyMs }: Judgement) {
  const scope = declaredScope(declaration, subject.scope);
  if (scope === undefined) return null;
  const source = `${caseUri(declaration.task, subject.id)}/${name}`;
  return {
    // The id is a hash, since the case's own id may already be as long as an id may be.
    record_id: sha256(source).slice(0, 32),
    task: declaration.task,
    declaration_version: declaration.version,
    scope,
    subject: { kind: "case" as const, id: subject.id },
    timestamps: {
      started_at: new Date(at.getTime() - (latencyMs ?? 0)).toISOString(),
      completed_at: at.toISOString(),
      recorded_at: receivedAt.toISOString(),
    },
    source_references: [source],
  };
}

/** Null for a case in no declared scope, of which PAA allows no record. */
export function evidenceRecord(judgement: Judgement): EvidenceRecord | null {
  const { declaration, evaluator, case: subject, value, tags, producer, details } = judgement;
  const envelope = envelopeOf(judgement);
  const identity = declaration.evaluators.find((it) => keyOf(it) === evaluator);
  if (!envelope || !identity) return null;
  const uri = caseUri(declaration.task, subject.id);
  return {
    record_schema: EVIDENCE_VERSIONS[2],
    ...envelope,
    boundary: { input_ref: `${uri}#input`, output_ref: `${uri}#output` },
    evaluator: identity,
    verdict: { value, reason_codes: tags },
    producer: { id: producer, version: identity.version },
    payload_schema: PAYLOAD_URI,
    payload: { subject_sha256: subject.subjectDigest, class: subject.class, worker: subject.worker, ...details },
  };
}

/** What a verdict cost. The worker's own usage and price are not known here, which PAA writes as null, never zero. */
export function operatingRecord(judgement: Judgement): OperatingRecord | null {
  const { evaluator, case: subject, costUsd, latencyMs } = judgement;
  const envelope = envelopeOf(judgement);
  if (!envelope || (costUsd === null && latencyMs === null)) return null;
  const price = costUsd === null ? null : { currency: "USD", amount: costUsd, basis: `as reported by ${evaluator}` };
  return {
    record_schema: OPERATING_VERSION,
    ...envelope,
    worker: { id: subject.worker ?? "unnamed", version: "unspecified", configuration_ref: "unspecified" },
    usage: null,
    price: null,
    components: [{ kind: "evaluation", quantity: latencyMs, unit: "milliseconds", price }],
  };
}
