import { formatCount, formatPercent, plural } from "@/lib/common/format";
import type { ReleaseDecision, ReleaseReport, ScenarioResult } from "@/lib/schemas/suite";

const VERBS: Record<ReleaseDecision, string> = { pass: "passes", fail: "fails", incomplete: "has not completed" };

export const decisionSentence = (worker: string | null, decision: ReleaseDecision, suite: string) =>
  `${worker ?? "The unnamed worker"} ${VERBS[decision]} the suite “${suite}”`;

/** One worker against the one before it, or null if there is none. */
export function comparisonSentence({ previous, passRate }: ReleaseReport) {
  if (!previous) return null;
  const { worker, passRate: before, fixed, broke } = previous;
  const moves = `Against ${worker ?? "the unnamed worker"}: fixed ${formatCount(fixed.length)}, broke ${formatCount(broke.length)}.`;
  if (passRate === null || before === null) return moves;
  const [from, to] = [formatPercent(before), formatPercent(passRate)];
  const trend = from === to ? `stayed at ${to}` : `${passRate > before ? "rose" : "fell"} from ${from} to ${to}`;
  return `${moves} The average ${trend}.`;
}

/** What people could still change about a run, or null if there is nothing. */
export function uncheckedSentence({ decision, unchecked }: ReleaseReport) {
  const { size } = new Set(unchecked.flatMap(({ cases }) => cases));
  if (decision === "pass" || !size) return null;
  return `A judge failed ${plural(size, "trial")} that no person has checked. A person's label stands in place of its verdict.`;
}

/** "3 passed, 1 failed, 1 not sent" */
export function trialWords({ passes, fails, undecided, missing }: ScenarioResult) {
  return Object.entries({ passed: passes, failed: fails, undecided, "not sent": missing })
    .flatMap(([word, count]) => (count ? `${formatCount(count)} ${word}` : []))
    .join(", ");
}

const WORST_FIRST: ReleaseDecision[] = ["fail", "incomplete", "pass"];

export const worstFirst = <T extends { status: ReleaseDecision }>(results: T[]) =>
  results.toSorted((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status));
