import { formatBar, formatCount, formatDay, formatMoney, formatRate, plural } from "@/lib/common/format";
import type { Evaluator } from "@/lib/schemas/declaration";
import type { Policy } from "@/lib/schemas/policy";
import { sum } from "@/lib/stats";
import {
  abstentionShare,
  addSums,
  costPerVerdict,
  dayBefore,
  failShare,
  RECENT_DAYS,
  verdictCount,
  type VerdictSums,
} from "../dashboards/verdict-rates";
import { isJudge, isOutcome, isWatchedCheck } from "../evaluators";
import { drawStep, inClass, stepTo, titleName, type Finding } from "./finding";
import { causeOf } from "./problems";

// These monitors need no gold, so they can alert on the day that something changes.

export const WEEK = 7;
const BASELINE_DAYS = 28;
/** How many days of sums the monitors are given. */
export const HISTORY_DAYS = WEEK + BASELINE_DAYS;
/** With enough traffic any change is statistically certain, so one smaller than this raises no alert. */
const SMALLEST_SHIFT = 0.05;
const SILENCE = { graceDays: 2, missedVerdicts: 10, idleDays: 4, busyDaysAWeek: 5 };

export type EvaluatorTraffic = {
  evaluator: Evaluator & { key: string };
  /** The days that have verdicts, oldest first. */
  days: (VerdictSums & { day: string })[];
  /** Of the recent days alone. */
  classes: (VerdictSums & { class: string | null })[];
};

type TaskTraffic = {
  task: string;
  policy: Policy;
  now: Date;
  cases: { day: string; cases: number }[];
  /** In the order of the declaration. */
  evaluators: EvaluatorTraffic[];
};

type Monitor = (task: TaskTraffic, traffic: EvaluatorTraffic) => Omit<Finding, "evaluator">[];

export const trafficFindings = (task: TaskTraffic): Finding[] =>
  task.evaluators.flatMap((traffic) =>
    [abstention, verdictShift, failingCheck, silence, cost]
      .flatMap((monitor) => monitor(task, traffic))
      .map((finding) => ({ ...finding, evaluator: traffic.evaluator.key })),
  );

const since = <Row extends { day: string }>(rows: Row[], from: string) => rows.filter(({ day }) => day >= from);
const severityFor = ({ authority }: Evaluator) => (authority === "blocking" ? "critical" : "warning");

const abstention: Monitor = ({ task, policy, now }, { evaluator, classes }) => {
  const slices = [{ ...addSums(classes), class: null }, ...classes.filter((row) => row.class !== null)];
  return slices.flatMap((counts) => {
    if (counts.abstained + counts.error <= policy.maxAbstentionRate * verdictCount(counts)) return [];
    const rate = abstentionShare(counts);
    if (rate.lower <= policy.maxAbstentionRate) return [];
    const verdict = counts.error > counts.abstained ? "error" : "abstained";
    const cases = {
      evaluator: evaluator.key,
      verdict: "undecided",
      class: counts.class,
      from: dayBefore(now, RECENT_DAYS),
    };
    return {
      kind: "abstention",
      severity: severityFor(evaluator),
      class: counts.class,
      title: `${titleName(evaluator.key)} too often ${verdict === "error" ? "ends in an error" : "abstains"}${inClass(counts.class)}`,
      message:
        `It decided nothing on ${formatRate(rate, 0, policy.maxAbstentionRate)} of ${plural(verdictCount(counts), "case")}${inClass(counts.class)} ` +
        `in the last ${RECENT_DAYS} days: ${plural(counts.abstained, "abstention")} and ${plural(counts.error, "error")}. ` +
        `The cap is ${formatBar(policy.maxAbstentionRate)}.`,
      nextStep: stepTo("Read these cases", task, "cases", cases),
    };
  });
};

const SHIFTS = {
  more: {
    title: "fails more cases than it used to",
    causes: "Either the work has got worse, or the judge now fails good work.",
  },
  fewer: {
    title: "fails fewer cases than it used to, and may be missing failures",
    causes: "Either the work has got better, or the judge now passes bad work.",
  },
};

