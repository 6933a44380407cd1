import { toVerdictValue, type Outcome } from "@/lib/schemas/ingest";
import type { ThresholdMethod } from "@/lib/schemas/method";
import type { Judgement } from "./judgement";

/** What a threshold version makes of its source's verdict. A score on the line is on the line's own side. */
export function cutScore(
  { of, passAt, failAt }: ThresholdMethod,
  source?: { outcome: Outcome; score: number | null },
): Judgement {
  if (!source) return { verdict: "error", reason: `${of} has not judged this case.`, costUsd: 0 };
  const { outcome, score } = source;
  if (outcome === "error") return { verdict: "error", reason: `${of} gave an error.`, costUsd: 0 };
  if (score === null) return { verdict: toVerdictValue("abstained"), reason: `${of} gave no score.`, costUsd: 0 };
  const passes = passAt === undefined ? score < failAt! : score >= passAt;
  const line = passAt === undefined ? `fails from ${failAt}` : `passes from ${passAt}`;
  return { verdict: passes ? "pass" : "fail", score, reason: `${of} scored it ${score}, and it ${line}.`, costUsd: 0 };
}
