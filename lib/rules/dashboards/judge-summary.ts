import type { JudgeSummary, SmallTrend } from "@/lib/schemas/judge-summary";
import type { Policy } from "@/lib/schemas/policy";
import { workingGold } from "../calibration/calibrate";
import { dayOf, type CalibrationData } from "../calibration/calibration-data";
import { endOfDay } from "../calibration/cases";
import { ageInDays, staleStanding } from "../calibration/status";
import { goldRates, settledIn } from "./gold-rates";

const MOST_POINTS = 8;
const LEAST_PAIRS = 30;

const rounded = (share: number | null) => (share === null ? null : Number(share.toFixed(3)));

/** A judge's two rates over runs of whole days, each with about as many of the working labels. */
export function smallTrend(data: CalibrationData, judge: string): SmallTrend {
  const design = workingGold(data).overall;
  const cases = settledIn(design.cases.forJudge(judge), {}, [judge]);
  const points = Math.min(MOST_POINTS, Math.ceil(cases.length / LEAST_PAIRS));
  const lastOf = (point: number) => cases.at(Math.ceil(((point + 1) * cases.length) / points) - 1)!;
  const days = [...new Set(Array.from({ length: points }, (_, point) => dayOf(lastOf(point).order)))];
  return days.map((to, at) => {
    const pairs = cases.between(at ? endOfDay(days[at - 1]!) : "", endOfDay(to));
    const { tpr, tnr } = goldRates(design, pairs, judge);
    return { to, pairs: pairs.length, tpr: rounded(tpr.estimate), tnr: rounded(tnr.estimate) };
  });
}

/** A summary knows no clock. This gives its status and age at a time, as `statusOf` would. */
export function standingAt({ status, explanation, asOf, expiresAt }: JudgeSummary, policy: Policy, now: Date) {
  const calibrationAgeDays = ageInDays(asOf, now);
  const isStale = expiresAt !== null && now.getTime() > expiresAt;
  return { ...(isStale ? staleStanding(calibrationAgeDays, policy) : { status, explanation }), calibrationAgeDays };
}
