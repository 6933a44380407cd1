import { z } from "zod";

/** Demotion and fallback give up power: they are recorded as motions, and take effect with no vote. */
export const motionKindSchema = z.enum([
  "succession",
  "lift",
  "autonomy",
  "worker",
  "declaration",
  "policy",
  "rubric",
  "suite",
  "void",
  "mend",
  "demotion",
  "fallback",
]);

export const motionOutcomeSchema = z.enum(["approved", "rejected", "withdrawn", "stale"]);
export type MotionOutcome = z.infer<typeof motionOutcomeSchema>;

export const voteDecisionSchema = z.enum(["approve", "reject"]);
