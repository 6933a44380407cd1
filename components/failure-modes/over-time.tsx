"use client";

import { Bar, Line } from "recharts";
import { LegendKey } from "@/components/charts/chart-card";
import { numberFigure, rangeOf, rateFigure } from "@/components/charts/figures";
import { BAND, dotStyle, lineStyle } from "@/components/charts/theme";
import { TimeChart } from "@/components/drift/time-chart";
import { formatPercent } from "@/lib/common/format";
import type { Rate } from "@/lib/schemas/common";
import type { FailureModes } from "@/lib/schemas/failure-modes";
import { failuresHref, labelledHref, type View } from "./view";

type Point = FailureModes["overTime"][number];

/** The pass rate, and the first followed tag's share of the failures, by when the cases occurred. */
export function OverTime({ view }: { view: View }) {
  const [tag] = view.modes.followed;
  const labelled = ({ from, to, labelled }: Point) => labelledHref(view, labelled, { from, to });
  const failed = ({ from, to, failures }: Point) => failuresHref(view, failures, { from, to });
  return (
    <div className="grid gap-4 lg:auto-cols-fr lg:grid-flow-col">
      <ShareChart
        view={view}
        title="Pass rate over time"
        description="Of the labelled cases that occurred then, the share that people passed."
        rate={(point) => point.passRate}
        count={numberFigure("Labelled", "labelled", (point) => point.labelled, { href: labelled })}
        href={labelled}
      />
      {tag !== undefined && (
        <ShareChart
          view={view}
          title={`“${tag}” over time`}
          description="Of the failures that occurred then, the share with this tag."
          rate={(point) => point.tags[0]!.share}
          count={numberFigure("Failures", "failures", (point) => point.failures, { href: failed })}
          href={({ from, to, tags }) => failuresHref(view, tags[0]!.cases, { from, to, tag })}
        />
      )}
    </div>
  );
}

type Props = {
  view: View;
  title: string;
  description: string;
  rate: (point: Point) => Rate;
  count: ReturnType<typeof numberFigure<Point>>;
  href: (point: Point) => string;
};

function ShareChart({ view: { task, modes }, rate, count, href, ...card }: Props) {
  return (
    <TimeChart
      {...card}
      look={{ task: task.task, name: modes.property, trend: { marks: [] } }}
      rows={modes.overTime}
      figures={[rateFigure("Share", "share", rate, href), count]}
      href={href}
      y={{ domain: [0, 1], ticks: [0, 0.25, 0.5, 0.75, 1], tickFormatter: (share) => formatPercent(share) }}
      legend={<LegendKey color={BAND}>95% interval</LegendKey>}
    >
      <Bar dataKey={(point: Point) => rangeOf(rate(point))} fill={BAND} isAnimationActive={false} />
      <Line
        dataKey={(point: Point) => rate(point).estimate}
        {...lineStyle(0)}
        dot={{ ...dotStyle(0, modes.overTime.length), clipDot: false }}
      />
    </TimeChart>
  );
}
