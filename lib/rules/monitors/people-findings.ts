import { formatDay, formatPercent, formatRate, plural } from "@/lib/common/format";
import { addDays } from "@/lib/common/time";
import type { Policy } from "@/lib/schemas/policy";
import { propertyName } from "../plain-names";
import { DISAGREEMENT_LIMIT, disagreementRate } from "./disagreement";
import { inClass, stepTo, type Finding } from "./finding";
import { causeOf } from "./problems";

type Disagreement = { property: string; class: string | null; overlapped: number; differed: number };

export const disagreementFinding = (task: string, it: Disagreement): Finding => ({
  kind: "disagreement",
  severity: "critical",
  evaluator: null,
  class: it.class,
  subject: it.property,
  cause: causeOf("disagreement", it.property),
  title: `People keep disagreeing on ${propertyName(it.property)}${inClass(it.class)}`,
  message:
    `They differed on ${formatRate(disagreementRate(it), 0, DISAGREEMENT_LIMIT)} of the last ${plural(it.overlapped, "case")} that several ` +
    `labelled, clearly more than ${formatPercent(DISAGREEMENT_LIMIT)}. The rubric is probably unclear here. ` +
    "Until they agree again, the gate holds such cases for a person.",
  nextStep: stepTo("Read the disputes", task, "agreement", { property: it.property, class: it.class }),
});

/** The cadence runs from the last review, or from the day that the task was declared. */
export const reviewDueAt = ({ reviewCadenceDays }: Policy, since: Date) =>
  reviewCadenceDays === null ? null : addDays(since, reviewCadenceDays);

export function reviewFindings(task: string, policy: Policy, dueAt: Date | null, now: Date): Finding[] {
  if (!dueAt || now <= dueAt) return [];
  return [
    {
      kind: "review_overdue",
      severity: "warning",
      evaluator: null,
      class: null,
      title: "The task's review is overdue",
      message:
        `The policy asks${policy.owner ? ` ${policy.owner}` : ""} for a review every ` +
        `${plural(policy.reviewCadenceDays ?? 0, "day")}, and one was due on ${formatDay(dueAt)}.`,
      nextStep: stepTo("Record a review", task, "drift", { review: 1 }),
    },
  ];
}
