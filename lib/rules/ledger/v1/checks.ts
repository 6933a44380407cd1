import { carriedPositions, isPastHitl, isSame, keyOf, rankOf } from "./declarations";
import type { Evidence, Judge, Measure, Position } from "./shapes";
import { swaps } from "./state";
import { isShownOver, PASSING_LOG_E, ratesFitCounts, upperBound } from "./statistics";

const DAY_MS = 86_400_000;

const isBelow = ({ basis: { policy } }: Evidence, { tpr, tnr, undecidedRate }: Measure) =>
  tpr.upper < policy.minTpr || tnr.upper < policy.minTnr || undecidedRate.lower > policy.maxAbstentionRate;

export function meets(evidence: Evidence, { overall, alarmStands }: Judge) {
  const { asOf, pairs, setAside, logE } = overall;
  const unclear = setAside.ambiguous + setAside.cannotJudge;
  return (
    !alarmStands &&
    !isBelow(evidence, overall) &&
    asOf !== null &&
    Date.parse(evidence.at) <= asOf + evidence.basis.policy.maxCalibrationAgeDays * DAY_MS &&
    unclear <= 0.1 * (pairs + setAside.disputed + unclear) &&
    Math.min(logE.tpr, logE.tnr) >= PASSING_LOG_E
  );
}

type Check = { name: string; ok: boolean };
const check = (name: string, ok: boolean): Check[] => [{ name, ok }];
/** Listed only when it is not met. */
const precondition = (name: string, ok: boolean) => (ok ? [] : check(name, ok));

export const checksOf = (evidence: Evidence): Check[] => [...requirements(evidence)].flat();

function* requirements(evidence: Evidence): Generator<Check[]> {
  const { facts, basis, at } = evidence;
  const { policy, declaration, suspended } = basis;
  const inForce = precondition("task_active", basis.status === "active");
  const standsAt = (scope: string | null, position: Position) =>
    basis.positions.some((it) => it.scope === scope && it.position === position);
  const attribution = (last: string | null) =>
    check("attribution", !last || Math.trunc(Date.parse(last) + policy.attributionDays * DAY_MS) <= Date.parse(at));

  switch (facts.kind) {
    case "succession":
    case "lift": {
      const { key, classes } = facts.candidate;
      const blocks = declaration.evaluators.some((it) => keyOf(it) === key && it.authority === "blocking");
      yield inForce;
      yield precondition("candidate", facts.kind === "lift" ? suspended.includes(key) : !blocks);
      yield check("meets_bar", meets(evidence, facts.candidate));
      yield check("no_class_below", !classes.some((it) => isBelow(evidence, it.measure)));
      for (const { paired } of facts.kind === "succession" ? facts.incumbents : [])
        yield check(
          "within_margin",
          isShownOver(paired.tpr, -policy.margin) && isShownOver(paired.tnr, -policy.margin),
        );
      return yield attribution(basis.lastSwapAt);
    }
    case "autonomy": {
      const { scope, from, to, window, gold, graders, exactChecks } = facts;
      const edge = declaration.promotion;
      const allMeet = graders.every((it) => meets(evidence, it) && !suspended.includes(it.key));
      yield inForce;
      yield check("declared_edge", edge.from === from && edge.to === to && standsAt(scope, from));
      yield check("window_filled", window.full && !facts.byOthers);
      yield check("pass_rate", gold.length > 0 && gold.every((it) => isShownOver(it.tested, policy.minPassRate)));
      yield check("window_gold", !gold.some((it) => upperBound(it.window) < policy.minPassRate));
      if (graders.length) yield check("graders_meet", allMeet);
      if (exactChecks.length) yield check("exact_checks_green", !exactChecks.some((it) => it.pass < window.cases));
      if (facts.suite) yield check("suite_passes", facts.suite.ok);
      if (swaps(basis, scope, facts.worker)) yield attribution(basis.lastHandoffAt);
      if (facts.loosened?.length) yield check("needs_votes", true);
      return;
    }
    case "worker": {
      const isApproved = (scope: string | null) =>
        basis.workers.some((it) => it.scope === scope && it.worker === facts.worker);
      yield inForce;
      yield precondition("new_worker", !facts.scopes.every(isApproved));
      yield check("enough_gold", facts.labelled >= policy.minLabels);
      yield check("no_grader_below", !facts.graders.some((it) => it.alarmStands || isBelow(evidence, it.overall)));
      if (facts.suite) yield check("suite_passes", facts.suite.ok);
      return yield attribution(basis.lastHandoffAt);
    }
    case "declaration": {
      const { version, initial_position: start, position_policy: placements } = facts.declaration;
      if (basis.status === "pending") return yield precondition("newest_version", version === declaration.version);
      const raised = start !== declaration.initial_position && isPastHitl(start);
      const unearned = carriedPositions(basis, facts.declaration, at).some(
        ({ position }) => !placements[position] || (raised && rankOf(position) < rankOf(start)),
      );
      yield precondition("newest_version", version > declaration.version);
      return yield check("position_earned", !unearned);
    }
    case "policy": {
      const next = { ...policy, ...facts.change };
      yield precondition("changes_something", !isSame(policy, next));
      return yield precondition("quorum", next.quorum <= Math.max(policy.quorum, facts.governors));
    }
    case "rubric":
      return yield precondition("changes_something", !isSame(facts.current, facts.rubric));
    case "void":
      return yield precondition("labels", facts.labels > 0);
    case "demotion": {
      const { scope, from, to, escape } = facts;
      yield precondition("one_step_down", standsAt(scope, from) && rankOf(to) === rankOf(from) - 1);
      if (escape) yield check("escape_rate", (escape.failRate.estimate ?? 0) > policy.maxEscapeRate + 1e-9);
      return;
    }
    case "fallback": {
      const own = basis.predecessors.find((it) => it.evaluator === facts.evaluator)?.predecessor;
      return yield precondition("predecessor", !facts.predecessor || facts.predecessor.key === own);
    }
  }
}

export function judgesWithFalseFigures({ facts }: Evidence): string[] {
  const judges = [
    ...("candidate" in facts ? [facts.candidate] : []),
    ...("incumbents" in facts ? facts.incumbents : []),
    ...("graders" in facts ? facts.graders : []),
    ...("predecessor" in facts && facts.predecessor ? [facts.predecessor] : []),
  ];
  return judges
    .filter(({ overall, classes }) => ![overall, ...classes.map((it) => it.measure)].every(ratesFitCounts))
    .map(({ key }) => key);
}
