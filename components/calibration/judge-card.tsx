"use client";

import { ArrowRight } from "lucide-react";
import { RateBar } from "@/components/charts/rate-bar";
import { UnconfirmedFails } from "@/components/agreement/unconfirmed-fails";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Stat } from "@/components/ui/stat";
import { StatusBadge } from "@/components/ui/status-badge";
import { Term } from "@/components/ui/term";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatAge, formatBar, formatCount, formatPercent, formatRate, humanize } from "@/lib/common/format";
import { RATE_CASES } from "@/lib/queries/case-links";
import { describeGroups, describeNewest, describeOpenRange } from "@/lib/rules/calibration/describe-labels";
import { AuthorityBadge } from "./authority-badge";
import { Caveats } from "./caveats";
import { abstainsTooOften } from "./concerns";
import { MoreLabelsButton } from "./more-labels-button";
import { VerdictSentence } from "./verdict-sentence";
import { pairsOf, formatCalibrationAge, judgeHref, type View } from "./view";

/** A judge's status in a sentence, then its two rates against their bars. `linked` leads on to its own page. */
export function JudgeCard({ view, linked }: { view: View; linked?: boolean }) {
  const { judge, bars, filters } = view;
  const dated = Boolean(filters.from ?? filters.to);
  const wantsLabels =
    judge.status !== "meets" && (judge.status !== "below" || judge.alarmStands) && !judge.possiblyTuned;
  const notes = [describeNewest(judge), describeGroups(judge)].filter(Boolean);
  return (
    <Card aria-label={evaluatorName(judge)}>
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2">
        <div className="flex min-w-0 flex-wrap items-center gap-x-2.5 gap-y-1">
          <h2 className="min-w-0 text-base font-semibold wrap-anywhere">
            {linked ? (
              <Link href={judgeHref(view)} className="underline-offset-4 hover:underline">
                {judge.version}
              </Link>
            ) : (
              judge.version
            )}
          </h2>
          <span className="text-muted wrap-anywhere">
            {judge.technique === "llm_judge" ? "LLM judge" : "Classifier"} of {humanize(judge.property).toLowerCase()}
          </span>
          <StatusBadge status={judge.status} />
          <AuthorityBadge judge={judge} />
        </div>
        <div className="flex flex-wrap gap-2">
          {wantsLabels && <MoreLabelsButton view={view} label="Draw a sample" />}
          {linked && (
            <ButtonLink size="sm" icon={ArrowRight} href={judgeHref(view)} aria-label={`Details of ${judge.version}`}>
              Details
            </ButtonLink>
          )}
        </div>
      </div>

      <div className="mt-3">
        <VerdictSentence figures={judge} bars={bars} dated={dated} />
        {judge.openRange && <p className="mt-0.5 font-medium text-pretty">{describeOpenRange(judge)}</p>}
        <p className="text-muted mt-0.5">
          {dated && "Over its whole calibration period: "}
          {judge.explanation}
        </p>
      </div>
      <Caveats view={view} />
      <UnconfirmedFails task={view.task} property={judge.property} />

      <div className="mt-4 grid gap-x-8 gap-y-3 sm:grid-cols-2 xl:grid-cols-[1fr_1fr_auto]">
        <RateBar
          label={<Term id="tpr">Catches failures (TPR)</Term>}
          rate={judge.tpr}
          bar={bars.minTpr}
          digits={1}
          href={pairsOf(view, RATE_CASES.tpr).href}
        />
        <RateBar
          label={<Term id="tnr">Passes good work (TNR)</Term>}
          rate={judge.tnr}
          bar={bars.minTnr}
          digits={1}
          href={pairsOf(view, RATE_CASES.tnr).href}
        />
        <div className="flex flex-wrap gap-x-8 gap-y-3 sm:col-span-2 xl:col-span-1 xl:w-104">
          <Stat label="Labelled" value={formatCount(judge.pairs)} hint={setAsideNote(view)} href={pairsOf(view).href} />
          <Stat
            label={<Term id="abstained">Abstains</Term>}
            value={formatPercent(judge.abstentionRate.estimate, 1, bars.maxAbstentionRate)}
            hint={`cap ${formatBar(bars.maxAbstentionRate)}, with errors`}
            tone={abstainsTooOften(view) ? "bad" : undefined}
            href={pairsOf(view, { verdict: "abstained" }).href}
          />
          <Stat
            label={<Term id="calibrationAge" />}
            value={formatCalibrationAge(judge.calibrationAgeDays)}
            hint={`limit ${formatAge(bars.maxCalibrationAgeDays)}`}
            tone={(judge.calibrationAgeDays ?? 0) > bars.maxCalibrationAgeDays ? "warn" : undefined}
          />
        </div>
      </div>
      {notes.length > 0 && <p className="text-muted mt-3 text-xs">{notes.join(" ")}</p>}
      {!linked && judge.pairs > 0 && (
        <p className="text-muted mt-3 text-xs">
          Abstentions {formatRate(judge.abstentionRate, 1)}, errors {formatRate(judge.errorRate, 1)}. Both are outside
          the two rates. Together they are {formatPercent(judge.undecidedIn.goldFail.estimate, 1)} on failures and{" "}
          {formatPercent(judge.undecidedIn.goldPass.estimate, 1)} on good work.
        </p>
      )}
    </Card>
  );
}

function setAsideNote({ judge: { setAside } }: View) {
  const count = setAside.disputed + setAside.ambiguous + setAside.cannotJudge;
  return count ? `${formatCount(count)} more set aside` : "cases";
}
