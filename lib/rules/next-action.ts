import type { Outcome } from "@/lib/schemas/ingest";
import type { NextAction } from "@/lib/schemas/next-action";

/** When a verdict first and last arrived, in milliseconds. */
type Span = { first: number; last: number };

/** All that the next action needs to know of an evaluator's attempts on one input and output. */
export type AttemptTally = { attempts: number; pass?: Span; fail?: Span };

/** The latest settled verdict of people on that input and output. */
export type Decision = { verdict: "pass" | "fail"; at: number };

export const NO_ATTEMPTS: AttemptTally = { attempts: 0 };

export function withAttempt(tally: AttemptTally, outcome: Outcome, at: number): AttemptTally {
  const next = { ...tally, attempts: tally.attempts + 1 };
  if (outcome === "pass" || outcome === "fail") {
    const { first, last } = tally[outcome] ?? { first: at, last: at };
    next[outcome] = { first: Math.min(first, at), last: Math.max(last, at) };
  }
  return next;
}

/** When the attempts first held both a pass and a fail, or null if they do not. */
export const contradictedAt = ({ pass, fail }: AttemptTally) =>
  pass && fail ? Math.max(pass.first, fail.first) : null;

/**
 * What the worker's runtime should do next. A person's decision ends a contradiction until an attempt goes against it.
 * Their fail sets the passes aside, or asking again would have gained something.
 */
export function nextAction(tally: AttemptTally, maxAttempts: number, decision?: Decision | null): NextAction {
  const since = contradictedAt(tally);
  if (since !== null) {
    const against = tally[decision?.verdict === "pass" ? "fail" : "pass"]!;
    if (!decision || decision.at < Math.max(since, against.last)) return "review";
    return decision.verdict === "pass" ? "stop" : "revise";
  }
  if (tally.pass) return "stop";
  if (tally.attempts >= maxAttempts) return "review";
  return tally.fail ? "revise" : "retry";
}
