import type { Status } from "@/lib/schemas/calibration";
import type { Maturity } from "@/lib/schemas/governance";

type Showing = {
  blocking: boolean;
  suspended: boolean;
  /** Whether it has ever lost its authority by fallback. */
  fellBack: boolean;
  /** A judge's status. Other evaluators need no calibration. */
  status: Status | null;
  verdicts: number;
};

/** An evaluator is mature only with both evidence and authority, and regresses only from having had authority. */
export function maturityOf({ blocking, suspended, fellBack, status, verdicts }: Showing, minLabels: number): Maturity {
  if (status === "uncalibrated" || (status === null && verdicts < minLabels)) return "cold_start";
  if ((status === "below" || status === "stale") && (blocking || fellBack)) return "regression";
  return blocking && !suspended && status !== "inconclusive" ? "mature_volume" : "growing_evidence";
}
