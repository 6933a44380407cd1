import type { CriterionResult, EvidencePacket, VerdictValue } from "@/lib/schemas/ingest";
import type { NewRubric } from "@/lib/schemas/rubric";

const WORST_FIRST: VerdictValue[] = ["fail", "error", "insufficient-evidence", "pass"];

type Parts = { reference: unknown; intent: unknown; evidence: EvidencePacket | null };

/** What a reason may cite. With a packet that is its items alone, never the worker's own account of them. */
export function citableRefs(parts: Parts): string[] {
  if (parts.evidence) return parts.evidence.items.map(({ ref }) => ref);
  return ["input", "output", ...(["reference", "intent"] as const).filter((part) => parts[part] != null)];
}

/** What each criterion of a rubric comes to. One that is missing, or passes on no evidence, has shown nothing. */
export function settleCriteria(rubric: NewRubric, claims: CriterionResult[], resolves: (ref: string) => boolean) {
  return rubric.criteria.map(({ id, required }) => {
    const claim = claims.find(({ criterionId }) => criterionId === id);
    const shown = claim && (claim.result !== "pass" || claim.evidenceRefs.some(resolves));
    return { id, required, result: shown ? claim.result : ("insufficient-evidence" as const) };
  });
}

/** The overall verdict is the worst of the required criteria, whatever the evaluator claims. */
export function overallVerdict(criteria: { required: boolean; result: VerdictValue }[], claimed: VerdictValue) {
  const results = criteria.filter(({ required }) => required).map(({ result }) => result);
  return WORST_FIRST.find((verdict) => results.includes(verdict)) ?? claimed;
}
