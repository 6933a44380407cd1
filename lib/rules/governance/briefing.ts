import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatAge, formatCount, formatList, formatPercent, plural } from "@/lib/common/format";
import type { FactsOf, JudgeFacts, Grounds } from "@/lib/schemas/motion-evidence";
import { isPastHitl } from "../declaration-change";
import { AT_POSITION, evaluatorNames, positionName, propertyName } from "../plain-names";
import { weakeningsOf } from "../release/weakenings";
import { applyEntry, type TaskState } from "../task-state";
import { classStanding, countOf } from "./checks";
import { effectOf, restoredBy } from "./effect";
import { answerOn } from "./gate-load";
import { inScope, inScopes, workerName } from "./wording";

// What a governor is told of a motion, beyond its checks. All of it follows from the frozen evidence.

/** The task as the motion would leave it. */
export function stateAfter(grounds: Grounds): TaskState {
  const event = effectOf(grounds, 0);
  return event ? applyEntry(grounds.basis, { event, at: grounds.at }) : grounds.basis;
}

/** What carrying out the motion means, a sentence each. */
export function consequencesOf(grounds: Grounds): string[] {
  const { facts, basis } = grounds;
  switch (facts.kind) {
    case "succession":
    case "lift": {
      const { key, property } = facts.candidate;
      const replaced = facts.kind === "succession" ? facts.incumbents.map((it) => it.key) : [];
      const after = stateAfter(grounds);
      const stopping = after.positions.filter(({ scope }) => answerOn(after, scope, [key, "fail"]) === "block");
      const where = stopping.length < after.positions.length ? inScopes(stopping.map(({ scope }) => scope)) : "";
      const power = stopping.length
        ? `when it fails a case${where}, the action is blocked`
        : "it runs after the action, so it stops nothing yet";
      return [
        `${evaluatorName(key)} decides ${propertyName(property)}${facts.kind === "lift" ? " again" : ""}: ${power}.`,
        ...replaced.map((it) =>
          basis.suspended.includes(it)
            ? `It replaces ${evaluatorName(it)}, which is suspended. That is why people decide every case now.`
            : `${evaluatorName(it)} no longer stops anything.`,
        ),
        "The task's autonomy and its worker stay as they are.",
      ];
    }
    case "autonomy":
      return [
        `The task moves up to ${positionName(facts.to)}${inScope(facts.scope)}. ${AT_POSITION[facts.to]}`,
        `Only ${workerName(facts.worker)} is trusted with that: another's cases are held for people.`,
        ...(isPastHitl(facts.to)
          ? ["People go on labelling a weekly sample, and too many fails in it demote the task."]
          : []),
      ];
    case "demotion":
      return [`The task moves down to ${positionName(facts.to)}${inScope(facts.scope)}. ${AT_POSITION[facts.to]}`];
    case "worker":
      return [
        `The cases of ${workerName(facts.worker)} may pass the gate${inScope(facts.scopes.length > 1 ? null : facts.scopes[0]!)}, and those of any other worker are held for people.`,
        "The task's autonomy and its evaluators stay as they are.",
      ];
    case "fallback": {
      const restored = restoredBy({ ...grounds, facts });
      const next = restored
        ? `${evaluatorName(restored)} still meets its bar, and returns.`
        : "People decide until the next handoff.";
      return [`${evaluatorName(facts.evaluator)} no longer stops anything.`, next];
    }
    case "declaration":
      return [`Version ${facts.declaration.version} of the declaration takes effect.`, ...sideEffects(grounds)];
    case "policy":
      return [`Version ${basis.policyVersion + 1} of the policy takes effect, and every judge is held to it at once.`];
    case "rubric":
      return [
        `Reviewers and judges work from ${facts.current ? "a new version of " : ""}the rubric ${facts.rubric.ref}.`,
      ];
    case "suite": {
      const { inForce, next, version } = facts;
      if (!next)
        return [`A promotion or a change of worker no longer needs a passing run of the suite “${inForce.name}”.`];
      const eased = weakeningsOf(inForce, next, () => false);
      return [
        `Version ${version + 1} of the suite “${inForce.name}” takes effect.`,
        eased.length ? `It asks less of a worker: it has ${formatList(eased)}.` : "It asks no less of a worker.",
      ];
    }
    case "mend":
      return facts.effects;
    case "void":
      return [
        `${plural(facts.labels, "label")} of ${facts.source} stop counting, for good. They stay stored.`,
        "A judge that is left without enough labels is suspended.",
      ];
  }
}

