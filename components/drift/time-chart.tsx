"use client";

import { useRouter } from "next/navigation";
import type { ComponentProps } from "react";
import { CartesianGrid, ComposedChart, Tooltip, XAxis, YAxis } from "recharts";
import { ChartCard, PointTip, type ChartCardProps } from "@/components/charts/chart-card";
import { AXIS, GRID, TOOLTIP } from "@/components/charts/theme";
import { formatDay, formatShortDay } from "@/lib/common/format";
import { DAY_MS, utcDay } from "@/lib/common/time";
import type { Span } from "@/lib/schemas/trend";
import { holds, spanFigure, type Look } from "./look";
import { MarkLines } from "./mark-lines";

type Props<Row> = Omit<ChartCardProps<Row>, "subject"> & {
  look: Pick<Look, "task" | "name"> & { trend: Pick<Look["trend"], "marks"> };
  y: ComponentProps<typeof YAxis>;
  /** The cases behind a point. */
  href: (row: Row) => string;
  height?: number;
};

/** The axis measures each label that it is offered, and has room for no more than this. */
const MOST_TICKS = 12;

/** A tick stands in the middle of its span, so it names the day that lies there. */
const middleOf = ({ from, to }: Span) => utcDay((Date.parse(from) + Date.parse(to)) / 2);

/** A chart over spans of UTC days, with the marks on its time axis. Its children are the series. */
export function TimeChart<Row extends Span>({ look, y, href, height = 210, children, ...card }: Props<Row>) {
  const router = useRouter();
  const { rows } = card;
  const { marks } = look.trend;
  const figures = [spanFigure, ...card.figures];
  const rowAt = (index: unknown) => (index == null ? undefined : rows[Number(index)]);
  const ticks = rows.filter((_, at) => at % Math.ceil(rows.length / MOST_TICKS) === 0).map(middleOf);
  const isOverAYear = rows.length > 0 && Date.parse(rows.at(-1)!.to) - Date.parse(rows[0]!.from) > 365 * DAY_MS;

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
        <XAxis
          {...AXIS}
          dataKey={middleOf}
          scale="band"
          ticks={ticks}
          tickFormatter={isOverAYear ? formatDay : formatShortDay}
          minTickGap={28}
          height={24}
        />
        <YAxis {...AXIS} width={52} {...y} />
        <Tooltip {...TOOLTIP} content={tip} />
        {children}
        <MarkLines marks={marks} spans={rows} />
      </ComposedChart>
    </ChartCard>
  );
}
