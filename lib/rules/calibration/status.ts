import { formatAge, formatCount, formatPercent, plural } from "@/lib/common/format";
import { DAY_MS } from "@/lib/common/time";
import type { Status } from "@/lib/schemas/calibration";
import type { Policy } from "@/lib/schemas/policy";
import { approves } from "@/lib/stats";
import { barOf, DOES, RATES } from "./hits";
import type { Measure } from "./measure";

export type Standing = {
  status: Status;
  /** Why, in plain words. */
  explanation: string;
  ageDays: number | null;
  /** When the status turns `stale`, for one that can. */
  expiresAt: number | null;
};

const MAX_UNCLEAR = 0.1;

/** The one rule for a judge's status, which dashboards, decisions and the gate all use. */
export function statusOf(measure: Measure, policy: Policy, now: Date, alarmStands = false): Standing {
  const { asOf, pairs } = measure;
  const ageDays = asOf === null ? null : Math.max(0, (now.getTime() - asOf) / DAY_MS);
  const standing = (status: Status, explanation: string, expiresAt: number | null = null) => ({
    status,
    explanation,
    ageDays,
    expiresAt,
  });

  const failings = [
    ...(alarmStands ? ["A drift alarm stands: it has fallen from a good state."] : []),
    ...shortfalls(measure, policy),
  ];
  if (failings.length) return standing("below", failings.join(" "));
  if (asOf === null) {
    return standing(
      "uncalibrated",
      `It has ${formatCount(pairs)} of the ${plural(policy.minLabels, "labelled case")} that a calibration needs.`,
    );
  }
  const expiresAt = asOf + policy.maxCalibrationAgeDays * DAY_MS;
  if (now.getTime() > expiresAt) {
    return standing(
      "stale",
      `Its calibration is ${formatAge(ageDays)} old, and the limit is ${formatAge(policy.maxCalibrationAgeDays)}.`,
    );
  }
  const doubt = doubtOf(measure, policy);
  return standing(doubt ? "inconclusive" : "meets", doubt ?? "Both rates are shown to be over their bars.", expiresAt);
}

function* shortfalls(measure: Measure, policy: Policy) {
  for (const rate of RATES) {
    const bar = barOf(policy, rate);
    if (measure[rate].upper < bar) yield `It ${DOES[rate]} clearly less often than the bar of ${formatPercent(bar)}.`;
  }
  if (measure.undecidedRate.lower > policy.maxAbstentionRate) {
    yield `It abstains or errs clearly more often than the cap of ${formatPercent(policy.maxAbstentionRate)}.`;
  }
}

function doubtOf(measure: Measure, policy: Policy): string | null {
  const { pairs, setAside, logE, labelsNeeded } = measure;
  const unclear = setAside.ambiguous + setAside.cannotJudge;
  if (unclear > MAX_UNCLEAR * (pairs + setAside.disputed + unclear)) {
    return `People could not settle ${plural(unclear, "case")}, over a tenth of those labelled. Sharpen the rubric, then label more.`;
  }
  const unproven = RATES.filter((rate) => !approves({ logE: logE[rate] }));
  if (!unproven.length) return null;
  const claims = unproven.map((rate) => `${DOES[rate]} over the bar of ${formatPercent(barOf(policy, rate))}`);
  const disputes = setAside.disputed
    ? ` Until they are settled, ${plural(setAside.disputed, "dispute")} count against it.`
    : "";
  return `It is not yet shown that it ${claims.join(", or ")}.${disputes} ${wayForward(measure, labelsNeeded)}`;
}

function wayForward({ tpr, tnr, setAside }: Measure, labelsNeeded: number | null) {
  if (labelsNeeded) return `About ${plural(labelsNeeded, "more label")} would settle it.`;
  if (tpr.estimate === null) return "No labelled case is a failure yet: draw a sample stratified on its verdicts.";
  if (tnr.estimate === null) return "No labelled case is a pass yet.";
  return setAside.disputed
    ? "Adjudicate those first."
    : "It is so close to the bar that more labels are unlikely to settle it.";
}
