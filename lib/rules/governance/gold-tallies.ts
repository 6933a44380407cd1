import type { GoldKind } from "../calibration/calibration-data";
import type { Cases } from "../calibration/cases";
import type { Design } from "../calibration/design";
import { byRate, GOLD_CLASS } from "../calibration/hits";
import { Tally } from "../calibration/tally";

/** 1 for each case whose gold is `state` and 0 for the other gold class. With `disputes`, an open dispute is a 0. */
export function goldTally(design: Design, cases: Cases, state: "pass" | "fail", disputes = false) {
  const counts = (it: string) => it === "pass" || it === "fail" || (disputes && it === "disputed");
  const valueOf = ({ gold }: GoldKind) => (counts(gold.state) ? Number(gold.state === state) : undefined);
  return new Tally(design, () => [0, 1], { disputes }).addAll(cases, valueOf).samples;
}

/**
 * The candidate's hit minus the incumbent's, case by case, in each gold class. An abstention, an error and a missing
 * verdict are no hit, and an open dispute counts wherever it would tell against the candidate.
 */
export function pairedTallies(design: Design, cases: Cases, candidate: string, incumbent: string) {
  return byRate((rate) => {
    const truth = GOLD_CLASS[rate];
    const possibleHits = (side: string | undefined) => (side ? [Number(side === truth)] : [0, 1]);
    const tally = new Tally(
      design,
      ({ verdicts }) => [
        ...new Set(
          possibleHits(verdicts[candidate]).flatMap((own) => possibleHits(verdicts[incumbent]).map((its) => own - its)),
        ),
      ],
      { disputes: true, paired: true },
    );
    return tally.addAll(cases, ({ gold, verdicts }) => {
      const gain = Number(verdicts[candidate]?.outcome === truth) - Number(verdicts[incumbent]?.outcome === truth);
      return gold.state === truth || (gold.state === "disputed" && gain < 0) ? gain : undefined;
    }).samples;
  });
}
