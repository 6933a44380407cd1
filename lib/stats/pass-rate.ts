import { clopperPearson } from "./clopper-pearson";
import { clip, NO_DATA, sum, Z, type Interval } from "./interval";
import type { Sized } from "./strata";

/** The true pass rate of a window, from labels drawn at random within each of the judge's verdicts in that window. */
export function stratifiedPassRate({ strata }: { strata: (Sized & { goldPasses: number })[] }): Interval {
  const traffic = sum(strata, ({ size }) => size);
  const parts = strata
    .filter(({ size }) => size > 0)
    .map(({ size, labelled, goldPasses }) => ({
      share: size / traffic,
      ...clopperPearson({ successes: goldPasses, trials: labelled }),
    }));
  if (parts.every(({ estimate }) => estimate === null)) return NO_DATA;

  // A stratum with no labels is put at the very end that is being sought.
  const bound = (end: "lower" | "upper", sign: number) => {
    const filled = parts.map((part) => ({ share: part.share, rate: part.estimate ?? part[end], limit: part[end] }));
    const centre = sum(filled, ({ share, rate }) => share * rate);
    const between = (Z ** 2 * sum(filled, ({ share, rate }) => share * (rate - centre) ** 2)) / traffic;
    const within = sum(filled, ({ share, rate, limit }) => (share * (limit - rate)) ** 2);
    return clip(centre + sign * Math.sqrt(within + between));
  };
  const estimate = sum(parts, (part) => part.share * (part.estimate ?? 0.5));
  return { estimate: clip(estimate), lower: bound("lower", -1), upper: bound("upper", 1) };
}

type Calibrated = {
  judgeFails: number;
  judged: number;
  tpr: number;
  tnr: number;
  /** The effective counts behind TPR and TNR. */
  goldFailCount: number;
  goldPassCount: number;
};

/** The judge's pass rate corrected by its TPR and TNR, with the Lang-Reiczigel interval. Assumes they have not moved. */
export function roganGladen(input: Calibrated): { passRate: Interval | null } {
  const { judgeFails, judged, tpr, tnr, goldFailCount, goldPassCount } = input;
  const smoothed = (rate: number, count: number) => {
    const value = (rate * count + 1) / (count + 2);
    return { value, variance: (value * (1 - value)) / (count + 2) };
  };
  const catches = smoothed(tpr, goldFailCount);
  const passes = smoothed(tnr, goldPassCount);
  const skill = catches.value + passes.value - 1;
  if (!judged || !goldFailCount || !goldPassCount || tpr + tnr <= 1 || skill <= 0) return { passRate: null };

  const flagged = (judgeFails + Z ** 2 / 2) / (judged + Z ** 2);
  const failing = (flagged + passes.value - 1) / skill;
  const centre = failing + 2 * Z ** 2 * (failing * catches.variance - (1 - failing) * passes.variance);
  const variance =
    (flagged * (1 - flagged)) / (judged + Z ** 2) +
    failing ** 2 * catches.variance +
    (1 - failing) ** 2 * passes.variance;
  const reach = (Z * Math.sqrt(variance)) / skill;
  const estimate = clip(1 - (judgeFails / judged + tnr - 1) / (tpr + tnr - 1));
  return { passRate: { estimate, lower: clip(1 - centre - reach), upper: clip(1 - centre + reach) } };
}
