import { Ban, Check, CircleHelp, Hourglass, Minus, Split, TriangleAlert, X } from "lucide-react";
import { Badge, type BadgeProps } from "./badge";

const ABSTAINED = { tone: "warn", icon: Minus, children: "Abstained" } as const;

const VERDICTS = {
  pass: { tone: "good", icon: Check, children: "Pass" },
  fail: { tone: "bad", icon: X, children: "Fail" },
  "insufficient-evidence": ABSTAINED,
  abstained: ABSTAINED,
  error: { tone: "neutral", icon: TriangleAlert, children: "Error" },
  disputed: { tone: "warn", icon: Split, children: "Disputed" },
  ambiguous: { tone: "neutral", icon: CircleHelp, children: "Ambiguous" },
  "cannot-judge": { tone: "neutral", icon: Ban, children: "Cannot judge" },
  pending: { tone: "neutral", icon: Hourglass, children: "Pending" },
} satisfies Record<string, BadgeProps>;

/** An evaluator's verdict, a person's label, or the state of a case's gold. */
export function VerdictBadge({ verdict }: { verdict: keyof typeof VERDICTS | null | undefined }) {
  return verdict ? <Badge {...VERDICTS[verdict]} /> : <span className="text-muted">none</span>;
}
