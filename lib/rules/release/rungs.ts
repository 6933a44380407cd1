import { formatPercent } from "@/lib/common/format";
import type { Rate } from "@/lib/schemas/common";
import type { Evaluator } from "@/lib/schemas/declaration";
import type { Level } from "@/lib/schemas/suite";
import { isJudge, isOutcome } from "../evaluators";

/** The ladder, from rung 0 up: what each rung probes, and what a green on it leaves open. */
export const RUNGS = [
  { probe: "Structure: it parses, it is wired", leavesOpen: "that the content makes sense" },
  { probe: "A corpus of known-bad fixtures", leavesOpen: "every fault that no one has planted yet" },
  { probe: "An assertion in code", leavesOpen: "matters of taste and judgment" },
  { probe: "An LLM judge or classifier", leavesOpen: "the share of failures that the judge is known to miss" },
  { probe: "The trajectory, or one frozen decision", leavesOpen: "how things turned out after the right step" },
  { probe: "The state of the world afterwards", leavesOpen: "side effects where no one looked" },
  { probe: "A sandboxed end-to-end run", leavesOpen: "whether work that is safe is also good" },
  { probe: "A person's demonstration", leavesOpen: "the second try, and any other input" },
] as const;

export const RUNG = {
  structure: 0,
  fixtures: 1,
  assertion: 2,
  judge: 3,
  trajectory: 4,
  world: 5,
  sandbox: 6,
  person: 7,
} as const;
export type Rung = (typeof RUNG)[keyof typeof RUNG];

/** A declared evaluator, with what is known of how far it can be trusted. */
export type Probe = Evaluator & {
  key: string;
  /** True for an exact check that looks at shape alone. */
  structural?: boolean;
  /** A judge's status and the share of failures that it catches. */
  calibration?: { status: string; tpr: Rate };
};

const looksAtOutcome = (it: Evaluator) => it.target === "outcome" || isOutcome(it);

export function rungOf(probe: Probe): Rung {
  if (probe.technique === "human") return RUNG.person;
  if (probe.structural) return RUNG.structure;
  if (looksAtOutcome(probe)) return RUNG.world;
  if (probe.target === "process") return RUNG.trajectory;
  return isJudge(probe) ? RUNG.judge : RUNG.assertion;
}

export function levelOf(evaluator: Evaluator): Level {
  if (looksAtOutcome(evaluator)) return "downstream";
  if (evaluator.target === "process") return "trajectory";
  if (evaluator.evaluation_basis.kind === "reference_label") return "unit";
  return evaluator.technique === "deterministic" ? "exact" : "behavioural";
}

/** What a pass from this evaluator leaves open. A judge misses failures on whatever rung it sits. */
export function blindSpotOf(probe: Probe): string {
  const rung = rungOf(probe);
  if (!isJudge(probe)) return RUNGS[rung].leavesOpen;
  const misses = missedShare(probe.calibration?.tpr);
  return rung === RUNG.judge ? misses : `${RUNGS[rung].leavesOpen}, and ${misses}`;
}

function missedShare(tpr?: Rate) {
  if (tpr?.estimate == null) return "the failures that this judge misses, whose share no one has measured";
  const [missed, least, most] = [tpr.estimate, tpr.upper, tpr.lower].map((rate) => formatPercent(1 - rate));
  return `the ${missed} of failures that this judge misses (${least} to ${most})`;
}
