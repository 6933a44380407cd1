import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatList, formatMoney, plural } from "@/lib/common/format";
import type { FactsOf, Grounds } from "@/lib/schemas/motion-evidence";
import { sum } from "@/lib/stats";
import { keyOf } from "../../schemas/evaluator-key";
import { isJudge } from "../evaluators";
import { evaluatorNames, positionName } from "../plain-names";
import { describeSaving } from "../runner/cascade";
import type { TaskState } from "../task-state";
import { stateAfter } from "./briefing";
import { heldClasses, holdsEverything, isInShadow, judgesIn, mistakesOf, placesOf, stopsFails } from "./forecast";
import { positionOf } from "./gate";
import { gateLoad, type Load } from "./gate-load";
import { expectedVerdicts } from "./judge-shares";
import { guardsAt } from "./pass-rate-test";
import { answer, NOT_ENFORCED, per1000, rangePer1000, type Answer } from "./what-gets-through";
import { inScope } from "./wording";

export type CostAnswer = Answer & { where?: string; loads?: { now: Load; after: Load } };

/** What a motion would cost or save: people's time, good work that is blocked, and money. */
export function whatItCosts(grounds: Grounds): CostAnswer[] {
  const { facts } = grounds;
  switch (facts.kind) {
    case "policy":
      return [ofPolicy({ ...grounds, facts })];
    case "rubric":
      return [answer("Nothing directly.", "Labels that were given by the earlier wording go on counting.")];
    case "suite": {
      const trials = (suite: typeof facts.next) => sum(suite?.scenarios ?? [], (it) => it.trials);
      const [now, after] = [trials(facts.inForce), trials(facts.next)];
      return [
        answer(`Trials to run for each new worker: ${after}, ${now === after ? "as now" : `against ${now} now`}.`),
      ];
    }
    case "void":
      return [answer("People may have to label as many cases again.", WHILE_SUSPENDED)];
    case "mend":
      if (facts.act.kind !== "undo" && facts.act.kind !== "take-back") return [answer("Nothing directly.")];
      return [
        answer(
          facts.lostWork.length
            ? `Other work is lost with it: ${formatList(facts.lostWork)}.`
            : "No one else's work is lost with it.",
          WHILE_SUSPENDED,
        ),
      ];
    case "worker": {
      const isHeld = grounds.basis.workers.some((it) => facts.scopes.includes(it.scope) && it.worker !== facts.worker);
      const others = "would decide every case of any other worker.";
      const lead = isHeld
        ? `People would no longer decide a case just for being this worker's. They ${others}`
        : `People ${others}`;
      return [answer(lead, "What a worker costs to run is not in this evidence.")];
    }
    default: {
      const places = placesOf(grounds);
      const where = (scope: string | null) =>
        facts.kind === "declaration" ? inScope(scope) : ` at ${positionName(positionOf(grounds.basis, scope))}`;
      return places.map((scope, at) => {
        const own = atTheGate(grounds, scope);
        const notes = at === places.length - 1 ? [...own.notes, ...money(grounds)] : own.notes;
        return { ...own, notes, where: places.length > 1 ? `Cases${where(scope)}` : "" };
      });
    }
  }
}

const WHILE_SUSPENDED =
  "If a judge is suspended for want of labels, people decide every case until a motion lifts that.";

function ofPolicy({ basis: { policy }, facts: { change } }: Grounds<FactsOf<"policy">>): Answer {
  const { minTnr = policy.minTnr } = change;
  return answer(
    minTnr === policy.minTnr
      ? "Nothing directly."
      : `A judge could meet the bar while it blocks up to ${per1000(1 - minTnr)} of every 1,000 good cases, against ${per1000(1 - policy.minTnr)} now.`,
    "If a judge is suspended under it, people decide every case until a motion lifts that.",
  );
}