const verdictShift: Monitor = ({ task, now }, { evaluator, days }) => {
  if (!isJudge(evaluator)) return [];
  const from = dayBefore(now, WEEK);
  const [after, before] = [since(days, from), days.filter(({ day }) => day < from)].map(addSums).map(failShare);
  if (after?.estimate == null || before?.estimate == null) return [];
  const disjoint = after.lower > before.upper || after.upper < before.lower;
  if (!disjoint || Math.abs(after.estimate - before.estimate) < SMALLEST_SHIFT) return [];
  const direction = after.estimate > before.estimate ? "more" : "fewer";
  return [
    {
      kind: "verdict_shift",
      severity: "warning",
      class: null,
      subject: direction,
      title: `${titleName(evaluator.key)} ${SHIFTS[direction].title}`,
      message:
        `It failed ${formatRate(after)} of the cases that it decided in the last ${WEEK} days, and ${formatRate(before)} ` +
        `in the ${BASELINE_DAYS} days before. ${SHIFTS[direction].causes} Only labels can tell which.`,
      nextStep: drawStep("Sample the last week", task, evaluator, { from }),
    },
  ];
};

const failingCheck: Monitor = ({ task, now }, { evaluator, days }) => {
  const from = dayBefore(now, WEEK);
  const week = addSums(since(days, from));
  if (!isWatchedCheck(evaluator) || !week.fail) return [];
  return [
    {
      kind: "exact_check",
      severity: severityFor(evaluator),
      class: null,
      title: `${titleName(evaluator.key)} is failing`,
      message: `It failed ${formatCount(week.fail)} of ${plural(verdictCount(week), "case")} in the last ${WEEK} days. For an exact check, any failure counts.`,
      nextStep: stepTo("Read the failures", task, "cases", { evaluator: evaluator.key, verdict: "fail", from }),
    },
  ];
};

/** Silence is measured against the evaluator's usual share of the cases, since many judge only some of them. */
const silence: Monitor = ({ task, now, cases, evaluators }, traffic) => {
  const { evaluator, days } = traffic;
  const last = days.at(-1)?.day;
  if (!last || last > dayBefore(now, SILENCE.graceDays)) return [];
  if (isOutcome(evaluator) || isRetired(traffic, evaluators, last)) return [];

  const habitFrom = dayBefore(new Date(last), WEEK - 1);
  const habit = since(days, habitFrom);
  const casesThen = sum(since(cases, habitFrom), (row) => (row.day <= last ? row.cases : 0));
  const unjudged = sum(cases, (row) => (row.day > last ? row.cases : 0));
  const missed = (unjudged * sum(habit, verdictCount)) / casesThen >= SILENCE.missedVerdicts;
  const idle = !unjudged && habit.length >= SILENCE.busyDaysAWeek && last <= dayBefore(now, SILENCE.idleDays);
  if (!missed && !idle) return [];
  return [
    {
      kind: "silent",
      // When no case comes, every evaluator falls silent for the one reason.
      cause: causeOf("silent", missed ? evaluator.key : null),
      severity: severityFor(evaluator),
      class: null,
      title: `${titleName(evaluator.key)} has gone silent`,
      message:
        `It has judged no case that occurred after ${formatDay(last)}. ` +
        (missed
          ? `${plural(unjudged, "case")} came since. Check whatever runs it.`
          : "No case has come since either, though they used to come daily. Check whatever sends them."),
      nextStep: stepTo("See the latest cases", task, "cases", { from: last }),
    },
  ];
};

/** An advisory version may stop once another version of it has taken over. */
const isRetired = ({ evaluator }: EvaluatorTraffic, all: EvaluatorTraffic[], last: string) =>
  evaluator.authority === "advisory" &&
  all.some(
    ({ evaluator: other, days }, at) =>
      other.property === evaluator.property &&
      other.technique === evaluator.technique &&
      (other.authority === "blocking" || at > all.findIndex((it) => it.evaluator === evaluator)) &&
      days.some(({ day }) => day > last),
  );

const cost: Monitor = ({ task, policy: { actionCostUsd } }, { evaluator, classes }) => {
  const each = costPerVerdict(addSums(classes));
  if (each === null || actionCostUsd === null || each <= actionCostUsd * (1 + 1e-9)) return [];
  return [
    {
      kind: "cost",
      severity: "warning",
      class: null,
      title: `${titleName(evaluator.key)} costs more than the action it guards`,
      message: `A verdict cost ${formatMoney(each)} on average in the last ${RECENT_DAYS} days, and the action costs ${formatMoney(actionCostUsd)}.`,
      nextStep: stepTo("Compare it with another", task, "compare", { a: evaluator.key }),
    },
  ];
};
