import { taskPath, withQuery, type Query } from "@/lib/common/paths";
import { countVerdicts, goldStatesOf, type VerdictFilter } from "@/lib/rules/case-sets";
import type { Confusion } from "@/lib/schemas/calibration";
import type { VerdictCounts } from "@/lib/schemas/dashboard";

/** How many cases a figure counts, and the list that holds them. */
export type CaseFigure = { count: number; href: string };
export type VerdictsFilter = Query & { verdict?: VerdictFilter };
export type PairsFilter = VerdictsFilter & { gold?: "pass" | "fail" | "settled" };

/** The link takes the figure's count along, so that the list can say if it holds another number of cases, and why. */
export const casesLink = (task: string, filter: Query, count?: number) =>
  withQuery(taskPath(task, "cases"), { ...filter, figure: count });

/** One filter picks both the count, out of an evaluator's verdicts, and the cases to open. */
export function verdictsFigure(task: string, counts: VerdictCounts, filter: VerdictsFilter): CaseFigure {
  const count = countVerdicts(counts, filter.verdict);
  return { count, href: casesLink(task, filter, count) };
}

/** The same, out of a judge's verdicts against counted gold. */
export function pairsFigure(task: string, counts: Confusion, { gold = "settled", ...filter }: PairsFilter): CaseFigure {
  const rows = goldStatesOf(gold).map((state) => (state === "fail" ? counts.goldFail : counts.goldPass));
  const count = rows.reduce((total, row) => total + countVerdicts(row, filter.verdict), 0);
  return { count, href: casesLink(task, { ...filter, gold, counted: true }, count) };
}

/** The cases on which a TPR or a TNR is measured: abstentions and errors are in neither. */
export const RATE_CASES = {
  tpr: { gold: "fail", verdict: "decided" },
  tnr: { gold: "pass", verdict: "decided" },
} as const;
