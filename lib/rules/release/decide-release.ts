import { formatBar, formatCount, formatDuration, formatMoney, formatPercent, plural } from "@/lib/common/format";
import type { NewSuite, ReleaseCheck, ReleaseDecision, ReleaseRun, ScenarioResult } from "@/lib/schemas/suite";
import { sum } from "@/lib/stats";
import { isJudge } from "../evaluators";
import { blindSpotOf, RUNG, RUNGS, type Probe } from "./rungs";
import {
  bestShare,
  chances,
  countTrials,
  groupTrials,
  isUnder,
  scenarioResult,
  worstOf,
  type TrialCase,
  type ScenarioTrials,
} from "./trials";

/** One worker's run of a suite. A failure that no further trial could undo decides it; else any gap leaves it incomplete. */
export function decideRelease(suite: NewSuite, probes: Probe[], cases: TrialCase[]): ReleaseRun {
  const tried = groupTrials(suite, cases);
  const probeOf = (key: string) => probes.find((it) => it.key === key);
  const floors = new Map(suite.evaluators.map((key) => [key, floorOf(suite, key, probeOf(key))]));
  const scenarios = tried.map((it) => scenarioResult(it, floors));
  const checks = [
    completeness(scenarios),
    ...suite.evaluators.map((key) => evaluatorCheck(key, probeOf(key), floors.get(key)!, tried)),
    ...mustPass(scenarios, "irreversible", "a failure too rare to show in this many trials"),
    ...mustPass(scenarios, "regression", RUNGS[RUNG.fixtures].leavesOpen),
    ...budgetChecks(suite.budgets ?? {}, tried),
  ];
  const k = Math.min(...suite.scenarios.map(({ trials }) => trials));
  const atK = scenarios.map((it) => chances(it, k));
  return {
    decision: worstOf(checks.map(({ status }) => status)),
    passRate: mean(scenarios.flatMap(({ passes, fails }) => (passes + fails ? passes / (passes + fails) : []))),
    k,
    passAtK: mean(atK.map((it) => it.passAtK)),
    passHatK: mean(atK.map((it) => it.passHatK)),
    scenarios,
    checks,
    unchecked: uncheckedFails(probes, cases),
  };
}

/** As many as can be queued for people at once. */
const MOST_UNCHECKED = 5_000;

/** The trials that a judge failed and no person has settled, for each property that people label. */
function uncheckedFails(probes: Probe[], cases: TrialCase[]): ReleaseRun["unchecked"] {
  const labelled = new Set(probes.filter(({ technique }) => technique === "human").map(({ property }) => property));
  return [...labelled].flatMap((property) => {
    const own = probes.filter((it) => it.property === property);
    const failed = cases.filter(({ alarms }) => own.some(({ key }) => alarms.get(key) === "unchecked"));
    return failed.length ? { property, cases: failed.slice(0, MOST_UNCHECKED).map(({ id }) => id) } : [];
  });
}

/** A blocking exact check must pass every trial, whatever floor the suite sets. */
function floorOf({ floor = 1, floors = {} }: NewSuite, key: string, probe?: Probe) {
  return probe?.technique === "deterministic" && probe.authority === "blocking" ? 1 : (floors[key] ?? floor);
}

/** Null if there are no values, or if one is unknown. */
const mean = (values: (number | null)[]) =>
  !values.length || values.includes(null) ? null : sum(values, (it) => it!) / values.length;

const check = (name: string, status: ReleaseDecision, message: string, blindSpot: string): ReleaseCheck => ({
  name,
  ok: status === "pass",
  status,
  message,
  blindSpot,
});

function named(scenarios: ScenarioResult[]) {
  const ids = scenarios.slice(0, 5).map(({ id }) => id);
  return ids.join(", ") + (scenarios.length > ids.length ? ` and ${scenarios.length - ids.length} more` : "");
}

function completeness(scenarios: ScenarioResult[]) {
  const open = scenarios.filter(({ missing, undecided }) => missing || undecided);
  const [missing, undecided] = [sum(open, (it) => it.missing), sum(open, (it) => it.undecided)];
  const gaps = [
    missing && `${plural(missing, "trial")} not sent`,
    undecided && `${plural(undecided, "trial")} with a verdict that is missing, errored or abstained`,
  ];
  const message = open.length
    ? `${gaps.filter(Boolean).join(" and ")}, in ${named(open)}.`
    : `Every trial of ${plural(scenarios.length, "scenario")} was run and judged.`;
  return check("trials", open.length ? "incomplete" : "pass", message, "any situation that has no scenario");
}

