"use client";

import { SealedNote } from "@/components/test-set/sealed-note";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatDay } from "@/lib/common/format";
import type { SliceFilters } from "@/lib/queries/monitoring";
import { RATES } from "@/lib/rules/calibration/hits";
import { DifferenceChart } from "./difference-chart";
import { DownstreamCard } from "./downstream-card";
import { ScoresCard } from "./scores-card";
import { SideBySide } from "./side-by-side";
import { ThresholdChart } from "./threshold-chart";
import type { CompareView } from "./view";

export function ComparisonReport({ view, onChange }: { view: CompareView; onChange: (changes: SliceFilters) => void }) {
  const { cases, sides, paired } = view.comparison;
  return (
    <>
      {sides.map(
        ({ key, driftedOn }) =>
          driftedOn && (
            <Notice
              key={key}
              tone="warn"
              action={
                <Button size="sm" onClick={() => onChange({ from: driftedOn })}>
                  Compare from that day
                </Button>
              }
            >
              {evaluatorName(key)} drifted on {formatDay(driftedOn)}, so these figures blend how it was with how it is.
            </Notice>
          ),
      )}
      <SealedNote sealed={view.comparison.sealed} />
      <SideBySide view={view} />
      {cases > 0 && (
        <div className={`grid gap-4 ${paired ? "lg:grid-cols-2" : ""}`}>
          {paired && RATES.map((rate) => <DifferenceChart key={rate} view={view} paired={paired} rate={rate} />)}
          {sides.map((side) => (
            <ThresholdChart key={side.key} view={view} side={side} />
          ))}
          {sides.map((side) => (
            <ScoresCard key={side.key} side={side} />
          ))}
        </div>
      )}
      <DownstreamCard view={view} />
    </>
  );
}
