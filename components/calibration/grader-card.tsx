"use client";

import { ArrowRight, Shuffle } from "lucide-react";
import Link from "next/link";
import { RateBar } from "@/components/charts/rate-bar";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Stat } from "@/components/ui/stat";
import { StatusBadge } from "@/components/ui/status-badge";
import { formatAge, formatCount, formatPercent, formatRate } from "@/lib/format";
import { useCan } from "@/lib/queries/me";
import { Caveats } from "./caveats";
import { AuthorityBadge } from "./authority-badge";
import { VerdictSentence } from "./verdict-sentence";
import { casesHref, drawHref, formatCalibrationAge, graderHref, type View } from "./view";

/** A grader's status in a sentence, then its two rates against their bars. `linked` leads on to its own page. */
export function GraderCard({ view, linked }: { view: View; linked?: boolean }) {
  const { grader, bars, filters } = view;
  const can = useCan();
  const dated = Boolean(filters.from ?? filters.to);
  const wantsLabels = grader.status !== "meets" && (grader.status !== "below" || grader.alarmStands);
  return (
    <Card aria-label={grader.key}>
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2">
        <div className="flex min-w-0 flex-wrap items-center gap-x-2.5 gap-y-1">
          <h2 className="min-w-0 text-base font-semibold wrap-anywhere">
            {linked ? (
              <Link href={graderHref(view)} className="underline-offset-4 hover:underline">
                {grader.version}
              </Link>
            ) : (
              grader.version
            )}
          </h2>
          <span className="text-muted wrap-anywhere">
            {grader.technique === "llm_judge" ? "LLM judge" : "Classifier"} of {grader.property}
          </span>
          <StatusBadge status={grader.status} />
          <AuthorityBadge grader={grader} />
        </div>
        <div className="flex flex-wrap gap-2">
          {wantsLabels && can("samples.draw") && (
            <ButtonLink size="sm" icon={Shuffle} href={drawHref(view)}>
              Draw a sample
            </ButtonLink>
          )}
          {linked && (
            <ButtonLink size="sm" icon={ArrowRight} href={graderHref(view)} aria-label={`Details of ${grader.version}`}>
              Details
            </ButtonLink>
          )}
        </div>
      </div>

      <div className="mt-3">
        <VerdictSentence reading={grader} dated={dated} />
        <p className="text-muted mt-0.5">
          {dated && "Over its whole calibration period: "}
          {grader.explanation}
        </p>
      </div>
      <Caveats view={view} />

      <div className="mt-4 grid gap-x-8 gap-y-3 sm:grid-cols-2 xl:grid-cols-[1fr_1fr_auto]">
        <RateBar
          label="Catches failures (TPR)"
          rate={grader.tpr}
          bar={bars.minTpr}
          digits={1}
          href={casesHref(view, { gold: "fail" })}
        />
        <RateBar
          label="Passes good work (TNR)"
          rate={grader.tnr}
          bar={bars.minTnr}
          digits={1}
          href={casesHref(view, { gold: "pass" })}
        />
        <div className="flex flex-wrap gap-x-8 gap-y-3 sm:col-span-2 xl:col-span-1 xl:w-104">
          <Stat label="Labelled" value={formatCount(grader.pairs)} hint={setAsideNote(view)} href={casesHref(view)} />
          <Stat
            label="Abstains"
            value={formatPercent(grader.abstentionRate.estimate, 1)}
            hint={`cap ${formatPercent(bars.maxAbstentionRate)}, with errors`}
            tone={grader.undecidedRate.lower > bars.maxAbstentionRate ? "bad" : undefined}
            href={casesHref(view, { verdict: "abstained" })}
          />
          <Stat
            label="Calibration age"
            value={formatCalibrationAge(grader.calibrationAgeDays)}
            hint={`limit ${formatAge(bars.maxCalibrationAgeDays)}`}
            tone={(grader.calibrationAgeDays ?? 0) > bars.maxCalibrationAgeDays ? "warn" : undefined}
          />
        </div>
      </div>
      {!linked && grader.pairs > 0 && (
        <p className="text-muted mt-3 text-xs">
          Abstentions {formatRate(grader.abstentionRate, 1)}, errors {formatRate(grader.errorRate, 1)}. Both are outside
          the two rates.
        </p>
      )}
    </Card>
  );
}

function setAsideNote({ grader: { setAside } }: View) {
  const count = setAside.disputed + setAside.ambiguous + setAside.cannotJudge;
  return count ? `${formatCount(count)} more set aside` : "cases";
}
