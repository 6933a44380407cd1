"use client";

import { Area, Bar, Line, ReferenceLine } from "recharts";
import { LegendKey } from "@/components/charts/chart-card";
import { numberFigure } from "@/components/charts/figures";
import { dotStyle, lineStyle, seriesColor, THRESHOLD, VERDICT_COLORS } from "@/components/charts/theme";
import { formatBar, formatCompact, formatDuration, formatMoney, formatPercent, plural } from "@/lib/common/format";
import { verdictsFigure } from "@/lib/queries/case-links";
import type { VerdictFilter } from "@/lib/rules/case-sets";
import { verdictCount } from "@/lib/rules/dashboards/verdict-rates";
import type { Outcome } from "@/lib/schemas/ingest";
import type { Trend } from "@/lib/schemas/trend";
import { sliceOf, type Look } from "./look";
import { TimeChart } from "./time-chart";

type Point = Trend["traffic"][number];

const NAMES = { fail: "Failed", abstained: "Abstained", error: "Errors", pass: "Passed" };
const OUTCOMES = Object.keys(NAMES) as Outcome[];
const UNDECIDED: Outcome[] = ["abstained", "error"];

const percent = (share: number) => formatPercent(share);
const shareOf = (outcome: Outcome) => (point: Point) => point[outcome] / (verdictCount(point) || 1);
/** Made once, since a chart is laid out again whenever a series gets a new function. */
const SHARES = {
  fail: shareOf("fail"),
  abstained: shareOf("abstained"),
  error: shareOf("error"),
  pass: shareOf("pass"),
};
const totalOf = ({ trend }: Look, count: (point: Point) => number) =>
  trend.traffic.reduce((total, point) => total + count(point), 0);

const casesHref = (look: Look, point: Point, verdict?: VerdictFilter) =>
  verdictsFigure(look.task, point, { ...sliceOf(look, point), verdict }).href;

const counts = (look: Look, outcomes: Outcome[]) =>
  outcomes.map((verdict) =>
    numberFigure<Point>(NAMES[verdict], verdict, (point) => point[verdict], {
      href: (point) => casesHref(look, point, verdict),
    }),
  );

const volume = (look: Look) =>
  numberFigure<Point>("Cases", "cases", verdictCount, { href: (point) => casesHref(look, point) });

/** The stroke parts neighbouring bars, and the parts of one. */
const BAR = { isAnimationActive: false, stroke: "var(--color-surface)", strokeWidth: 0.75 };

/** Past this many spans, a series is drawn as one stepped shape. A bar for each would be too thin to tell apart, and slow. */
const MOST_BARS = 40;

function column({ trend }: Look, name: string, heightOf: (point: Point) => number, fill: string) {
  const series = { stackId: "all", dataKey: heightOf, fill };
  return trend.traffic.length > MOST_BARS ? (
    <Area
      key={name}
      {...series}
      type="step"
      fillOpacity={1}
      stroke="none"
      activeDot={false}
      isAnimationActive={false}
    />
  ) : (
    <Bar key={name} {...series} {...BAR} />
  );
}

const stack = (look: Look, outcomes: Outcome[]) =>
  outcomes.map((it) => column(look, it, SHARES[it], VERDICT_COLORS[it]));

const keys = (outcomes: Outcome[]) =>
  outcomes.map((it) => (
    <LegendKey key={it} color={VERDICT_COLORS[it]}>
      {NAMES[it]}
    </LegendKey>
  ));

export function MixChart({ look }: { look: Look }) {
  return (
    <TimeChart
      look={look}
      title="Mix of verdicts"
      description="Failures are at the bottom. A shift means that the work or the judge has changed; labels tell which."
      rows={look.trend.traffic}
      figures={counts(look, OUTCOMES)}
      href={(point) => casesHref(look, point)}
      y={{ domain: [0, 1], ticks: [0, 0.25, 0.5, 0.75, 1], allowDataOverflow: true, tickFormatter: percent }}
      legend={keys(OUTCOMES)}
    >
      {stack(look, OUTCOMES)}
    </TimeChart>
  );
}

export function UndecidedChart({ look }: { look: Look }) {
  const cap = look.bars.maxAbstentionRate;
  const [abstained, errors] = UNDECIDED.map((outcome) => totalOf(look, (point) => point[outcome])) as [number, number];
  const cases = plural(totalOf(look, verdictCount), "case");
  return (
    <TimeChart
      look={look}
      title="Abstentions and errors"
      description={`${plural(abstained, "abstention")} and ${plural(errors, "error")} in ${cases}.`}
      empty={abstained + errors === 0 && `None in ${cases}: it decided every one.`}
      rows={look.trend.traffic}
      figures={[...counts(look, UNDECIDED), volume(look)]}
      href={(point) => casesHref(look, point, "undecided")}
      y={{ tickFormatter: (share) => formatPercent(share, Number(!Number.isInteger(+(share * 100).toFixed(6)))) }}
      legend={
        <>
          {keys(UNDECIDED)}
          <LegendKey color={THRESHOLD.stroke} dash={THRESHOLD.strokeDasharray}>
            Cap, {formatBar(cap)}
          </LegendKey>
        </>
      }
    >
      {stack(look, UNDECIDED)}
      <ReferenceLine y={cap} ifOverflow="extendDomain" {...THRESHOLD} />
    </TimeChart>
  );
}

const SMALL = 150;

export function VolumeChart({ look }: { look: Look }) {
  return (
    <TimeChart
      look={look}
      title="Volume"
      description={`${plural(totalOf(look, verdictCount), "case")} judged.`}
      rows={look.trend.traffic}
      figures={[volume(look)]}
      href={(point) => casesHref(look, point)}
      y={{ tickFormatter: formatCompact, allowDecimals: false, tickCount: 3 }}
      height={SMALL}
    >
      {column(look, "cases", verdictCount, seriesColor(0))}
    </TimeChart>
  );
}

const SPENT = {
  costPerVerdictUsd: { title: "Cost", column: "cost_per_verdict_usd", field: "costUsd", format: formatMoney },
  meanLatencyMs: { title: "Latency", column: "mean_latency_ms", field: "latencyMs", format: formatDuration },
};

export function SpentChart({ look, of }: { look: Look; of: keyof typeof SPENT }) {
  const { title, column, field, format } = SPENT[of];
  const rows = look.trend.traffic;
  const href = (point: Point) => casesHref(look, point);
  return (
    <TimeChart
      look={look}
      title={title}
      description="The mean for one verdict."
      empty={rows.every((point) => point[of] === null) && `Not reported. Send ${field} with each verdict to see it.`}
      rows={rows}
      figures={[numberFigure<Point>(title, column, (point) => point[of], { format }), volume(look)]}
      href={href}
      y={{ tickFormatter: (value) => format(value), tickCount: 3, width: 76 }}
      height={SMALL}
    >
      <Line dataKey={of} {...lineStyle(0)} dot={dotStyle(0, rows.length)} />
    </TimeChart>
  );
}
