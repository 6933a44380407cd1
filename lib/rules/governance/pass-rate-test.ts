import { addDays } from "@/lib/common/time";
import type { Declaration, Position } from "@/lib/schemas/declaration";
import type { PassRateFacts } from "@/lib/schemas/motion-evidence";
import type { Policy } from "@/lib/schemas/policy";
import { keyOf } from "../../schemas/evaluator-key";
import { isSettled, type GoldCase } from "../calibration/calibration-data";
import type { Cases } from "../calibration/cases";
import type { Design } from "../calibration/design";
import { rateOf } from "../calibration/tally";
import { isShownOver } from "./checks";
import { isGating } from "./gate";
import { goldTally } from "./gold-tallies";

// Whether people pass enough of the work that a worker would get through the gate.

export type PassRateCounts = Omit<PassRateFacts["gold"][number], "property">;

/** The keys of the machine evaluators whose fail would stop a case at a position. */
export const guardsAt = (declaration: Declaration, position: Position) =>
  declaration.evaluators.filter((it) => it.technique !== "human" && isGating(declaration, position, it)).map(keyOf);

type Choice = { guards: string[]; inWindow: (it: GoldCase) => boolean; policy: Policy; now: Date };

/** Counts those of a worker's labelled cases that every guard passed. */
export function countPassRate(design: Design, cases: Cases, { guards, inWindow, policy, now }: Choice): PassRateCounts {
  const through = cases.where(({ verdicts }) => guards.every((key) => verdicts[key]?.outcome === "pass"));
  const oldest = addDays(now, -policy.maxCalibrationAgeDays).getTime();
  return {
    all: goldTally(design, through, "pass"),
    tested: goldTally(design, through, "pass", true),
    window: goldTally(design, through.filter(inWindow), "pass"),
    recent: through.filter(({ occurredAt }) => occurredAt >= oldest).count(isSettled),
  };
}

/** The test passes when all three hold. */
export const passRateTest = ({ tested, window, recent = 0 }: PassRateCounts, { minPassRate, minLabels }: Policy) => ({
  isShown: isShownOver(tested, minPassRate),
  isRecent: recent >= minLabels,
  windowHolds: rateOf(window).upper >= minPassRate,
});
