import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatMoney, formatPercent } from "@/lib/common/format";
import { decideFirst } from "@/lib/learn/cascade";
import type { CascadeBand } from "@/lib/schemas/method";
import type { Saving } from "@/lib/schemas/training";
import type { Judgement } from "./judgement";

/** A stage of a cascade, with its verdict on one case if it has given one. */
type Stage = { key: string; judgement: Judgement | undefined };

/** `judgement` is absent while the stage that is `needed` has said nothing, and an error while it has only erred. */
export type Step = { passedOn: boolean; needed: "first" | "second" | null; judgement?: Judgement };

/** `hasCosts` says whether any of its verdicts has reported a cost. */
type SecondStage = Stage & { hasCosts: boolean };

const total = (a?: number | null, b?: number | null) => (b == null ? null : (a ?? 0) + b);

/** The first judge's score, or null if it abstained, erred or gave none. The case is then passed on. */
export const usableScore = ({ verdict, score }: Judgement) =>
  verdict === "pass" || verdict === "fail" ? (score ?? null) : null;

/**
 * Takes a case through a cascade. Its verdicts have a cost just where the second judge's have or would, and a first
 * judge that reports none is free. Otherwise the mean cost would be that of one stage's cases alone.
 */
export function stepThrough(band: CascadeBand, first: Stage, second: SecondStage): Step {
  if (!first.judgement) return { passedOn: false, needed: "first" };
  const { verdict: given, costUsd, latencyMs } = first.judgement;
  const [score, last] = [usableScore(first.judgement), second.judgement];
  const isScored = score !== null;
  const verdict = isScored && decideFirst(band.reversed ? -score : score, band);
  const scored = isScored ? `scored it ${Number(score.toPrecision(3))}` : "gave no score";
  const withOwn = (reason: string, { reason: own }: Judgement) => (own ? `${reason} ${own}` : reason);
  if (verdict) {
    // The first judge's reason argues for its own verdict, which it gave at another line.
    const reason = `Decided by the first stage, ${evaluatorName(first.key)}, which ${scored}.`;
    const judgement = {
      verdict,
      costUsd: (last ? last.costUsd != null : second.hasCosts) ? (costUsd ?? 0) : null,
      latencyMs,
      reason: verdict === given ? withOwn(reason, first.judgement) : reason,
    };
    return { passedOn: false, needed: null, judgement };
  }
  if (!last) return { passedOn: true, needed: "second" };
  const judgement = {
    verdict: last.verdict,
    reason: withOwn(`Decided by the second stage, ${evaluatorName(second.key)}, since the first ${scored}.`, last),
    // The verdict that follows an error carries the cost of every attempt.
    costUsd: last.verdict === "error" ? null : total(costUsd, last.costUsd),
    latencyMs: total(latencyMs, last.latencyMs),
  };
  return { passedOn: true, needed: last.verdict === "error" ? "second" : null, judgement };
}

/** "decides 75% of cases itself, and saves about $120 a month at this traffic". */
export function describeSaving({ decidedShare, usdAMonth }: Saving): string {
  const decides =
    decidedShare === 1 ? "needs no other judge" : `decides ${formatPercent(decidedShare)} of cases itself`;
  if (usdAMonth === null) return decides;
  const amount = formatMoney(Number(Math.abs(usdAMonth).toPrecision(2)));
  return `${decides}, and ${usdAMonth < 0 ? `costs about ${amount} more` : `saves about ${amount}`} a month at this traffic`;
}
