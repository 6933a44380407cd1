import type { Position } from "@/lib/schemas/declaration";
import type { Facts, FactsOf, Grounds, JudgeFacts } from "@/lib/schemas/motion-evidence";
import type { Interval } from "@/lib/stats";
import { keyOf } from "../../schemas/evaluator-key";
import { rateOf, type Tallied } from "../calibration/tally";
import { isBlockingJudge } from "../evaluators";
import type { TaskState } from "../task-state";
import { stateAfter } from "./briefing";
import { classStanding } from "./checks";
import { restoredBy } from "./effect";
import { positionOf } from "./gate";
import { answerOn } from "./gate-load";
import { judgeShares, scaleShare } from "./judge-shares";
import { guardsAt } from "./pass-rate-test";

// How many failures would go ahead with no person looking, before a motion and after it. It reads the frozen evidence
// alone, and asks the gate's own table what becomes of each verdict.

export type Through =
  /** The gate lets nothing go ahead unless a person passes it. What people miss is not measured. */
  | { kind: "people" }
  | { kind: "unknown" }
  | {
      kind: "share";
      share: Interval & { estimate: number };
      /** False where no judge stands before the action, so that this is every failure. */
      guarded: boolean;
      /** True where something else may stop some of these, and the evidence cannot say how many. */
      atMost: boolean;
    };

export type Forecast = {
  scope: string | null;
  position: Position;
  /** Null where the motion is about no one property. */
  property: string | null;
  /** Whether the shares are of all cases, or of those that the gate allows. */
  of: "cases" | "allowed";
  now: Through;
  after: Through;
};

const PEOPLE: Through = { kind: "people" };
const UNKNOWN: Through = { kind: "unknown" };

function known(share: Interval | undefined, guarded: boolean, atMost: boolean): Through {
  if (share?.estimate == null) return UNKNOWN;
  return { kind: "share", share: { ...share, estimate: share.estimate }, guarded, atMost };
}

export const holdsEverything = (state: TaskState, scope: string | null) => answerOn(state, scope) !== "allow";

export const isInShadow = ({ declaration }: TaskState) => declaration.deployment === "shadow";

export const stopsFails = (state: TaskState, scope: string | null, key: string) =>
  answerOn(state, scope, [key, "fail"]) === "block";

/** The judges whose figures a motion froze. The one that it would trust comes first. */
export function judgesIn(facts: Facts): JudgeFacts[] {
  if (facts.kind === "succession") return [facts.candidate, ...facts.incumbents];
  if (facts.kind === "lift") return [facts.candidate];
  if (facts.kind === "fallback") return facts.predecessor ? [facts.predecessor] : [];
  return "graders" in facts ? facts.graders : [];
}

/** The scopes that a motion touches. Those that stand at one position, before and after, fare alike and count once. */
export function placesOf(grounds: Grounds): (string | null)[] {
  const { facts, basis } = grounds;
  if ("scope" in facts) return [facts.scope];
  if ("scopes" in facts) return facts.scopes;
  const { positions } = stateAfter(grounds);
  return [
    ...new Map(positions.map(({ scope, position }) => [`${positionOf(basis, scope)} ${position}`, scope])).values(),
  ];
}

