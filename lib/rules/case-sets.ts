import type { Outcome } from "@/lib/schemas/ingest";

/** The names that a filter has for several verdicts at once. The case list and every figure read them from here. */
const VERDICT_SETS = { decided: ["pass", "fail"], undecided: ["abstained", "error"] } as const;

export type VerdictFilter = Outcome | keyof typeof VERDICT_SETS;

/** The verdicts that a filter keeps. */
export function outcomesOf(verdict?: VerdictFilter): readonly Outcome[] {
  if (!verdict) return Object.values(VERDICT_SETS).flat();
  return verdict === "decided" || verdict === "undecided" ? VERDICT_SETS[verdict] : [verdict];
}

export const countVerdicts = (counts: Record<Outcome, number>, verdict?: VerdictFilter) =>
  outcomesOf(verdict).reduce((total, outcome) => total + counts[outcome], 0);

/** The gold states that a filter keeps. */
export const goldStatesOf = <State extends string>(gold: State | "settled") =>
  gold === "settled" ? (["pass", "fail"] as const) : [gold];
