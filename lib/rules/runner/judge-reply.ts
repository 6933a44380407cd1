import { z } from "zod";
import type { NewRubric } from "@/lib/schemas/rubric";
import { citableRefs, overallVerdict, settleCriteria } from "../derive-verdict";
import type { Judgement, Subject } from "./judgement";

const answer = z.enum(["pass", "fail", "insufficient-evidence"]);

/** Where an endpoint ignores the schema, a model may cite one thing without a list, or leave out an empty one. */
const evidenceRefs = z.preprocess((refs) => (typeof refs === "string" ? [refs] : (refs ?? [])), z.array(z.string()));

/** Reasons are cut to this, so that a hundred of them fit in a verdict. */
const REASON_LENGTH = 1_500;

/** What a judge must reply. Each reason comes before its result, so that the model reasons first. */
export function replySchema(rubric?: NewRubric): z.ZodType<Judgement> {
  const criteria = (ids: string[]) =>
    z.array(z.object({ criterionId: z.enum(ids), reason: z.string(), evidenceRefs, result: answer }));
  return z.object({
    ...(rubric && { criteria: criteria(rubric.criteria.map(({ id }) => id)) }),
    reason: z.string(),
    ...(rubric?.scale && { score: z.number().min(rubric.scale.min).max(rubric.scale.max) }),
    verdict: answer,
  }) as z.ZodType<Judgement>;
}

export const judgeError = (reason: string): Judgement => ({ verdict: "error", reason });

/** A judge's answer, which fits `replySchema`, as it will be stored. */
export function toJudgement(reply: Judgement, rubric: NewRubric | undefined, subject: Subject): Judgement {
  const reason = reply.reason!.slice(0, REASON_LENGTH);
  if (!rubric) return { verdict: reply.verdict, reason };
  if (!reply.criteria!.length || new Set(reply.criteria!.map((it) => it.criterionId)).size < reply.criteria!.length) {
    return judgeError("The judge's reply has no criterion, or one twice.");
  }
  const citable = new Set(citableRefs(subject));
  const criteria = reply.criteria!.map((it) => ({
    ...it,
    reason: it.reason!.slice(0, REASON_LENGTH),
    evidenceRefs: it.evidenceRefs.slice(0, 50),
  }));
  const scored =
    rubric.scale &&
    reply.verdict !== "insufficient-evidence" &&
    (reply.score! >= rubric.scale.passAt ? "pass" : "fail");
  const settled = settleCriteria(rubric, criteria, (ref) => citable.has(ref));
  return { verdict: overallVerdict(settled, scored || reply.verdict), reason, score: reply.score, criteria };
}
