import { goldOf, type LiveLabel } from "@/lib/rules/gold";
import type { GoldState } from "@/lib/schemas/ingest";
import type { Random, SimulatedCase, Traffic } from "./traffic";

export type Reviewers = {
  /** The share of labels and rulings that are wrong, each independently of the others. */
  error?: number;
  confirmFails?: boolean;
  /** The share of cases that their first reviewer skips. The next one skips half of those too. */
  skips?: number;
  /** True if no owner ever rules on a dispute. */
  leaveDisputes?: boolean;
};

/** Skipping misleads most when it hides the judge's mistakes, so this share of those is skipped. */
const SKIPPED_MISTAKES = 0.4;

/** Takes a case through as many reads as `goldOf` asks for, and then to an owner if it is in dispute. */
export function reviewWith(reviewers: Reviewers, { failureRate, judge }: Traffic, random: Random) {
  const { error = 0, confirmFails = true, skips: skipShare = 0, leaveDisputes = false } = reviewers;
  const mistakes = failureRate * (1 - judge.tpr) + (1 - failureRate) * (1 - judge.tnr);
  const skippedOthers = (skipShare - SKIPPED_MISTAKES * mistakes) / (1 - mistakes);

  return ({ fails, candidate }: SimulatedCase): GoldState => {
    const isMistake = candidate === (fails ? "pass" : "fail");
    const skipped = skipShare > 0 && random() < (isMistake ? SKIPPED_MISTAKES : skippedOthers);
    const asked = { needed: 1, confirmFails, skipped, skips: !skipped ? 0 : random() < 0.5 ? 2 : 1 };
    const live: LiveLabel[] = [];
    for (;;) {
      const gold = goldOf(live, asked);
      const adjudication = gold !== null && !gold.open;
      if (adjudication && (gold.state !== "disputed" || leaveDisputes)) return gold.state;
      const verdict = fails !== (error > 0 && random() < error) ? "fail" : "pass";
      const id = live.length;
      live.push({ id, rater: `person ${id}`, verdict, adjudication, imported: false, followUp: !!gold?.followUp });
    }
  };
}
