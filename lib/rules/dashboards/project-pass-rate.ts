import { formatDay, plural } from "@/lib/common/format";
import type { VerdictCounts } from "@/lib/schemas/dashboard";
import type { Span } from "@/lib/schemas/trend";
import { roganGladen, sum, type Interval } from "@/lib/stats";
import { designOfClass, type Calibration } from "../calibration/calibrate";
import { dayOf, isSettled } from "../calibration/calibration-data";
import type { Design } from "../calibration/design";
import { byRate, GOLD_CLASS } from "../calibration/hits";
import { rateOf, Tally } from "../calibration/tally";
import { unvalidated, type Correction } from "./correct-pass-rate";
import { verdictCount } from "./verdict-rates";

/** A class is corrected by error rates of its own once each gold class has labels worth this many. */
const ENOUGH_IN_CLASS = 10;

type ClassCounts = VerdictCounts & { class: string | null };
type Judged = { calibration: Calibration; judge: string };

/**
 * The pass rate of cases that have no labels, from the judge's verdicts and its error rates in the calibration period
 * that holds all of `days`. It goes class by class, so that a change in the mix of classes does not bend it.
 */
export function projectPassRate({ calibration, judge }: Judged, days: Span, classes: ClassCounts[]): Correction {
  const { drift, designs } = calibration;
  const alarms = drift.periods.flatMap(({ alarm }) => alarm?.order ?? []);
  const within = alarms.map(dayOf).findLast((day) => day > days.from && day < days.to);
  if (within) {
    const why = `It drifted on ${formatDay(within)}, inside this range, so no one pair of error rates describes it.`;
    return unvalidated(`${why} Choose dates on one side of that day.`, within);
  }
  const after = alarms.findLast((order) => dayOf(order) <= days.from) ?? "";
  const until = alarms.find((order) => order > after);
  const ratesIn = (name?: string) => {
    const design = designOfClass(designs, name);
    return errorRates({ ...design, cases: design.cases.between(after, until) }, judge);
  };
  const ownRate = (counts: ClassCounts) => {
    const rates = counts.class === null ? null : ratesIn(counts.class);
    const isEnough = rates && Math.min(rates.tpr.effectiveCount, rates.tnr.effectiveCount) >= ENOUGH_IN_CLASS;
    return isEnough ? correct(rates, [counts]) : null;
  };
  const byClass = classes.map((counts) => ({ counts, rate: ownRate(counts) }));
  const parts = byClass.flatMap(({ counts, rate }) => (rate ? { cases: verdictCount(counts), rate } : []));
  const rest = byClass.flatMap(({ counts, rate }) => (rate ? [] : counts));

  const overall = ratesIn();
  if (rest.length) {
    const rate = correct(overall, rest);
    if (!rate) return unvalidated(whyNot(overall));
    parts.push({ cases: sum(rest, verdictCount), rate });
  }
  return {
    corrected: combine(parts),
    method: "rogan-gladen",
    explanation:
      `A projection from its verdicts and its error rates on ${plural(overall.pairs || sum(classes, (it) => ratesIn(it.class ?? undefined).pairs), "labelled case")}. ` +
      "It assumes that the judge has not changed. A sample of these cases would need no such assumption.",
    driftedOn: null,
  };
}

type ErrorRates = ReturnType<typeof errorRates>;

/** On "passed or not". Leaving abstentions out would flatter the work wherever the judge abstains on its failures. */
function errorRates(design: Design, judge: string) {
  const pairs = design.cases.where((it) => judge in it.verdicts && isSettled(it));
  const rates = byRate((rate) => {
    const valueOf = (said: string) => Number((said === "pass") === (rate === "tnr"));
    const tally = new Tally(design, ({ verdicts: { [judge]: side } }) => (side ? [valueOf(side)] : [0, 1]));
    tally.addAll(pairs, ({ gold, verdicts }) =>
      gold.state === GOLD_CLASS[rate] ? valueOf(verdicts[judge]!.outcome) : undefined,
    );
    return rateOf(tally.samples);
  });
  return { ...rates, pairs: pairs.length };
}

function correct({ tpr, tnr }: ErrorRates, classes: VerdictCounts[]): Interval | null {
  if (tpr.estimate === null || tnr.estimate === null) return null;
  const judged = sum(classes, verdictCount);
  return roganGladen({
    judgeFails: judged - sum(classes, ({ pass }) => pass),
    judged,
    tpr: tpr.estimate,
    tnr: tnr.estimate,
    goldFailCount: tpr.effectiveCount,
    goldPassCount: tnr.effectiveCount,
  }).passRate;
}

function whyNot({ tpr, tnr, pairs }: ErrorRates) {
  if (!pairs) return "It has no counted labels to correct it with. Draw a sample and label it.";
  if (tpr.estimate !== null && tnr.estimate !== null) {
    return "On the labels so far it does no better than chance, so its verdicts cannot be corrected.";
  }
  const missing = tpr.estimate === null ? "failure" : "pass";
  return `None of the labelled cases that it judged is a ${missing}, so one of its error rates is unknown.`;
}

/** The parts' errors are taken as independent, and so add as squares. */
function combine(parts: { cases: number; rate: Interval }[]): Interval {
  if (parts.length === 1) return parts[0]!.rate;
  const total = sum(parts, ({ cases }) => cases);
  const estimate = sum(parts, ({ cases, rate }) => (cases / total) * rate.estimate!);
  const reach = (end: "lower" | "upper") =>
    Math.sqrt(sum(parts, ({ cases, rate }) => ((cases / total) * (rate[end] - rate.estimate!)) ** 2));
  return { estimate, lower: Math.max(0, estimate - reach("lower")), upper: Math.min(1, estimate + reach("upper")) };
}
