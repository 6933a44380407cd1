import type { CriterionResult, VerdictValue } from "@/lib/schemas/evidence";
import type { Rubric } from "@/lib/schemas/rubric";

const WORST_FIRST: VerdictValue[] = ["fail", "error", "insufficient-evidence", "pass"];

/** What each criterion of a rubric comes to. One that is missing, or passes on no evidence, has shown nothing. */
export function settleCriteria(rubric: Rubric, claims: CriterionResult[], resolves: (ref: string) => boolean) {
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