function atTheGate(grounds: Grounds, scope: string | null): CostAnswer {
  const { basis, facts } = grounds;
  const next = stateAfter(grounds);
  const shadow = isInShadow(basis) && isInShadow(next) && NOT_ENFORCED;
  // A fallback, a demotion and a declaration do not freeze the verdicts of the judges that are in force.
  if (facts.kind !== "succession" && facts.kind !== "lift" && facts.kind !== "autonomy") {
    const [now, after] = [basis, next].map((state) => {
      if (isInShadow(state) && !shadow) return "no case, since none is held in shadow";
      return holdsEverything(state, scope)
        ? "every case that no evaluator blocks"
        : "only the cases that the gate holds";
    });
    return answer(`People would decide ${after}${now === after ? ", as now." : `. Now they decide ${now}.`}`, shadow);
  }
  const isOfJudge = facts.kind !== "autonomy";
  const judges = judgesIn(facts).map((it) => (isOfJudge ? { ...it, traffic: expectedVerdicts(it) } : it));
  const loads = { now: gateLoad(basis, scope, judges), after: gateLoad(next, scope, judges) };
  const [now, after] = [per1000(loads.now.hold), per1000(loads.after.hold)];
  const count = after === "0" ? "none" : after.startsWith("fewer") ? after : `about ${after}`;
  const [lead, before] = [`People would decide ${count} of every 1,000 cases`, now === "0" ? "none" : now];
  const notes = [isOfJudge && goodWorkBlocked(grounds, next, scope), othersAtTheGate(grounds, next, scope), shadow];
  const [apartNow, apartAfter] = [basis, next].map((state) => apartFromHeldClasses(grounds, state, scope));
  // How many cases a held class has was not frozen, so the loads cannot be drawn.
  if (apartNow || apartAfter) return answer(`${lead}${apartAfter}. Now they decide ${before}${apartNow}.`, ...notes);
  return { ...answer(`${lead}, ${now === after ? "as now" : `against ${before} now`}.`, ...notes), loads };
}

const MOST_NAMED = 3;

function apartFromHeldClasses(grounds: Grounds, state: TaskState, scope: string | null) {
  const names = holdsEverything(state, scope) ? [] : heldClasses(grounds, state).map((name) => `“${name}”`);
  if (!names.length) return "";
  const named = `the ${names.length > 1 ? "classes" : "class"} ${formatList(names)}`;
  return `, apart from ${names.length > MOST_NAMED ? plural(names.length, "class", "classes") : named}, which the gate holds`;
}

/** The loads take every evaluator whose verdicts the motion did not freeze to pass. */
function othersAtTheGate({ facts }: Grounds, next: TaskState, scope: string | null) {
  const counted = judgesIn(facts).map(({ key }) => key);
  const others = guardsAt(next.declaration, positionOf(next, scope)).filter((key) => !counted.includes(key));
  const named = others.length > MOST_NAMED ? plural(others.length, "other evaluator") : evaluatorNames(others);
  return others.length > 0 && `This leaves out the cases that ${named} would hold or block.`;
}

function goodWorkBlocked(grounds: Grounds, next: TaskState, scope: string | null) {
  const { basis, facts } = grounds;
  const [candidate, ...incumbents] = judgesIn(facts);
  const after = stopsFails(next, scope, candidate!.key) && mistakesOf(grounds, candidate!)?.falseAlarms;
  if (!after || after.estimate === null) return null;
  const inForce = basis.declaration.evaluators.filter(
    (it) => isJudge(it) && it.property === candidate!.property && stopsFails(basis, scope, keyOf(it)),
  );
  const only = inForce.length === 1 && incumbents.find(({ key }) => key === keyOf(inForce[0]!));
  const now = only ? mistakesOf(grounds, only)?.falseAlarms.estimate : inForce.length ? null : 0;
  const against = now == null ? "" : `, against ${now ? per1000(now) : "none"} now`;
  return `Good cases blocked by mistake: ${per1000(after.estimate)} in every 1,000 (${rangePer1000(after)})${against}.`;
}

function money({ facts, basis: { policy } }: Grounds): string[] {
  const judges = judgesIn(facts);
  if (facts.kind === "autonomy" || facts.kind === "fallback" || !judges.length) return [];
  const costs = judges.flatMap(({ key, traffic: { costUsd } }) =>
    costUsd === null ? [] : `${formatMoney(costUsd * 1000)} with ${evaluatorName(key)}`,
  );
  const unpriced = judges.flatMap(({ key, traffic: { costUsd } }) => (costUsd === null ? key : []));
  const saving = facts.kind === "succession" && facts.saving;
  return [
    costs.length ? `Judging 1,000 cases costs ${formatList(costs)}.` : "No verdict has reported what it cost.",
    costs.length > 0 && unpriced.length > 0 && `No cost is known for ${evaluatorNames(unpriced)}.`,
    saving && `It ${describeSaving(saving)}.`,
    costs.length > 1 && "The replaced judge costs money for as long as it still runs.",
    policy.actionCostUsd !== null &&
      `For scale, the actions of 1,000 cases cost ${formatMoney(policy.actionCostUsd * 1000)}.`,
  ].filter((it) => typeof it === "string");
}
