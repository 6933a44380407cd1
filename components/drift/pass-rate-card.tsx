"use client";

import { RateBar } from "@/components/charts/rate-bar";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { QueryView } from "@/components/ui/query-view";
import { Stat } from "@/components/ui/stat";
import { formatDay, formatPercent, formatRate, plural } from "@/lib/common/format";
import { casesLink } from "@/lib/queries/case-links";
import { useApiQuery } from "@/lib/queries/hooks";
import { LIVE, type SliceFilters } from "@/lib/queries/monitoring";
import type { PassRate } from "@/lib/schemas/dashboard";

const METHODS = { stratified: "From labels", "rogan-gladen": "Projection" };
const OVERALL_GOLD = { gold: "settled", counted: true, allGold: true, overall: true };

function sentenceOf({ raw, corrected, through, uncovered }: PassRate) {
  if (raw === null) return "There is no pass rate.";
  if (!corrected) return `It passes ${formatPercent(raw)} of cases. That figure is unvalidated.`;
  if (through && uncovered) return `${formatRate(corrected)} of the work through ${formatDay(through)} is good.`;
  const bias =
    raw > corrected.upper ? ", which flatters the work" : raw < corrected.lower ? ", which is too harsh" : "";
  return `${formatRate(corrected)} of the work is good. Its own verdicts say ${formatPercent(raw)}${bias}.`;
}

type Props = { task: string; evaluator: string; filters: SliceFilters; onChange: (changes: SliceFilters) => void };

/** An evaluator's own pass rate, never without the corrected one or the reason that there is none. */
export function PassRateCard({ task, evaluator, filters, onChange }: Props) {
  const query = useApiQuery("GET /tasks/{task}/pass-rate", { task, ...filters, evaluator }, LIVE);
  const method = query.data?.method;
  // A projection is no count of cases, so only a rate from labels opens any.
  const labelsHref = ({ labels }: PassRate) =>
    labels && casesLink(task, { ...filters, ...OVERALL_GOLD, property: labels.property }, labels.cases);
  return (
    <Card aria-label="True pass rate" title="True pass rate" actions={method && <Badge>{METHODS[method]}</Badge>}>
      <QueryView query={query}>
        {(rate) => (
          <div className="grid gap-x-8 gap-y-4 lg:grid-cols-2">
            <div>
              <p className="text-lg text-pretty">{sentenceOf(rate)}</p>
              <p className="text-muted mt-0.5 text-pretty">
                {rate.explanation}
                {rate.through && !rate.uncovered && ` It runs through ${formatDay(rate.through)}.`}
                {rate.uncovered > 0 &&
                  ` It leaves out ${plural(rate.uncovered, "case")} that no labelled sample covers yet.`}
                {rate.sealed > 0 &&
                  ` It includes ${plural(rate.sealed, "label")} of the test set, which its link leaves out.`}
              </p>
              {rate.projection && (
                <>
                  <p className="mt-3 text-pretty">
                    {rate.projection.rate
                      ? `Projected for the ${plural(rate.projection.cases, "case")} since: ${formatRate(rate.projection.rate)}.`
                      : `There is no projection for the ${plural(rate.projection.cases, "case")} since.`}
                  </p>
                  <p className="text-muted mt-0.5 text-pretty">{rate.projection.explanation}</p>
                </>
              )}
              {rate.driftedOn && (
                <Button size="sm" className="mt-2" onClick={() => onChange({ from: rate.driftedOn! })}>
                  Look from {formatDay(rate.driftedOn)}
                </Button>
              )}
            </div>
            {rate.raw !== null && (
              <div className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-8">
                <Stat
                  label="By its verdicts"
                  value={formatPercent(rate.raw, 1)}
                  hint={`of ${plural(rate.decided, "case")}`}
                  href={casesLink(task, { ...filters, evaluator, verdict: "decided" }, rate.decided)}
                />
                <RateBar label="Corrected" rate={rate.corrected} digits={1} href={labelsHref(rate)} />
              </div>
            )}
          </div>
        )}
      </QueryView>
    </Card>
  );
}
