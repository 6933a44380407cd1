"use client";

import { CartesianGrid, Line, LineChart, ReferenceLine, ResponsiveContainer, Tooltip, XAxis, YAxis } from "recharts";
import { ChartCard, LegendKey, PointTip, type ChartCardProps } from "@/components/charts/chart-card";
import { numberFigure } from "@/components/charts/figures";
import { AXIS, dotStyle, GRID, lineStyle, seriesColor, THRESHOLD, TOOLTIP } from "@/components/charts/theme";
import { formatMoney, formatPercent } from "@/lib/common/format";

type Rates = { tpr: number; tnr: number };

const LINES = [
  { key: "tpr", name: "Catches failures" },
  { key: "tnr", name: "Passes good work" },
] as const;

type Props<Row> = Omit<ChartCardProps<Row>, "children" | "legend" | "figures"> & {
  x: { name: string; column: string; value: (row: Row) => number; format: (value: number) => string; max?: number };
  /** What a verdict costs at a place on the x axis. The cost of 1,000 is drawn as a second scale, along the top. */
  costAt?: (x: number) => number;
  /** A place on the x axis to mark. */
  mark?: { at: number; name: string };
};

/** The two rates against one other quantity. */
export function RatesChart<Row extends Rates>({ x, costAt, mark, ...card }: Props<Row>) {
  const rates = LINES.map(({ key, name }) =>
    numberFigure<Row>(name, key, (row) => row[key], { format: (value) => formatPercent(value, 1) }),
  );
  const cost = costAt
    ? [numberFigure<Row>("Cost of a verdict", "cost_usd", (row) => costAt(x.value(row)), { format: formatMoney })]
    : [];
  const figures = [numberFigure(x.name, x.column, x.value, { format: x.format }), ...rates, ...cost];
  const axis = { ...AXIS, type: "number", dataKey: x.value } as const;
  const lowest = Math.min(0.9, ...card.rows.flatMap(({ tpr, tnr }) => [tpr, tnr]));
  const legend = (
    <>
      {LINES.map(({ name }, at) => (
        <LegendKey key={name} color={seriesColor(at)} dash={lineStyle(at).strokeDasharray}>
          {name}
        </LegendKey>
      ))}
      {mark && (
        <LegendKey color={THRESHOLD.stroke} dash={THRESHOLD.strokeDasharray}>
          {mark.name}
        </LegendKey>
      )}
      <span className="ml-auto">{x.name} →</span>
    </>
  );
  return (
    <ChartCard {...card} figures={figures} legend={legend}>
      <ResponsiveContainer height={220}>
        <LineChart data={card.rows} margin={{ top: 8, right: 16 }} title={card.title}>
          <CartesianGrid {...GRID} />
          <XAxis {...axis} domain={[0, x.max ?? "auto"]} tickFormatter={(value: number) => x.format(value)} />
          {costAt && (
            <XAxis
              {...axis}
              xAxisId="cost"
              orientation="top"
              domain={[0, x.max ?? "auto"]}
              tickFormatter={(value: number) => formatMoney(1_000 * costAt(value))}
            />
          )}
          <YAxis
            {...AXIS}
            width={44}
            domain={[Math.floor(lowest * 5) / 5, 1]}
            tickFormatter={(value: number) => formatPercent(value)}
          />
          <Tooltip
            {...TOOLTIP}
            content={({ payload }) => payload[0] && <PointTip row={payload[0].payload as Row} figures={figures} />}
          />
          {mark && <ReferenceLine x={mark.at} {...THRESHOLD} />}
          {LINES.map(({ key }, at) => (
            <Line key={key} dataKey={key} {...lineStyle(at)} dot={dotStyle(at, card.rows.length)} />
          ))}
        </LineChart>
      </ResponsiveContainer>
    </ChartCard>
  );
}
