import { plural } from "@/lib/common/format";
import type { NewSuite, Scenario } from "@/lib/schemas/suite";
import { evaluatorNames } from "../plain-names";
import { isUnder } from "./trials";

const floorOf = (suite: NewSuite, key: string) => suite.floors?.[key] ?? suite.floor ?? 1;

const isEased = (before: Scenario, after: Scenario) =>
  after.trials < before.trials ||
  (before.irreversible && !after.irreversible) ||
  (before.regression && !after.regression);

const replaysFailure = (it: Scenario) => it.regression === true && it.case !== undefined;

/** A floor under 1 and a budget are both read across scenarios, so an easy new scenario makes room for a bad old one. */
function dilutedBy(before: NewSuite, after: NewSuite, kept: number) {
  // With every new scenario passed, the old ones may fail all that the floor allows of the whole suite.
  const hasSlack = before.evaluators
    .filter((key) => after.evaluators.includes(key))
    .some((key) => isUnder((1 - floorOf(before, key)) * kept, (1 - floorOf(after, key)) * after.scenarios.length));
  return [
    hasSlack && "a floor",
    before.budgets?.costUsd !== undefined && "the cost budget",
    before.budgets?.latencyMs !== undefined && "the latency budget",
  ].filter((it) => typeof it === "string");
}

/**
 * How the next version of a suite asks less than the one before, each as a phrase such as "dropped 2 scenarios".
 * `isFailure` tells the new scenarios that replay a real failure, and so are not easy ones.
 */
export function weakeningsOf(before: NewSuite, after: NewSuite, isFailure = replaysFailure): string[] {
  const scenarios = new Map(after.scenarios.map((it) => [it.id, it]));
  const kept = before.scenarios.filter(({ id }) => scenarios.has(id));
  const eased = kept.filter((it) => isEased(it, scenarios.get(it.id)!));
  const known = new Set(before.scenarios.map(({ id }) => id));
  const added = after.scenarios.filter((it) => !known.has(it.id) && !isFailure(it));
  const diluted = added.length ? dilutedBy(before, after, kept.length) : [];
  const dropped = before.evaluators.filter((key) => !after.evaluators.includes(key));
  const lowered = before.evaluators.filter(
    (key) => !dropped.includes(key) && floorOf(after, key) < floorOf(before, key),
  );
  const isRaised = (budget: "costUsd" | "latencyMs") =>
    (after.budgets?.[budget] ?? Infinity) > (before.budgets?.[budget] ?? Infinity);
  return [
    kept.length < before.scenarios.length && `dropped ${plural(before.scenarios.length - kept.length, "scenario")}`,
    eased.length && `eased ${plural(eased.length, "scenario")}`,
    diluted.length && `added ${plural(added.length, "scenario")} that could dilute ${evaluatorNames(diluted)}`,
    dropped.length && `dropped ${evaluatorNames(dropped)}`,
    lowered.length && `lowered the floor of ${evaluatorNames(lowered)}`,
    isRaised("costUsd") && "raised the cost budget",
    isRaised("latencyMs") && "raised the latency budget",
  ].filter((it) => typeof it === "string");
}
