import { groupBy } from "@/lib/collections";
import type { Slice } from "@/lib/schemas/dashboard";
import type { GoldTrend, Span } from "@/lib/schemas/trend";
import { largest } from "@/lib/stats";
import { CUSUM, type Drift } from "../calibration/drift";
import { dayOf, type Evidence, type GoldCase } from "../calibration/evidence";
import { byRate, RATES } from "../calibration/hits";
import { goldRates, judgedGold } from "./gold-rates";
import { TimeAxis } from "./time-axis";

/** A point that rests on fewer cases of either gold class than this, on average, is mostly noise. */
const CASES_A_POINT = 12;
const RATE_STEPS = [1, 7, 14, 28];

type Look = { judge: string; slice: Slice; range: Span | null; recentFrom: string };

export function goldTrend(evidence: Evidence, drift: Drift, { judge, slice, range, recentFrom }: Look) {
  const design = judgedGold(evidence, slice, [judge]);
  const ratesOf = (pairs: GoldCase[]) => goldRates(design, pairs, judge);
  const alarm = drift.periods.at(-2)?.alarm;
  const split = drift.standingAlarm?.order ?? recentFrom;
  const sides = groupBy(design.cases, ({ order }) => order > split);
  const axis = range && rateAxis(range, design.cases);
  return {
    alarm: alarm ? { day: dayOf(alarm.order), rate: alarm.rate, stands: drift.standingAlarm !== null } : null,
    watchedAfter: drift.periods.at(-1)!.provenOn,
    change: {
      day: dayOf(split),
      atAlarm: drift.standingAlarm !== null,
      before: ratesOf(sides.get(false) ?? []),
      after: ratesOf(sides.get(true) ?? []),
    },
    rates: axis?.plot(design.cases, timeOf, (pairs, span) => ({ ...span, ...ratesOf(pairs) })) ?? [],
    threshold: CUSUM.threshold,
    cusum: range ? cusumPeaks(drift, range) : [],
  } satisfies Partial<GoldTrend>;
}

const timeOf = ({ occurredAt }: GoldCase) => occurredAt;

function rateAxis(range: Span, pairs: GoldCase[]) {
  const fails = pairs.filter(({ gold }) => gold.state === "fail").length;
  const rarer = Math.min(fails, pairs.length - fails) || pairs.length;
  const axes = RATE_STEPS.map((step) => new TimeAxis(range, step));
  const filled = (axis: TimeAxis) => axis.plot(pairs, timeOf, (own) => own.length).filter(Boolean).length;
  return axes.find((axis) => rarer >= CASES_A_POINT * filled(axis) || axis.spans.length <= 4) ?? axes.at(-1)!;
}

function cusumPeaks({ periods }: Drift, range: Span): GoldTrend["cusum"] {
  const scores = RATES.flatMap((rate) =>
    periods.flatMap(({ paths }) =>
      [...groupBy(paths[rate], ({ order }) => dayOf(order))].map(([day, own]) => {
        return { rate, day, score: largest(own, ({ score }) => score) };
      }),
    ),
  ).filter(({ day }) => day >= range.from && day <= range.to);
  return new TimeAxis(range).plot(
    scores,
    ({ day }) => Date.parse(day),
    (own, span) => ({
      ...span,
      ...byRate((rate) => {
        const ofRate = own.filter((it) => it.rate === rate);
        return ofRate.length ? largest(ofRate, ({ score }) => score) : null;
      }),
    }),
  );
}
