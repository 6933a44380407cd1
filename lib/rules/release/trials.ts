import { groupBy } from "@/lib/common/collections";
import type { NewSuite, ReleaseDecision, Scenario, ScenarioResult } from "@/lib/schemas/suite";
import { passAtK, passHatK } from "@/lib/stats";
import type { Usage } from "./usage";

/** A case that a worker sent for a scenario. */
export type TrialCase = Usage & {
  id: string;
  scenario: string;
  trial: number | null;
  /** What each evaluator made of it, by key. One that is absent is missing, errored or abstained. */
  verdicts: Map<string, "pass" | "fail">;
  /** The judges that failed it, each with what people said: their gold is in `verdicts` in place of the judge's word. */
  alarms: Map<string, "cleared" | "confirmed" | "unchecked">;
};

/** A scenario with its trials. Cases that give one trial number are one trial, so that a rerun cannot hide a failure. */
export type ScenarioTrials = { scenario: Scenario; trials: TrialCase[][] };

export function groupTrials({ scenarios }: NewSuite, cases: TrialCase[]): ScenarioTrials[] {
  const byScenario = groupBy(cases, (it) => it.scenario);
  return scenarios.map((scenario) => ({
    scenario,
    trials: [...groupBy(byScenario.get(scenario.id) ?? [], (it) => it.trial ?? it.id).values()],
  }));
}

export const worstOf = (statuses: ReleaseDecision[]) =>
  (["fail", "incomplete"] as const).find((it) => statuses.includes(it)) ?? "pass";

const statusOf = (cases: TrialCase[], evaluators: string[]) =>
  worstOf(cases.flatMap(({ verdicts }) => evaluators.map((key) => verdicts.get(key) ?? "incomplete")));

/** How a scenario's trials stand with these evaluators. A trial passes when all of them pass it. */
export function countTrials({ scenario, trials }: ScenarioTrials, evaluators: string[]) {
  const statuses = groupBy(trials, (cases) => statusOf(cases, evaluators));
  const count = (status: ReleaseDecision) => statuses.get(status)?.length ?? 0;
  return {
    passes: count("pass"),
    fails: count("fail"),
    undecided: count("incomplete"),
    missing: Math.max(0, scenario.trials - trials.length),
  };
}
export type TrialCounts = ReturnType<typeof countTrials>;

/** The share that passes if every open trial does. Under a floor, no further trial can save it. */
export const bestShare = ({ passes, fails, undecided, missing }: TrialCounts) =>
  (passes + undecided + missing) / (passes + fails + undecided + missing);

/** Allows for rounding, since a mean of fifths can come out a hair under 0.8. */
export const isUnder = (value: number, limit: number) => value < limit - 1e-9;

export const chances = ({ passes, fails }: TrialCounts, k: number) => ({
  passAtK: passAtK({ trials: passes + fails, passes, k }).value,
  passHatK: passHatK({ trials: passes + fails, passes, k }).value,
});

const CASES_NAMED = 20;

/** `floors` holds the share of trials that each of the suite's evaluators must pass. */
export function scenarioResult(tried: ScenarioTrials, floors: Map<string, number>): ScenarioResult {
  const { id, trials, irreversible = false, regression = false, level = null } = tried.scenario;
  const evaluators = [...floors.keys()];
  const counts = countTrials(tried, evaluators);
  const failed =
    irreversible || regression
      ? counts.fails > 0
      : [...floors].some(([key, floor]) => isUnder(bestShare(countTrials(tried, [key])), floor));
  const status = failed ? "fail" : counts.undecided || counts.missing ? "incomplete" : "pass";
  const cases = groupBy(tried.trials.flat(), (it) => statusOf([it], evaluators));
  const named = (wanted: ReleaseDecision) => (cases.get(wanted) ?? []).slice(0, CASES_NAMED).map((it) => it.id);
  return {
    id,
    passed: status === "pass",
    status,
    irreversible,
    regression,
    level,
    trials,
    ...counts,
    ...chances(counts, trials),
    failedCases: named("fail"),
    undecidedCases: named("incomplete"),
  };
}
