"use client";

import { useRouter } from "next/navigation";
import { Bar, CartesianGrid, ComposedChart, Line, ReferenceLine, Tooltip, XAxis, YAxis } from "recharts";
import { ChartCard, LegendKey, PointTip } from "@/components/charts/chart-card";
import { numberFigure, rangeOf, rateFigure, type Figure } from "@/components/charts/figures";
import { AXIS, BAND, dotStyle, GRID, THRESHOLD, TOOLTIP } from "@/components/charts/theme";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatCount, plural } from "@/lib/common/format";
import type { Query } from "@/lib/common/paths";
import { casesLink } from "@/lib/queries/case-links";
import { GOLD_CLASS, type RateName } from "@/lib/rules/calibration/hits";
import { formatDifference } from "@/lib/rules/dashboards/describe-difference";
import { otherClassesName } from "@/lib/rules/largest-classes";
import type { Comparison, PairedRate } from "@/lib/schemas/comparison";
import { goldOf, type CompareView } from "./view";

type Row = PairedRate & { class: string | null; otherClasses?: number };

const TITLES = { tpr: "Difference in failures caught", tnr: "Difference in good work passed" };
const ROW_HEIGHT = 30;
const nameOf = (row: Row) => row.class ?? (row.otherClasses ? otherClassesName(row.otherClasses) : "Overall");

type Props = { view: CompareView; paired: NonNullable<Comparison["paired"]>; rate: RateName };

/** The paired difference, overall and by class, and the cases that only one of the two got right. */
export function DifferenceChart({ view, paired, rate }: Props) {
  const router = useRouter();
  const [a, b] = view.comparison.sides.map(({ key }) => key) as [string, string];
  const [nameA, nameB] = [a, b].map((key) => evaluatorName(key));
  const gold = GOLD_CLASS[rate];
  const classes = view.filters.class ? [] : paired.classes;
  const rows: Row[] = [{ class: null, ...paired }, ...classes].map((it) => ({ class: it.class, ...it[rate] }));
  const { otherClasses } = paired;
  if (otherClasses) rows.push({ class: null, otherClasses: otherClasses.classes, ...otherClasses[rate] });
  // A class's row is its part of the overall figure.
  const href = (row: Row, evaluator: string, filter: Query, count?: number) =>
    row.otherClasses
      ? undefined
      : casesLink(
          view.task.task,
          { ...goldOf(view, evaluator), ...(row.class && { class: row.class, overall: true }), gold, ...filter },
          count,
        );
  const figures: Figure<Row>[] = [
    { name: "Class", text: nameOf, cells: (row) => ({ class: row.otherClasses ? nameOf(row) : row.class }) },
    {
      ...rateFigure<Row>("Points", "difference", (row) => row.difference),
      text: (row) => formatDifference(row.difference),
    },
    numberFigure(`Only ${nameA} right`, "only_a_right", (row) => row.onlyA, {
      href: (row) => href(row, a, { verdict: gold, differsFrom: b }, row.onlyA),
    }),
    numberFigure(`Only ${nameB} right`, "only_b_right", (row) => row.onlyB, {
      href: (row) => href(row, b, { verdict: gold, differsFrom: a }, row.onlyB),
    }),
    numberFigure("Neither", "neither_right", (row) => row.neither),
    numberFigure("Cases", "cases", (row) => row.cases, { href: (row) => href(row, a, {}, row.cases) }),
  ];
  const widest = Math.max(...rows.flatMap((row) => rangeOf(row.difference) ?? 0).map(Math.abs));
  const reach = [0.1, 0.2, 0.4, 0.6].find((it) => it >= widest) ?? 1;
  const rowAt = (index: unknown) => (index == null ? undefined : rows[Number(index)]);
  const { onlyA, onlyB, cases } = paired[rate];
  return (
    <ChartCard
      title={TITLES[rate]}
      description={`Of ${plural(cases, "case")} that people ${gold}ed, only ${nameA} got ${formatCount(onlyA)} right, and only ${nameB} got ${formatCount(onlyB)}. Here an abstention or an error is not right.`}
      empty={!cases && `People ${gold}ed none of these cases, so there is nothing to compare.`}
      subject={`${view.task.task} ${nameA} ${nameB}`}
      rows={rows}
      figures={figures}
      legend={
        <>
          <LegendKey color={BAND}>95% interval, in points</LegendKey>
          <span className="flex w-full justify-between gap-4 wrap-anywhere">
            <span>← {nameB} is better</span>
            <span className="text-right">{nameA} is better →</span>
          </span>
        </>
      }
    >
      <ComposedChart
        responsive
        layout="vertical"
        aria-label={TITLES[rate]}
        data={rows}
        margin={{ top: 0, right: 16, bottom: 0, left: 0 }}
        style={{ width: "100%", height: ROW_HEIGHT * (rows.length + 1), cursor: "pointer" }}
        onClick={({ activeIndex }) => {
          const row = rowAt(activeIndex);
          const address = row && href(row, a, { differsFrom: b });
          if (address) router.push(address);
        }}
      >
        <CartesianGrid {...GRID} vertical horizontal={false} />
        <XAxis
          {...AXIS}
          type="number"
          domain={[-reach, reach]}
          ticks={[-1, -0.5, 0, 0.5, 1].map((step) => step * reach)}
          tickFormatter={(share) => Math.abs(share * 100).toFixed()}
        />
        <YAxis {...AXIS} type="category" dataKey={nameOf} width={88} interval={0} />
        <Tooltip
          {...TOOLTIP}
          content={({ activeIndex }) => rowAt(activeIndex) && <PointTip row={rowAt(activeIndex)!} figures={figures} />}
        />
        <ReferenceLine x={0} {...THRESHOLD} />
        <Bar
          dataKey={(row: Row) => rangeOf(row.difference)}
          fill={BAND}
          barSize={10}
          radius={5}
          isAnimationActive={false}
        />
        <Line dataKey="difference.estimate" stroke="none" dot={{ ...dotStyle(0, 1), r: 4 }} isAnimationActive={false} />
      </ComposedChart>
    </ChartCard>
  );
}
