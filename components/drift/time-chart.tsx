"use client";

import { useRouter } from "next/navigation";
import type { ComponentProps } from "react";
import { CartesianGrid, ComposedChart, ReferenceLine, Tooltip, XAxis, YAxis } from "recharts";
import { ChartCard, PointTip, type ChartCardProps } from "@/components/charts/chart-card";
import { AXIS, GRID, TOOLTIP } from "@/components/charts/theme";
import { formatShortDay } from "@/lib/common/format";
import { DAY_MS, utcDay } from "@/lib/common/time";
import type { Span } from "@/lib/schemas/trend";
import { markedDays, spanFigure, type Look } from "./look";

type Props<Row> = Omit<ChartCardProps<Row>, "subject"> & {
  look: Pick<Look, "task" | "name"> & { trend: Pick<Look["trend"], "marks"> };
  y: ComponentProps<typeof YAxis>;
  /** The cases behind a point. */
  href: (row: Row) => string;
  height?: number;
};

const holds = ({ from, to }: Span, day: string) => from <= day && day <= to;

/** A tick stands in the middle of its span, so it names the day that lies there. */
const middleOf = ({ from, to }: Span) => utcDay((Date.parse(from) + Date.parse(to)) / 2);

/** Where the middle of a day lies, counted in spans. */
function placeOf(spans: Span[], day: string) {
  const at = spans.findIndex((span) => holds(span, day));
  const daysTo = (last: string) => (Date.parse(last) - Date.parse(spans[at]!.from)) / DAY_MS;
  return at + (daysTo(day) + 0.5) / (daysTo(spans[at]!.to) + 1);
}

/** A chart over spans of UTC days, with the marks on its time axis. Its children are the series. */
export function TimeChart<Row extends Span>({ look, y, href, height = 210, children, ...card }: Props<Row>) {
  const router = useRouter();
  const { rows } = card;
  const { marks } = look.trend;
  const figures = [spanFigure, ...card.figures];
  const rowAt = (index: unknown) => (index == null ? undefined : rows[Number(index)]);

  function tip({ activeIndex }: { activeIndex?: unknown }) {
    const row = rowAt(activeIndex);
    return (
      row && (
        <PointTip row={row} figures={figures}>
          {marks
            .filter(({ day }) => holds(row, day))
            .map(({ text }, at) => (
              <p key={at} className="mt-1 border-t pt-1 wrap-anywhere">
                {text}
              </p>
            ))}
        </PointTip>
      )
    );
  }

  return (
    <ChartCard {...card} figures={figures} subject={`${look.task} ${look.name}`}>
      <ComposedChart
        responsive
        aria-label={card.title}
        data={rows}
        barCategoryGap={0}
        maxBarSize={160}
        margin={{ top: 20, right: 4, bottom: 0, left: 0 }}
        style={{ width: "100%", height, cursor: "pointer" }}
        onClick={({ activeIndex }) => {
          const row = rowAt(activeIndex);
          if (row) router.push(href(row));
        }}
      >
        <CartesianGrid {...GRID} />
        <XAxis {...AXIS} dataKey={middleOf} scale="band" tickFormatter={formatShortDay} minTickGap={28} height={24} />
        {/* With no dataKey, Recharts would put the rows' indices in place of this domain. */}
        <XAxis hide xAxisId="marks" dataKey={() => 0} type="number" domain={[0, rows.length]} allowDataOverflow />
        <YAxis {...AXIS} width={52} {...y} />
        <Tooltip {...TOOLTIP} content={tip} />
        {children}
        {markedDays(marks).map((day, at) => {
          const alarm = marks.some((mark) => mark.day === day && mark.kind === "alarm");
          const color = alarm ? "var(--color-bad)" : "var(--color-muted)";
          return (
            <ReferenceLine
              key={day}
              xAxisId="marks"
              x={placeOf(rows, day)}
              stroke={color}
              strokeDasharray={alarm ? undefined : "2 3"}
              label={{ value: at + 1, position: "top", fill: color, fontSize: 11, fontWeight: 600 }}
            />
          );
        })}
      </ComposedChart>
    </ChartCard>
  );
}
