import { entry } from "@/lib/common/collections";
import type { Policy } from "@/lib/schemas/policy";
import type { GoldKind } from "./calibration-data";
import type { Design } from "./design";
import { measureJudge } from "./measure";
import { isBelowBar } from "./status";

/** Up to this many cases, many classes hold just the same mix of them. */
const SMALL_CLASS = 8;

/**
 * Tells whether a judge is below its bar on each of very many classes, without measuring them all. A class with no
 * mistake and no abstention cannot be, and small classes with the same cases in the same strata share one answer.
 */
export function belowBarTest(judge: string, policy: Policy) {
  const known = new Map<Design["strata"], Map<string, boolean>>();
  const isMiss = ({ gold, verdicts }: GoldKind) => judge in verdicts && verdicts[judge]!.outcome !== gold.state;
  return (design: Design) => {
    const { cases, strata } = design;
    if (!cases.count(isMiss)) return false;
    const measure = () => isBelowBar(measureJudge(design, cases, judge, policy), policy);
    if (cases.length > SMALL_CLASS || cases.countGroups() < cases.length) return measure();
    const mix = cases.map((it) => `${it.sampleId} ${it.stratum} ${it.gold.state} ${it.verdicts[judge]?.outcome}`);
    return entry(
      entry(known, strata, () => new Map<string, boolean>()),
      mix.sort().join(),
      measure,
    );
  };
}