/** One forecast for each place and property. It is empty for a motion that leaves the gate's table as it is. */
export function forecastsOf(grounds: Grounds): Forecast[] {
  const { facts, basis } = grounds;
  const next = stateAfter(grounds);
  return placesOf(grounds).flatMap((scope): Forecast[] => {
    const place = { scope, position: positionOf(next, scope), of: "cases" } as const;
    const sides = (through: (state: TaskState) => Through) => ({
      now: holdsEverything(basis, scope) ? PEOPLE : through(basis),
      after: holdsEverything(next, scope) ? PEOPLE : through(next),
    });
    const ofJudges = (property: string) => [
      { ...place, property, ...sides((it) => pastJudges(grounds, it, scope, property)) },
    ];
    switch (facts.kind) {
      case "succession":
      case "lift":
        return ofJudges(facts.candidate.property);
      case "fallback": {
        const property = restoredBy({ ...grounds, facts }) && facts.predecessor?.property;
        return property ? ofJudges(property) : [{ ...place, property: null, ...sides(() => UNKNOWN) }];
      }
      case "autonomy":
      case "worker": {
        const { gold, guards } = passRatesIn(facts, scope);
        const guardsIn = (state: TaskState) => guardsAt(state.declaration, positionOf(state, scope));
        // The labels are of the new worker behind the new guards, and say nothing of any other arrangement.
        const isAsNow =
          facts.kind === "autonomy" &&
          guardsIn(basis).join() === guardsIn(next).join() &&
          basis.workers.some((it) => it.scope === scope && it.worker === facts.worker);
        const guarded = guardsIn(next).length > 0;
        if (!gold.length || holdsEverything(next, scope))
          return [{ ...place, property: null, ...sides(() => UNKNOWN) }];
        return gold.map(({ property, all }) => {
          const through = known(failedShare(all), guarded, guarded && !guards);
          const of = guards?.length ? "allowed" : "cases";
          return { ...place, property, of, ...sides((state) => (state === next || isAsNow ? through : UNKNOWN)) };
        });
      }
      case "declaration": {
        const { now, after } = sides(() => UNKNOWN);
        const endsShadow = isInShadow(basis) && !isInShadow(next);
        return [{ ...place, property: null, now: endsShadow ? UNKNOWN : now, after }];
      }
      case "demotion":
        return [{ ...place, property: null, ...sides(() => UNKNOWN) }];
      default:
        return [];
    }
  });
}

/** Without `guards`, as under version 1 of the rules, the labels are of all the worker's cases, blocked or not. */
function passRatesIn(facts: FactsOf<"autonomy" | "worker">, scope: string | null) {
  const own = facts.kind === "autonomy" ? facts : facts.passRates?.find((it) => it.scope === scope);
  return { gold: own?.gold ?? facts.gold, guards: own?.guards };
}

function failedShare(passes: Tallied): Interval {
  const { estimate, lower, upper } = rateOf(passes);
  return { estimate: estimate === null ? null : 1 - estimate, lower: 1 - upper, upper: 1 - lower };
}

/** A judge's mistakes as shares of all cases, on the share of failures that the motion's first judge was measured on. */
export function mistakesOf({ facts }: Grounds, judge: JudgeFacts) {
  const [own, first] = [judgeShares(judge), judgeShares(judgesIn(facts)[0]!)];
  const [its, common] = [own?.failures.estimate, first?.failures.estimate];
  if (!own || !its || !common) return null;
  return {
    misses: scaleShare(own.misses, common / its),
    falseAlarms: its < 1 ? scaleShare(own.falseAlarms, (1 - common) / (1 - its)) : own.falseAlarms,
  };
}

/** The classes that the gate holds, since a blocking judge whose figures the motion froze is below its bar there. */
export function heldClasses(grounds: Grounds, { declaration }: TaskState): string[] {
  const blocking = declaration.evaluators.filter(isBlockingJudge).map(keyOf);
  const classes = judgesIn(grounds.facts).flatMap((judge) => (blocking.includes(judge.key) ? judge.classes : []));
  const below = classes.filter(({ measure }) => classStanding(grounds, measure).status === "below");
  return [...new Set(below.map((it) => it.class))];
}

/** The failures of one property that pass whichever of its judges stand before the action. */
function pastJudges(grounds: Grounds, state: TaskState, scope: string | null, property: string): Through {
  const judges = judgesIn(grounds.facts);
  const guards = state.declaration.evaluators.filter(
    (it) => it.property === property && stopsFails(state, scope, keyOf(it)),
  );
  const measured = judges.filter(({ key }) => guards.some((it) => keyOf(it) === key));
  if (!measured.length) {
    const hasOtherJudge = guards.some(({ technique }) => technique !== "deterministic");
    return hasOtherJudge ? UNKNOWN : known(judgeShares(judges[0]!)?.failures, false, guards.length > 0);
  }
  const holdsAClass = heldClasses(grounds, state).length > 0;
  const misses = measured.flatMap((judge) => mistakesOf(grounds, judge)?.misses ?? []);
  const [fewest] = misses.sort((a, b) => a.estimate! - b.estimate!);
  return known(fewest, true, guards.length > 1 || holdsAClass);
}
