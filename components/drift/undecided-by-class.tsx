"use client";

import { useRouter } from "next/navigation";
import { ChartCard, LegendKey } from "@/components/charts/chart-card";
import { numberFigure } from "@/components/charts/figures";
import { RateBar } from "@/components/charts/rate-bar";
import { VERDICT_COLORS } from "@/components/charts/theme";
import { formatDay, formatPercent } from "@/lib/common/format";
import { verdictsFigure } from "@/lib/queries/case-links";
import type { Span, Trend } from "@/lib/schemas/trend";
import { formatSpan, sliceOf, spanFigure, type Look } from "./look";

type ClassRow = Trend["classes"][number];
type Point = Span & { at: number };

const nameOf = (row: ClassRow) => row.class ?? "No class";

/** The square root keeps a share near the cap from fading into the page. */
const shade = (share: number) =>
  `color-mix(in srgb, ${VERDICT_COLORS.abstained} ${Math.round(100 * Math.sqrt(share))}%, var(--color-subtle))`;

/** A row for each class and a cell for each span, so that a jump in one class stands out from the rest. */
export function UndecidedByClass({ look }: { look: Look }) {
  const router = useRouter();
  const { classes, traffic } = look.trend;
  if (classes.every((row) => row.class === null)) return null;
  const points = traffic.map(({ from, to }, at): Point => ({ from, to, at }));
  const href = (row: ClassRow, point?: Point) =>
    verdictsFigure(look.task, point ? row.counts[point.at]! : row, {
      ...sliceOf(look, point),
      class: row.class,
      unclassed: row.class === null || undefined,
      verdict: "undecided",
    }).href;
  const figures = classes.map((row) =>
    numberFigure<Point>(nameOf(row), `undecided: ${nameOf(row)}`, ({ at }) => row.undecided[at] ?? null, {
      format: (share) => formatPercent(share),
      href: (point) => href(row, point),
    }),
  );
  return (
    <ChartCard
      title="Abstentions and errors by class"
      description="The share of each class's cases that it did not decide, for up to six classes where that is highest."
      subject={`${look.task} ${look.name}`}
      rows={points}
      figures={[spanFigure, ...figures]}
      legend={[0, 0.1, 0.5, 1].map((share) => (
        <LegendKey key={share} color={shade(share)}>
          {formatPercent(share)}
        </LegendKey>
      ))}
    >
      <div className="grid items-center gap-x-4 gap-y-1.5 max-md:grid-cols-[minmax(0,1fr)_13rem] md:grid-cols-[minmax(0,7rem)_14rem_minmax(0,1fr)]">
        {classes.map((row, index) => (
          <div key={index} className="contents">
            <span className="truncate font-medium" title={nameOf(row)}>
              {nameOf(row)}
            </span>
            <RateBar cap rate={row.undecidedRate} bar={look.bars.maxAbstentionRate} href={href(row)} />
            {/* The table holds the same links for a keyboard or a screen reader. */}
            <div aria-hidden className="flex h-6 max-md:col-span-2 max-md:mb-2 md:gap-px">
              {points.map((point) => {
                const share = row.undecided[point.at] ?? null;
                return (
                  <div
                    key={point.from}
                    onClick={() => router.push(href(row, point))}
                    title={`${formatSpan(point)}: ${share === null ? "no cases" : formatPercent(share)}`}
                    className="outline-fg flex-1 cursor-pointer hover:outline md:rounded-xs"
                    style={{ background: share === null ? undefined : shade(share) }}
                  />
                );
              })}
            </div>
          </div>
        ))}
        <div aria-hidden className="text-muted flex justify-between text-xs max-md:col-span-2 md:col-start-3">
          <span>{formatDay(points[0]!.from)}</span>
          {points.length > 1 && <span>{formatDay(points.at(-1)!.to)}</span>}
        </div>
      </div>
    </ChartCard>
  );
}
