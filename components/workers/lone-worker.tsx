"use client";

import { Shuffle } from "lucide-react";
import { RateBar } from "@/components/charts/rate-bar";
import { SealedNote } from "@/components/test-set/sealed-note";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { Stat } from "@/components/ui/stat";
import { Term } from "@/components/ui/term";
import { formatCount, formatDay, formatRate } from "@/lib/common/format";
import { useCan } from "@/lib/queries/me";
import { drawHref, linksOf, type WorkersLook } from "./links";

/** The pass rate of a task whose cases all come from one worker. */
export function LoneWorker({ look }: { look: WorkersLook }) {
  const can = useCan();
  const it = look.workers[0]!;
  const { worker, passRate, source, through } = it;
  const links = linksOf(look, it);
  const work = worker === null ? "the work" : `the work of ${worker}`;
  return (
    <>
      <Card aria-label="True pass rate">
        <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-2">
          <div className="min-w-0 flex-1 basis-72 wrap-anywhere">
            <h2 className="text-lg font-medium text-pretty">
              {!passRate
                ? `It is not known yet how much of ${work} is good.`
                : `${source === "judge" ? "Going by a judge, " : ""}${formatRate(passRate)} of ${work} is good.`}
            </h2>
            <p className="text-muted mt-0.5 text-pretty">
              {it.explanation}
              {source === "labels" && through && ` It runs through ${formatDay(through)}.`}
            </p>
          </div>
          {source !== "labels" && can("samples.draw") && (
            <ButtonLink size="sm" icon={Shuffle} href={drawHref(look.task, look.property)}>
              Draw a sample
            </ButtonLink>
          )}
        </div>
        <div className="mt-4 grid gap-x-10 gap-y-3 sm:grid-cols-[1fr_auto]">
          <RateBar label={<Term id="passRate" />} rate={passRate} digits={1} href={links.passRate} />
          <div className="flex gap-x-10">
            <Stat label="Cases" value={formatCount(it.cases)} href={links.cases} />
            <Stat label="Labelled" value={formatCount(it.labelled)} href={links.labelled} />
            <Stat label="Failed" value={formatCount(it.fails)} href={links.fails} />
          </div>
        </div>
      </Card>
      <SealedNote sealed={it.sealed} />
      <p className="text-muted max-w-3xl">
        To learn whether a new prompt or model is better, run it on inputs that this one answered, and send those cases
        with another <Code>worker</Code>. This page then compares the two.
      </p>
    </>
  );
}
