import type { Slice } from "@/lib/schemas/dashboard";
import type { GoldTrend, Span } from "@/lib/schemas/trend";
import { designOfClass, type Calibration } from "../calibration/calibrate";
import { dayOf, isWorking } from "../calibration/calibration-data";
import { NO_CASES, type Cases } from "../calibration/cases";
import { OCCURRED_AT } from "../calibration/columns";
import { byRate } from "../calibration/hits";
import { mayTotalSealed } from "../calibration/holdout";
import { goldRates, settledIn } from "./gold-rates";
import { TimeAxis } from "./time-axis";

/** A point that rests on fewer cases of either gold class than this, on average, is mostly noise. */
const CASES_A_POINT = 12;
const RATE_STEPS = [1, 7, 14, 28];

type TrendOptions = { judge: string; slice: Slice; range: Span | null; recentFrom: string };

/** It reads the same labels as the status, so that the two cannot disagree. `fall` is from `startOfFall`. */
export function goldTrend(
  { designs, drift }: Calibration,
  { judge, slice, range, recentFrom }: TrendOptions,
  fall: string | null,
) {
  const whole = designOfClass(designs, slice.class);
  const design = { ...whole, cases: settledIn(whole.cases, slice, [judge]).forJudge(judge) };
  const working = design.cases.where(isWorking);
  const period = (mayTotalSealed(slice) ? design.cases : working).between(drift.periodAfter);
  // Once an alarm has cleared, what came before it no longer describes the judge.
  const compared = drift.standingAlarm ? working : period.where(isWorking);
  const thresholds = byRate((rate) => drift.periods.at(-1)!.paths[rate].threshold);
  const ratesOf = (pairs: Cases) => goldRates(design, pairs, judge);
  const alarm = drift.periods.at(-2)?.alarm;
  const split = drift.standingAlarm?.order ?? recentFrom;
  return {
    alarm: alarm ? { day: dayOf(alarm.order), rate: alarm.rate, stands: drift.standingAlarm !== null } : null,
    watchedAfter: drift.periods.at(-1)!.provenOn,
    period: ratesOf(period),
    sealed: design.cases.length - working.length,
    change: {
      day: dayOf(split),
      atAlarm: drift.standingAlarm !== null,
      fellFrom: fall ? dayOf(fall) : null,
      before: ratesOf(fall ? compared.before(fall) : compared.between("", split)),
      after: ratesOf(compared.between(split)),
    },
    rates: range ? rateSpans(range, working).map(({ span, pairs }) => ({ ...span, ...ratesOf(pairs) })) : [],
    threshold: Math.min(thresholds.tpr, thresholds.tnr),
    thresholds,
  } satisfies Partial<GoldTrend>;
}

/** The shortest spans that hold enough pairs for a rate. */
function rateSpans(range: Span, pairs: Cases) {
  const fails = pairs.count(({ gold }) => gold.state === "fail");
  const rarer = Math.min(fails, pairs.length - fails) || pairs.length;
  const days = [...pairs.days()].map(([day]) => day);
  const filled = (axis: TimeAxis) => axis.plot(days, Date.parse, (own) => own.length).filter(Boolean).length;
  const axes = RATE_STEPS.map((step) => new TimeAxis(range, step));
  const axis = axes.find((it) => rarer >= CASES_A_POINT * filled(it) || it.spans.length <= 4) ?? axes.at(-1)!;
  const groups = pairs.groupByValue(OCCURRED_AT, (time) => axis.spanAt(time));
  return axis.spans.map((span, at) => ({ span, pairs: groups.get(at) ?? NO_CASES }));
}
