import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatCount, formatList, plural } from "@/lib/common/format";
import type { Check, FactsOf, Grounds } from "@/lib/schemas/motion-evidence";
import { isPastHitl } from "../declaration-change";
import { stepTo } from "../monitors/finding";
import { positionName, propertyName } from "../plain-names";
import { attribution, check, inForce, precondition, standingOf, standsAt } from "./checks";
import { gatingPeople } from "./next-step";
import { drawFor, passRateChecks } from "./pass-rate-checks";
import { windowName } from "./window";
import { inScope, STANDING, workerName } from "./wording";

// The two motions that put trust in a worker: a promotion and a swap.

type Promotion = Grounds<FactsOf<"autonomy">>;
type Swap = Grounds<FactsOf<"worker">>;

export function promotionChecks(grounds: Promotion): Check[] {
  const { facts, basis } = grounds;
  const swaps = basis.workers.some(({ scope, worker }) => scope === facts.scope && worker !== facts.worker);
  return [
    ...inForce(grounds),
    followsEdge(grounds),
    ...freesWork(grounds),
    windowFilled(grounds),
    ...passRateChecks(grounds, [facts]),
    ...(facts.graders.length ? [judgesMeet(grounds)] : []),
    ...(facts.exactChecks.length ? [exactChecksGreen(grounds)] : []),
    ...suitePasses(grounds),
    ...(swaps ? [attribution(grounds, basis.lastHandoffAt, "handoff")] : []),
    ...(facts.loosened?.length ? [needsVotes(facts.loosened)] : []),
  ];
}

const needsVotes = (loosened: string[]): Check => ({
  name: "needs_votes",
  ok: true,
  message: `It does not land by itself, since no one voted on easing ${formatList(loosened)}. An owner proposes it, and governors decide.`,
});

function followsEdge({ task, basis, facts: { from, to, scope } }: Promotion) {
  const edge = basis.declaration.promotion;
  return check(
    "declared_edge",
    edge.from === from && edge.to === to && standsAt(basis, scope, from),
    `The declaration allows a promotion from ${positionName(from)} to ${positionName(to)}.`,
    `The declared promotion goes from ${positionName(edge.from)} to ${positionName(edge.to)}. The task is at ${positionName(from)}${inScope(scope)}, and ${positionName(to)} is asked for.`,
    stepTo("Declare the next step", task, "governance", { scope }),
  );
}

/** Shown only when it is unmet: the gate would hold every case after the promotion, as it does now. */
function freesWork({ task, basis, facts: { to, scope } }: Promotion): Check[] {
  const people = gatingPeople(basis.declaration, to).map(({ property }) => property);
  if (!isPastHitl(to) || !(people.length || basis.withPeople.length)) return [];
  const cause = people.length
    ? `At ${positionName(to)} the declaration has a person decide ${formatList([...new Set(people)].map(propertyName))}`
    : `People decide ${formatList(basis.withPeople.map(propertyName))} until the next handoff`;
  const step = stepTo(people.length ? "Declare the next step" : "See the judges", task, "governance", { scope });
  return [{ name: "frees_work", ok: false, message: `${cause}, so the gate would hold every case.`, step }];
}

function windowFilled({ facts: { window, worker, byOthers } }: Promotion) {
  const span = `The window of ${windowName(window.declared)}`;
  const { declared, cases } = window;
  const wanting =
    declared.kind === "cases"
      ? `It needs ${plural(declared.size - cases, "more case")}.`
      : "Its cases must reach back that far, and some must fall within it.";
  return check(
    "window_filled",
    window.full && !byOthers,
    `${span} is filled by ${workerName(worker)}.`,
    byOthers
      ? `${span} must be all the work of ${workerName(worker)}, and holds ${plural(byOthers, "case")} of another. It fills as newer cases push those out.`
      : `${span} is not full: it holds ${plural(cases, "case")} since the position last changed. ${wanting}`,
  );
}

function judgesMeet(grounds: Promotion) {
  const faults = grounds.facts.graders.flatMap((judge) => {
    const { status, explanation } = standingOf(grounds, judge);
    if (status !== "meets") return `${evaluatorName(judge.key)} ${STANDING[status]}. ${explanation}`;
    return grounds.basis.suspended.includes(judge.key)
      ? `${evaluatorName(judge.key)} is suspended until a motion lifts that.`
      : [];
  });
  const step = grounds.basis.suspended.length
    ? stepTo("See the suspension", grounds.task, "governance")
    : stepTo("See the calibration", grounds.task, "");
  return check("graders_meet", !faults.length, "Every judge with authority meets its bar.", faults.join(" "), step);
}

function exactChecksGreen({ task, facts: { exactChecks, window } }: Promotion) {
  const red = exactChecks.filter(({ pass }) => pass < window.cases);
  const faults = red.map(({ key, pass, fail }) => {
    const silent = window.cases - pass - fail;
    const parts = [fail && `failed ${formatCount(fail)}`, silent && `has no verdict on ${formatCount(silent)}`];
    return `${evaluatorName(key)} ${parts.filter(Boolean).join(" and ")} of the window's ${plural(window.cases, "case")}.`;
  });
  const step = red[0]?.fail
    ? stepTo("See the failures", task, "cases", { evaluator: red[0].key, verdict: "fail" })
    : undefined;
  return check(
    "exact_checks_green",
    !red.length,
    "Every exact check with authority passed each case of the window.",
    faults.join(" "),
    step,
  );
}

const suitePasses = ({ task, facts: { suite } }: Promotion | Swap): Check[] =>
  suite
    ? [check("suite_passes", suite.ok, suite.message, suite.message, stepTo("See the releases", task, "releases"))]
    : [];

export function swapChecks(grounds: Swap): Check[] {
  const { task, basis, facts } = grounds;
  const { minLabels } = basis.policy;
  const name = workerName(facts.worker);
  const isApproved = facts.scopes.every((at) =>
    basis.workers.some((it) => it.scope === at && it.worker === facts.worker),
  );
  const below = facts.graders.flatMap((judge) => {
    const { status, explanation } = standingOf(grounds, judge);
    return status === "below"
      ? `${evaluatorName(judge.key)} is below its bar on the cases of ${name}. ${explanation}`
      : [];
  });
  const passRates = basis.positions
    .filter(({ scope, position }) => facts.scopes.includes(scope) && isPastHitl(position))
    .map(({ scope }) => facts.passRates?.find((it) => it.scope === scope) ?? { scope, gold: [] });
  return [
    ...inForce(grounds),
    ...precondition("new_worker", isApproved && `There is nothing to change: ${name} is already approved.`),
    check(
      "enough_gold",
      facts.labelled >= minLabels,
      `People have labelled ${plural(facts.labelled, "case")} of ${name}.`,
      `It needs labels, drawn at random, on ${plural(minLabels, "case")} of ${name}, and has ${formatCount(facts.labelled)}.`,
      drawFor(grounds, Math.max(50, minLabels - facts.labelled)),
    ),
    check(
      "no_grader_below",
      !below.length,
      "No judge with authority is shown to be below its bar on those cases.",
      below.join(" "),
      stepTo("See those cases", task, "cases", { worker: facts.worker ?? undefined, counted: true }),
    ),
    ...passRateChecks(grounds, passRates),
    ...suitePasses(grounds),
    attribution(grounds, basis.lastHandoffAt, "handoff"),
  ];
}
