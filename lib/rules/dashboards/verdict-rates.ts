import { addDays, utcDay } from "@/lib/common/time";
import type { VerdictCounts } from "@/lib/schemas/dashboard";
import { clopperPearson, sum } from "@/lib/stats";

/** The counts take one verdict a case. Cost and latency take every attempt that reported them. */
export type VerdictSums = VerdictCounts & { costUsd: number; costed: number; latencyMs: number; timed: number };

export function addSums(rows: readonly VerdictSums[]): VerdictSums {
  const fields = ["pass", "fail", "abstained", "error", "costUsd", "costed", "latencyMs", "timed"] as const;
  return Object.fromEntries(fields.map((field) => [field, sum(rows, (row) => row[field])])) as VerdictSums;
}

export const countsOf = ({ pass, fail, abstained, error }: VerdictCounts) => ({ pass, fail, abstained, error });

export const verdictCount = ({ pass, fail, abstained, error }: VerdictCounts) => pass + fail + abstained + error;

/** Abstentions plus errors, which share one cap. */
export const abstentionShare = (counts: VerdictCounts) =>
  clopperPearson({ successes: counts.abstained + counts.error, trials: verdictCount(counts) });

/** Of the cases that the evaluator decided. */
export const failShare = ({ pass, fail }: VerdictCounts) => clopperPearson({ successes: fail, trials: pass + fail });

export const costPerVerdict = ({ costUsd, costed }: VerdictSums) => (costed ? costUsd / costed : null);
export const meanLatency = ({ latencyMs, timed }: VerdictSums) => (timed ? latencyMs / timed : null);

/** How far back the monitors that need no gold read. */
export const RECENT_DAYS = 30;

/** The UTC day that was current so many days ago. */
export const dayBefore = (now: Date, days: number) => utcDay(addDays(now, -days));
