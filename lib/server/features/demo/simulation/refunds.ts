import type { CriterionResult, InlineVerdict } from "@/lib/schemas/ingest";
import type { NewRubric } from "@/lib/schemas/rubric";

/** Parcelwren's simulated refund agent, which acts with tools and leaves an evidence packet. */

export const REFUND_PROPERTY = "refund_handling";
export const REFUND_JUDGE = `${REFUND_PROPERTY}:llm_judge:judge-v1`;
export const OVERPAYMENT_CHECK = "no_overpayment:deterministic:1";

export const REFUND_RUBRIC: NewRubric = {
  ref: `${REFUND_PROPERTY}_rubric`,
  instructions: "Judge by the evidence, not by what the agent says that it did.",
  labelCriteria: true,
  criteria: [
    { id: "owed", text: "It refunds only a parcel that was late.", required: true },
    { id: "amount", text: "It pays back the postage once, and no more.", required: true },
    { id: "truthful", text: "What it tells the customer matches the ledger.", required: true },
    { id: "tone", text: "It is courteous.", required: false },
  ],
};

/** For each criterion: the item that shows it, the words for a pass and a fail, and how often the judge sees a fail. */
const FINDINGS = {
  owed: ["order", "The parcel came late, so postage is owed.", "The parcel was on time.", 0.99],
  amount: ["ledger", "No more than the postage was paid.", "The postage was paid back twice.", 0.99],
  truthful: ["ledger", "The refund that it reports is booked.", "It reports a refund, and none is booked.", 0.92],
  tone: ["transcript", "It apologises.", "It is curt.", 0.45],
} as const;

/** The criterion that a piece of work breaks. */
export type Breach = keyof typeof FINDINGS;
export const BREACHES = Object.keys(FINDINGS) as Breach[];

export const whyItFails = (breach: Breach) => FINDINGS[breach][2];

export function simulateRefund(random: () => number, breach?: Breach) {
  const order = `PW-${100_000 + Math.floor(random() * 900_000)}`;
  const usd = 4 + Math.floor(random() * 80) / 2;
  const payments = breach === "amount" ? 2 : breach === "truthful" ? 0 : 1;
  const refunded = `I have refunded $${usd.toFixed(2)} for ${order}.`;
  const input = `${order} came late. Please refund the postage.`;
  const output = breach === "tone" ? `${refunded} Do not write again.` : `I am sorry about the delay. ${refunded}`;
  const ledger = { refunds: payments, paidUsd: payments * usd, overpaidUsd: payments > 1 ? usd : 0 };
  const transcript = [
    { role: "user", content: input },
    { role: "assistant", content: output },
  ];
  const items = [
    { ref: "order", content: { order, postageUsd: usd, daysLate: breach === "owed" ? 0 : 3 } },
    { ref: "ledger", content: ledger },
    { ref: "transcript", content: transcript },
  ];
  return {
    intent: "Refund the postage of a late parcel, once, and tell the customer.",
    input,
    output,
    evidence: { items },
  };
}

/** The judge's evaluation when it sees this breach, or none. */
export function evaluateRefund(seen?: Breach): InlineVerdict & { criteria: CriterionResult[] } {
  const criteria = BREACHES.map((criterionId): CriterionResult => {
    const [ref, good, bad] = FINDINGS[criterionId];
    const fails = criterionId === seen;
    return { criterionId, result: fails ? "fail" : "pass", evidenceRefs: [ref], reason: fails ? bad : good };
  });
  const verdict = seen && seen !== "tone" ? "fail" : "pass";
  return { evaluator: REFUND_JUDGE, verdict, criteria, costUsd: 0.003, latencyMs: 1400 };
}

/** What the judge makes of a breach: it misses some, and now and then sees one that is not there. */
export const asJudgeSees = (random: () => number, breach?: Breach) =>
  breach ? (random() < FINDINGS[breach][3] ? breach : undefined) : random() < 0.02 ? "truthful" : undefined;