function evaluatorCheck(key: string, probe: Probe | undefined, floor: number, tried: ScenarioTrials[]) {
  if (!probe)
    return check(key, "incomplete", "The task no longer declares this evaluator.", "all that it used to check");
  const counts = tried.map((it) => countTrials(it, [key]));
  const [passes, fails] = [sum(counts, (it) => it.passes), sum(counts, (it) => it.fails)];
  const open = sum(counts, (it) => it.undecided + it.missing);
  // Each scenario weighs the same, so that more trials of an easy one raise nothing.
  const best = mean(counts.map(bestShare))!;
  const tally = `Passed ${formatCount(passes)} of ${plural(passes + fails + open, "trial")}${open ? `, with ${formatCount(open)} open` : ""}.`;
  const cleared = tried.flatMap(({ trials }) => trials.flat()).filter(({ alarms }) => alarms.get(key) === "cleared");
  const overruled = cleared.length ? ` People cleared ${plural(cleared.length, "false alarm")}.` : "";
  const result = (status: ReleaseDecision, why: string) =>
    check(key, status, `${tally}${overruled} ${why}`, blindSpotOf(probe));

  const standing = probe.calibration?.status ?? "uncalibrated";
  if (isJudge(probe) && standing !== "meets") {
    return result("incomplete", `A judge's floor counts only while it meets its bars, and its status is ${standing}.`);
  }
  const share = `The average over scenarios is ${open ? "at best " : ""}${formatPercent(best, 1, floor)}, and the floor ${formatBar(floor)}.`;
  return result(
    isUnder(best, floor) ? "fail" : open ? "incomplete" : "pass",
    floor === 1 ? "Any failure counts." : share,
  );
}

function mustPass(all: ScenarioResult[], kind: "irreversible" | "regression", blindSpot: string) {
  const scenarios = all.filter((it) => it[kind]);
  if (!scenarios.length) return [];
  const status = worstOf(scenarios.map((it) => it.status));
  const which = named(scenarios.filter((it) => it.status === status));
  const messages = {
    pass: `Every trial of ${plural(scenarios.length, `${kind} scenario`)} passed.`,
    fail: `A trial failed in ${which}, and one is enough.`,
    incomplete: `Not every trial is decided in ${which}.`,
  };
  return [check(`${kind} scenarios`, status, messages[status], blindSpot)];
}

type Weighted = { value: number; weight: number };

const totalWeight = (figures: Weighted[]) => sum(figures, (it) => it.weight);

function percentile95(figures: Weighted[]) {
  let left = totalWeight(figures) * 0.95;
  // Weights are fractions, whose sum can fall short by a rounding error.
  return figures.toSorted((a, b) => a.value - b.value).find(({ weight }) => (left -= weight) < 1e-9)!.value;
}

const BUDGETS = [
  {
    field: "costUsd",
    name: "cost",
    says: "The mean cost of a trial",
    format: formatMoney,
    measure: (figures: Weighted[]) => sum(figures, (it) => it.value * it.weight) / totalWeight(figures),
  },
  {
    field: "latencyMs",
    name: "latency",
    says: "The 95th percentile of a trial's time",
    format: formatDuration,
    measure: percentile95,
  },
] as const;

/**
 * Only what the trials themselves reported counts. The cases of one trial add up, so each must give its figure. A
 * scenario weighs no more than the trials that the suite asks of it, so extra runs of a cheap one dilute nothing.
 */
function budgetChecks(budgets: NonNullable<NewSuite["budgets"]>, tried: ScenarioTrials[]) {
  const trials = tried.flatMap(({ scenario, trials }) =>
    trials.map((cases) => ({ cases, weight: Math.min(1, scenario.trials / trials.length) })),
  );
  return BUDGETS.flatMap(({ field, name, says, format, measure }) => {
    const budget = budgets[field];
    if (budget === undefined) return [];
    const result = (status: ReleaseDecision, message: string) =>
      check(`${name} budget`, status, message, `the ${name} of real traffic, and any that the trials did not report`);
    if (!trials.length) return result("incomplete", "There is no trial to measure.");
    const silent = trials.flatMap(({ cases }) => cases.find((it) => it[field] === null) ?? []);
    if (silent.length) {
      return result(
        "incomplete",
        `There is no number for ${field} in the metadata of ${plural(silent.length, "trial")}, such as ${silent[0]!.id}.`,
      );
    }
    const measured = measure(trials.map(({ cases, weight }) => ({ value: sum(cases, (it) => it[field]!), weight })));
    return result(
      isUnder(budget, measured) ? "fail" : "pass",
      `${says} is ${format(measured)}, and the budget ${format(budget)}.`,
    );
  });
}

/** The scenarios that went from fail to pass, and from pass to fail. */
export function compareRuns(before: ReleaseRun, after: ReleaseRun) {
  const moved = (from: ReleaseDecision, to: ReleaseDecision) =>
    after.scenarios
      .filter(({ status }, at) => status === to && before.scenarios[at]!.status === from)
      .map(({ id }) => id);
  return { fixed: moved("fail", "pass"), broke: moved("pass", "fail") };
}
