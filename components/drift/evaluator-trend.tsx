"use client";

import { Section } from "@/components/ui/card";
import type { SliceFilters } from "@/lib/queries/monitoring";
import { CusumChart, RateChart } from "./gold-charts";
import type { Look } from "./look";
import { MarksCard } from "./marks-card";
import { PassRateCard } from "./pass-rate-card";
import { MixChart, SpentChart, UndecidedChart, VolumeChart } from "./traffic-charts";
import { UndecidedByClass } from "./undecided-by-class";

/** Every chart of an evaluator that has judged some cases. */
export function EvaluatorTrend({ look, onChange }: { look: Look; onChange: (changes: SliceFilters) => void }) {
  const { task, filters, trend } = look;
  const { gold, evaluator, marks } = trend;
  const labelled = gold?.rates.some(({ goldFails, goldPasses }) => goldFails + goldPasses > 0);
  return (
    <>
      {gold && (
        <div className="space-y-4">
          {labelled && (
            <div className="grid gap-4 lg:grid-cols-2">
              <RateChart look={look} gold={gold} rate="tpr" />
              <RateChart look={look} gold={gold} rate="tnr" />
              <CusumChart look={look} gold={gold} />
              <MarksCard marks={marks} />
            </div>
          )}
          <PassRateCard task={task} evaluator={evaluator} filters={filters} onChange={onChange} />
        </div>
      )}
      <Section
        title="All its traffic"
        description="These need no labels, so they move on the day that something changes."
      >
        <div className="space-y-4">
          <div className="grid gap-4 lg:grid-cols-2">
            <MixChart look={look} />
            <UndecidedChart look={look} />
          </div>
          <UndecidedByClass look={look} />
          <div className="grid gap-4 xl:grid-cols-3">
            <VolumeChart look={look} />
            <SpentChart look={look} of="costPerVerdictUsd" />
            <SpentChart look={look} of="meanLatencyMs" />
          </div>
          {!labelled && <MarksCard marks={marks} />}
        </div>
      </Section>
    </>
  );
}
