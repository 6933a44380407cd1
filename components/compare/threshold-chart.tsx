"use client";

import { useState } from "react";
import { Area, CartesianGrid, ComposedChart, Line, ReferenceLine, Tooltip, XAxis, YAxis } from "recharts";
import { ChartCard, LegendKey, PointTip } from "@/components/charts/chart-card";
import { numberFigure, rangeOf, rateFigure } from "@/components/charts/figures";
import { AXIS, GRID, lineStyle, seriesColor, TOOLTIP } from "@/components/charts/theme";
import { Badge } from "@/components/ui/badge";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatPercent } from "@/lib/common/format";
import { RATE_NAMES, RATES } from "@/lib/rules/calibration/hits";
import type { ComparedSide } from "@/lib/schemas/comparison";
import { formatScore } from "./format-score";
import { ThresholdPoint } from "./threshold-point";
import type { CompareView } from "./view";

type Point = ComparedSide["thresholds"][number];

const balanceOf = ({ tpr, tnr }: Point) => (tpr.estimate ?? 0) + (tnr.estimate ?? 0);

/** The trade between the two rates as the line between pass and fail moves. */
export function ThresholdChart({ view, side }: { view: CompareView; side: ComparedSide }) {
  const name = evaluatorName(side.key);
  const rows = side.thresholds;
  const [picked, setPicked] = useState<number>();
  const best = rows.map(balanceOf).indexOf(Math.max(...rows.map(balanceOf)));
  const chosen = rows.some(({ score }) => score === picked) ? rows.findIndex(({ score }) => score === picked) : best;
  const choose = (at: number) => setPicked(rows[at]?.score);
  const line = side.highPasses ? "Passes from" : "Fails from";
  const figures = [
    numberFigure<Point>(line, side.highPasses ? "pass_at" : "fail_at", ({ score }) => score, { format: formatScore }),
    ...RATES.map((rate) => rateFigure<Point>(RATE_NAMES[rate], rate, (point) => point[rate])),
  ];
  return (
    <ChartCard
      title={`Thresholds of ${name}`}
      description={
        <>
          <Badge tone="warn">Exploration</Badge> Both rates if scores from the threshold up{" "}
          {side.highPasses ? "passed" : "failed"}. Click a point to see its cases. One picked from this chart is tuned
          to these labels, so a version made at it is measured on others.
        </>
      }
      empty={
        !rows.length && "Its labelled verdicts here carry no scores that differ, so there is no threshold to move."
      }
      subject={view.task.task}
      rows={rows}
      figures={figures}
      footer={rows.length > 0 && <ThresholdPoint view={view} side={side} chosen={chosen} onChoose={choose} />}
      legend={RATES.map((rate, at) => (
        <LegendKey key={rate} color={seriesColor(at)} dash={lineStyle(at).strokeDasharray}>
          {RATE_NAMES[rate]}
        </LegendKey>
      ))}
    >
      <ComposedChart
        responsive
        aria-label={`Thresholds of ${name}`}
        data={rows}
        onClick={({ activeIndex }) => activeIndex != null && choose(Number(activeIndex))}
        margin={{ top: 8, right: 12, bottom: 0, left: 0 }}
        style={{ width: "100%", height: 220 }}
      >
        <CartesianGrid {...GRID} />
        <XAxis
          {...AXIS}
          dataKey="score"
          type="number"
          domain={["auto", "auto"]}
          tickFormatter={formatScore}
          height={24}
        />
        <YAxis {...AXIS} width={52} domain={[0, 1]} tickFormatter={(share) => formatPercent(share)} />
        <Tooltip
          {...TOOLTIP}
          content={({ activeIndex }) => {
            const row = activeIndex == null ? undefined : rows[Number(activeIndex)];
            return row && <PointTip row={row} figures={figures} />;
          }}
        />
        {RATES.map((rate, at) => (
          <Area
            key={rate}
            dataKey={(point: Point) => rangeOf(point[rate])}
            fill={seriesColor(at)}
            fillOpacity={0.18}
            stroke="none"
            activeDot={false}
            isAnimationActive={false}
          />
        ))}
        {RATES.map((rate, at) => (
          <Line key={rate} dataKey={`${rate}.estimate`} {...lineStyle(at)} dot={false} />
        ))}
        <ReferenceLine x={rows[chosen]?.score} stroke="currentColor" strokeDasharray="2 3" />
      </ComposedChart>
    </ChartCard>
  );
}
