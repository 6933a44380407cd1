"use client";

import { Bar, Line, ReferenceLine } from "recharts";
import { LegendKey } from "@/components/charts/chart-card";
import { numberFigure, rangeOf, rateFigure } from "@/components/charts/figures";
import { BAND, dotStyle, lineStyle, seriesColor, THRESHOLD } from "@/components/charts/theme";
import { formatBar, formatDay, formatPercent, plural } from "@/lib/common/format";
import { casesLink, pairsFigure, RATE_CASES, type PairsFilter } from "@/lib/queries/case-links";
import { barOf, byRate, GOLD_CLASS, RATE_NAMES, RATES, type RateName } from "@/lib/rules/calibration/hits";
import type { GoldTrend } from "@/lib/schemas/trend";
import { sliceOf, type Look } from "./look";
import { TimeChart } from "./time-chart";

type Props = { look: Look; gold: GoldTrend };
type RatePoint = GoldTrend["rates"][number];
type Peak = GoldTrend["cusum"][number];

const GOLD = {
  tpr: { count: "goldFails", column: "gold_fails", name: "Labelled failures", one: "a failure", verb: "fails" },
  tnr: { count: "goldPasses", column: "gold_passes", name: "Labelled passes", one: "a pass", verb: "passes" },
} as const;

const INTERVALS = byRate((rate) => (point: RatePoint) => rangeOf(point[rate]));

export function RateChart({ look, gold, rate }: Props & { rate: RateName }) {
  const { count, column, name, one, verb } = GOLD[rate];
  const bar = barOf(look.bars, rate);
  const measured = gold.rates.filter((point) => point[rate].estimate !== null);
  const floor = Math.min(bar, ...measured.map((point) => point[rate].lower)) < 0.6 ? 0 : 0.6;
  const linkTo = (filter: PairsFilter) => (point: RatePoint) =>
    pairsFigure(look.task, point.counts, { ...sliceOf(look, point), ...filter }).href;
  const href = linkTo(RATE_CASES[rate]);
  return (
    <TimeChart
      look={look}
      title={`${RATE_NAMES[rate]} (${rate.toUpperCase()})`}
      description={`Of the cases that people ${GOLD_CLASS[rate]}ed, the share that it ${verb}.`}
      empty={!measured.length && `No labelled case that it decided here is ${one}, so this rate has no data.`}
      rows={gold.rates}
      figures={[
        rateFigure<RatePoint>(rate.toUpperCase(), rate, (point) => point[rate], href),
        numberFigure<RatePoint>(name, column, (point) => point[count], { href: linkTo({ gold: GOLD_CLASS[rate] }) }),
      ]}
      href={href}
      y={{
        domain: [floor, 1],
        ticks: [0, 1, 2, 3, 4].map((step) => floor + ((1 - floor) * step) / 4),
        tickFormatter: (share) => formatPercent(share),
        allowDataOverflow: floor > 0,
      }}
      legend={
        <>
          <LegendKey color={BAND}>95% interval</LegendKey>
          <LegendKey color={THRESHOLD.stroke} dash={THRESHOLD.strokeDasharray}>
            Bar, {formatBar(bar)}
          </LegendKey>
        </>
      }
    >
      <Bar dataKey={INTERVALS[rate]} fill={BAND} isAnimationActive={false} />
      <ReferenceLine y={bar} {...THRESHOLD} />
      <Line
        dataKey={`${rate}.estimate`}
        {...lineStyle(0)}
        dot={{ ...dotStyle(0, gold.rates.length), clipDot: false }}
      />
    </TimeChart>
  );
}

function watchNote({ alarm, watchedAfter }: GoldTrend) {
  if (watchedAfter) return `It has been watched since it was shown to meet its bars, on ${formatDay(watchedAfter)}.`;
  if (alarm) return "After an alarm, the watch starts again once new labels show that it meets its bars.";
  return "Drift is a fall from a good state, so the watch starts once labels show that it meets its bars.";
}

function labelsNote({ scored: { sealed, older } }: GoldTrend) {
  return [
    sealed > 0 && `The alarm also reads ${plural(sealed, "held-out label")}, so it can rise while this line is lower.`,
    older > 0 && `It is possibly tuned to ${plural(older, "label")} here, which would keep the score too low.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function CusumChart({ look, gold }: Props) {
  const { cusum, thresholds } = gold;
  const top =
    Math.ceil(Math.max(thresholds.tpr, thresholds.tnr, ...cusum.flatMap(({ tpr, tnr }) => [tpr ?? 0, tnr ?? 0])) / 2) *
      2 +
    2;
  // The score reads every working label, so a class, scope or worker does not narrow its cases.
  const href = (peak: Peak, rate?: RateName) =>
    casesLink(look.task, {
      ...sliceOf({ ...look, filters: {} }, peak),
      ...(rate ? RATE_CASES[rate] : { gold: "settled", verdict: "decided" }),
      counted: true,
      allGold: true,
    });
  const narrowed = look.filters.class ?? look.filters.scope ?? look.filters.worker;
  return (
    <TimeChart
      look={look}
      title="Drift score (CUSUM)"
      description={`Each mistake raises it and each right verdict lowers it. ${watchNote(gold)} ${labelsNote(gold)} ${narrowed ? "Only dates filter it." : ""}`}
      empty={cusum.every(({ tpr, tnr }) => (tpr ?? tnr) === null) && `No score in these dates. ${watchNote(gold)}`}
      rows={cusum}
      figures={RATES.map((rate) =>
        numberFigure<Peak>(RATE_NAMES[rate], `${rate}_score`, (peak) => peak[rate], {
          format: (score) => score.toFixed(1),
          href: (peak) => href(peak, rate),
        }),
      )}
      href={href}
      y={{ domain: [0, top], ticks: [0, top / 2, top] }}
      legend={
        <>
          {RATES.map((rate, at) => (
            <LegendKey key={rate} color={seriesColor(at)} dash={lineStyle(at).strokeDasharray}>
              {RATE_NAMES[rate]}
            </LegendKey>
          ))}
          <LegendKey color={THRESHOLD.stroke} dash={THRESHOLD.strokeDasharray}>
            Alarm at {thresholds.tpr.toFixed(1)} for failures, {thresholds.tnr.toFixed(1)} for good work
          </LegendKey>
        </>
      }
    >
      {RATES.map((rate, at) => (
        <ReferenceLine key={rate} y={thresholds[rate]} {...THRESHOLD} stroke={seriesColor(at)} />
      ))}
      {RATES.map((rate, at) => (
        <Line key={rate} dataKey={rate} {...lineStyle(at)} dot={dotStyle(at, cusum.length)} />
      ))}
    </TimeChart>
  );
}
