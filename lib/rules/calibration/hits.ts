import type { Policy } from "@/lib/schemas/policy";
import type { GoldKind } from "./calibration-data";
import type { Design } from "./design";
import { Tally, type TallyOptions } from "./tally";

/** A failure is the positive class: TPR is measured on gold fails, and TNR on gold passes. */
export const GOLD_CLASS = { tpr: "fail", tnr: "pass" } as const;
export type RateName = keyof typeof GOLD_CLASS;
export const RATES = ["tpr", "tnr"] as const;

export const RATE_NAMES = { tpr: "Catches failures", tnr: "Passes good work" };

/** What each rate measures, as a phrase for messages. */
export const DOES = { tpr: "catches failures", tnr: "passes good work" };
export const DOING = { tpr: "catching failures", tnr: "passing good work" };

/** The cases of each rate's gold class. */
export const WORK = { tpr: "failures", tnr: "good work" };

export const barOf = (policy: Pick<Policy, "minTpr" | "minTnr">, rate: RateName) =>
  rate === "tpr" ? policy.minTpr : policy.minTnr;

export const byRate = <T>(make: (rate: RateName) => T) => ({ tpr: make("tpr"), tnr: make("tnr") });

/** 1 if the judge agrees with gold and 0 if not; nothing for the other gold class, an abstention or an error. */
export function hitOf(it: GoldKind, judge: string, rate: RateName): number | undefined {
  if (it.gold.state !== GOLD_CLASS[rate]) return undefined;
  const outcome = it.verdicts[judge]?.outcome;
  return outcome === "pass" || outcome === "fail" ? Number(outcome === it.gold.state) : undefined;
}

/** Like `hitOf`, but an open dispute counts against the judge. */
export function worstHitOf(it: GoldKind, judge: string, rate: RateName): number | undefined {
  if (it.gold.state !== "disputed") return hitOf(it, judge, rate);
  return it.verdicts[judge]?.outcome === (rate === "tpr" ? "pass" : "fail") ? 0 : undefined;
}

/** A stratum that this judge defined can hold only hits or only misses. Any other can hold both. */
export function hitTally(design: Design, judge: string, rate: RateName, options?: TallyOptions) {
  return new Tally(
    design,
    ({ verdicts: { [judge]: side } }) => (!side ? [0, 1] : side === "none" ? [] : [Number(side === GOLD_CLASS[rate])]),
    options,
  );
}
