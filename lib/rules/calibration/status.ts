import { formatAge, formatBar, formatCount, formatPercent, plural } from "@/lib/common/format";
import { DAY_MS } from "@/lib/common/time";
import type { LabelsRange, Status } from "@/lib/schemas/calibration";
import type { Policy } from "@/lib/schemas/policy";
import { approves } from "@/lib/stats";
import { barOf, DOES, RATES, WORK } from "./hits";
import { labelsRange } from "./labels-range";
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

/** What the explanation may say of further labels. It never changes the status. */
export type Outlook = {
  /** Give the range of labels that would settle it, which takes some milliseconds to simulate. */
  forecast?: boolean;
  canDraw?: boolean;
};

/** The one rule for a judge's status, which dashboards, decisions and the gate all use. */
export function statusOf(
  measure: Measure,
  policy: Policy,
  now: Date,
  alarmStands = false,
  outlook: Outlook = {},
): Standing {
  const { asOf, pairs, freshPairs = pairs } = measure;
  const ageDays = ageInDays(asOf, now);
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
  if (freshPairs < Math.min(pairs, policy.minLabels)) {
    return standing(
      "uncalibrated",
      `It has ${formatCount(freshPairs)} of the ${plural(policy.minLabels, "fresh label")} that a calibration needs. It may have been tuned to the older ones.`,
    );
  }
  if (asOf === null) {
    return standing(
      "uncalibrated",
      `It has ${formatCount(pairs)} of the ${plural(policy.minLabels, "labelled case")} that a calibration needs.`,
    );
  }
  const expiresAt = asOf + policy.maxCalibrationAgeDays * DAY_MS;
  if (now.getTime() > expiresAt) return { ...staleStanding(ageDays, policy), ageDays, expiresAt: null };
  const doubt = doubtOf(measure, policy, outlook);
  return standing(doubt ? "inconclusive" : "meets", doubt ?? "Both rates are shown to be over their bars.", expiresAt);
}

export const ageInDays = (asOf: number | null, now: Date) =>
  asOf === null ? null : Math.max(0, (now.getTime() - asOf) / DAY_MS);

export const staleStanding = (ageDays: number | null, policy: Policy): Pick<Standing, "status" | "explanation"> => ({
  status: "stale",
  explanation: `Its calibration is ${formatAge(ageDays)} old, and the limit is ${formatAge(policy.maxCalibrationAgeDays)}.`,
});

/** True if the figures alone make the status `below`, whatever the time. */
export const isBelowBar = (measure: Measure, policy: Policy) => !shortfalls(measure, policy).next().done;

function* shortfalls(measure: Measure, policy: Policy) {
  for (const rate of RATES) {
    const bar = barOf(policy, rate);
    if (measure[rate].upper < bar) yield `It ${DOES[rate]} clearly less often than the bar of ${formatBar(bar)}.`;
  }
  const over = undecidedRates(measure).find(({ rate }) => rate.lower > policy.maxAbstentionRate);
  if (over) {
    yield `It abstains or errs${over.where} clearly more often than the cap of ${formatBar(policy.maxAbstentionRate)}.`;
  }
}

/** The cap holds in each gold class too, or a judge could raise its TPR by abstaining on the hard failures. */
const undecidedRates = ({ undecidedRate, undecidedIn }: Measure) => [
  { rate: undecidedRate, where: "" },
  ...(undecidedIn ? RATES.map((name) => ({ rate: undecidedIn[name], where: ` on ${WORK[name]}` })) : []),
];

function doubtOf(measure: Measure, policy: Policy, outlook: Outlook): string | null {
  const { pairs, setAside, logE } = measure;
  const unclear = setAside.ambiguous + setAside.cannotJudge;
  if (unclear > MAX_UNCLEAR * (pairs + setAside.disputed + unclear)) {
    return `People could not settle ${plural(unclear, "case")}, over a tenth of those labelled. Sharpen the rubric, then label more.`;
  }
  const unproven = RATES.filter((rate) => !approves({ logE: logE[rate] }));
  if (!unproven.length) {
    // Weighting can leave a rate that is exactly on the cap a rounding error over it.
    const over = undecidedRates(measure).find(({ rate }) => (rate.estimate ?? 0) > policy.maxAbstentionRate + 1e-9);
    return over
      ? `It abstains or errs${over.where} ${formatPercent(over.rate.estimate, 1)} of the time, which is over the cap of ${formatBar(policy.maxAbstentionRate)}.`
      : null;
  }
  const claims = unproven.map((rate) => `${DOES[rate]} over the bar of ${formatBar(barOf(policy, rate))}`);
  const disputes = setAside.disputed
    ? ` Until they are settled, ${plural(setAside.disputed, "dispute")} count against it.`
    : "";
  return `It is not yet shown that it ${claims.join(", or ")}.${disputes} ${wayForward(measure, policy, outlook)}`;
}

function wayForward(measure: Measure, policy: Policy, { forecast, canDraw = true }: Outlook) {
  const { tpr, tnr, setAside, labelsNeeded } = measure;
  const noneLeft = canDraw ? "" : " Every case has been drawn, so those need new cases.";
  if (tpr.estimate === null) {
    return `No labelled case is a failure yet${canDraw ? ": draw a sample stratified on its verdicts" : ""}.`;
  }
  if (tnr.estimate === null) return "No labelled case is a pass yet.";
  if (!labelsNeeded && setAside.disputed) return "Adjudicate those first.";
  const range = forecast ? labelsRange(measure, policy) : null;
  if (range) return describeRange(range) + noneLeft;
  return labelsNeeded
    ? `It takes more labels to settle that.${noneLeft}`
    : "It is so close to the bar that more labels are unlikely to settle it.";
}

function describeRange({ least, most }: LabelsRange) {
  if (most === null)
    return `At least ${formatCount(least)} more labels would settle it, and perhaps far more, since it is close to the bar.`;
  return `${least < most ? `Between ${formatCount(least)} and` : "About"} ${formatCount(most)} more labels should settle it.`;
}
