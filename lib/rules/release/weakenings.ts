import { formatList, plural } from "@/lib/common/format";
import type { NewSuite, Scenario } from "@/lib/schemas/suite";

const floorOf = (suite: NewSuite, key: string) => suite.floors?.[key] ?? suite.floor ?? 1;

const isEased = (before: Scenario, after: Scenario) =>
  after.trials < before.trials ||
  (before.irreversible && !after.irreversible) ||
  (before.regression && !after.regression);

/** How the next version of a suite asks less than the one before, each as a phrase such as "dropped 2 scenarios". */
export function weakeningsOf(before: NewSuite, after: NewSuite): string[] {
  const scenarios = new Map(after.scenarios.map((it) => [it.id, it]));
  const kept = before.scenarios.filter(({ id }) => scenarios.has(id));
  const eased = kept.filter((it) => isEased(it, scenarios.get(it.id)!));
  const dropped = before.evaluators.filter((key) => !after.evaluators.includes(key));
  const lowered = before.evaluators.filter(
    (key) => !dropped.includes(key) && floorOf(after, key) < floorOf(before, key),
  );
  const isRaised = (budget: "costUsd" | "latencyMs") =>
    (after.budgets?.[budget] ?? Infinity) > (before.budgets?.[budget] ?? Infinity);
  return [
    kept.length < before.scenarios.length && `dropped ${plural(before.scenarios.length - kept.length, "scenario")}`,
    eased.length && `eased ${plural(eased.length, "scenario")}`,
    dropped.length && `dropped ${formatList(dropped)}`,
    lowered.length && `lowered the floor of ${formatList(lowered)}`,
    isRaised("costUsd") && "raised the cost budget",
    isRaised("latencyMs") && "raised the latency budget",
  ].filter((it) => typeof it === "string");
}
