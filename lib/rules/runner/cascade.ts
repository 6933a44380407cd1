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

const total = (a?: number | null, b?: number | null) => (b == null ? null : (a ?? 0) + b);

/** Takes a case through a cascade. If the first judge gives no score, abstains or errs, the case is passed on. */
export function stepThrough(band: CascadeBand, first: Stage, second: Stage): Step {
  if (!first.judgement) return { passedOn: false, needed: "first" };
  const { verdict: given, score, costUsd, latencyMs } = first.judgement;
  const isScored = score != null && (given === "pass" || given === "fail");
  const verdict = isScored && decideFirst(band.reversed ? -score : score, band);
  const scored = isScored ? `scored it ${Number(score.toPrecision(3))}` : "gave no score";
  const withOwn = (reason: string, { reason: own }: Judgement) => (own ? `${reason} ${own}` : reason);
  if (verdict) {
    // The first judge's reason argues for its own verdict, which it gave at another line.
    const reason = `Decided by the first stage, ${evaluatorName(first.key)}, which ${scored}.`;
    const judgement = {
      verdict,
      costUsd,
      latencyMs,
      reason: verdict === given ? withOwn(reason, first.judgement) : reason,
    };
    return { passedOn: false, needed: null, judgement };
  }
  const last = second.judgement;
  if (!last) return { passedOn: true, needed: "second" };
  const judgement = {
    verdict: last.verdict,
    reason: withOwn(`Decided by the second stage, ${evaluatorName(second.key)}, since the first ${scored}.`, last),
    costUsd: total(costUsd, last.costUsd),
    latencyMs: total(latencyMs, last.latencyMs),
  };
  return { passedOn: true, needed: last.verdict === "error" ? "second" : null, judgement };
}

/** "decides 75% of cases itself, and saves about $120 a month at this traffic". */
export function describeSaving({ decidedShare, usdAMonth }: Saving): string {
  const decides = `decides ${decidedShare === 1 ? "every case" : `${formatPercent(decidedShare)} of cases`} itself`;
  if (usdAMonth === null) return decides;
  const amount = formatMoney(Number(Math.abs(usdAMonth).toPrecision(2)));
  return `${decides}, and ${usdAMonth < 0 ? `costs about ${amount} more` : `saves about ${amount}`} a month at this traffic`;
}