const ON_DEPLOYMENT = {
  active: "The task becomes active: the gate's answers are enforced.",
  shadow: "The task goes into shadow: the gate still answers, but nothing is enforced.",
  disabled: "The task is disabled: the gate holds every action.",
};

/** What a declaration does that its text does not say. */
function sideEffects(grounds: Grounds): string[] {
  const [before, after] = [grounds.basis, stateAfter(grounds)];
  const added = (list: "suspended" | "withPeople") => after[list].filter((it) => !before[list].includes(it));
  const moves = after.positions.filter(
    ({ scope, position }) => !before.positions.some((it) => it.scope === scope && it.position === position),
  );
  const { deployment } = after.declaration;
  return [
    ...(deployment === before.declaration.deployment ? [] : [ON_DEPLOYMENT[deployment]]),
    ...moves.map(
      ({ scope, position }) =>
        `The task stands at ${positionName(position)}${inScope(scope)}. ${AT_POSITION[position]}`,
    ),
    ...(before.status === "pending" && isPastHitl(after.declaration.initial_position)
      ? ["No evidence backs that start, so the task is marked as adopted without evidence."]
      : []),
    ...added("suspended").map((key) => `${evaluatorName(key)} starts suspended, since no handoff has approved it.`),
    ...added("withPeople").map((property) => `People decide ${propertyName(property)} until the next handoff.`),
    ...(after.declaration.promotion.execution === "automatic"
      ? ["A promotion whose checks are met lands by itself, with no vote."]
      : []),
  ];
}

const present = (notes: (string | false | 0)[]) => notes.filter((it) => typeof it === "string");

/** What the evidence cannot show. It is empty for a motion that rests on none. */
export function blindSpotsOf(grounds: Grounds): string[] {
  const { facts } = grounds;
  if (facts.kind === "succession" || facts.kind === "lift") return ofJudge(grounds, facts.candidate);
  return facts.kind === "autonomy" || facts.kind === "worker" ? ofWorker(grounds, facts) : [];
}

function ofJudge(grounds: Grounds, { key, overall, classes, uncounted }: JudgeFacts) {
  const unproven = classes.filter(({ measure }) => classStanding(grounds, measure).status !== "meets");
  const named =
    unproven.length > 5
      ? plural(unproven.length, "class", "classes")
      : formatList(unproven.map((it) => `“${it.class}”`));
  const { disputed, ambiguous, cannotJudge } = overall.setAside;
  const unsettled = disputed + ambiguous + cannotJudge;
  const uncountable = uncounted.older + uncounted.proxy;
  return present([
    `Its exact rates. ${evaluatorName(key)} could miss as many as ${formatPercent(1 - overall.tpr.lower)} of failures, and fail as much as ${formatPercent(1 - overall.tnr.lower)} of good work.`,
    unproven.length > 0 && `That it meets the bar in each class. The labels do not settle that for ${named}.`,
    `That people are right. It is measured against their labels${unsettled ? `, less ${plural(unsettled, "case")} that they could not settle` : ""}.`,
    uncountable &&
      `How it does on the labels that could not count, being older than it or not taken as the truth: ${formatCount(uncountable)}.`,
    `How it will do on new kinds of case, or if its model changes. It is suspended if it drifts, or once its calibration is ${formatAge(grounds.basis.policy.maxCalibrationAgeDays)} old.`,
  ]);
}

function ofWorker({ basis }: Grounds, facts: FactsOf<"autonomy" | "worker">) {
  const unlabelled = basis.declaration.evaluators
    .filter(({ technique }) => technique !== "deterministic")
    .map(({ property }) => property)
    .filter((property) => !facts.gold.some((it) => it.property === property));
  const tests = facts.kind === "autonomy" ? [facts] : (facts.passRates ?? []);
  const guards = [...new Set(tests.flatMap((it) => it.guards ?? []))];
  return present([
    facts.kind === "worker"
      ? "That the new worker is as good as the old. The checks hold it to the task's bars, and do not compare the two."
      : !facts.gold.some(({ window }) => countOf(window)) &&
        "How its latest work fares: none of the window is labelled.",
    guards.length > 0 &&
      `How good the worker is by itself. Its pass rate leaves out what ${evaluatorNames(guards)} would stop.`,
    unlabelled.length > 0 &&
      `What people would say of ${formatList([...new Set(unlabelled)].map(propertyName))}, on which it has no labels.`,
    !facts.suite && "How it does on known hard cases, since the task has no suite.",
    "How it will do on new kinds of case, or on failures too rare for a sample to find.",
  ]);
}
