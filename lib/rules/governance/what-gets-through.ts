import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatCount, formatPercent, plural } from "@/lib/common/format";
import type { FactsOf, Grounds } from "@/lib/schemas/motion-evidence";
import type { Interval } from "@/lib/stats";
import { positionName, propertyName } from "../plain-names";
import { stateAfter } from "./briefing";
import { forecastsOf, isInShadow, judgesIn, mistakesOf, type Forecast, type Through } from "./forecast";
import { inScope } from "./wording";

/** An answer to one of a governor's questions: a sentence to decide on, and what qualifies it. */
export type Answer = { lead: string; notes: string[] };

export const answer = (lead: string, ...notes: (string | false | null | undefined)[]): Answer => ({
  lead,
  notes: notes.filter((it): it is string => !!it),
});

/** A share as a count in 1,000. Only none at all reads as 0. */
export const per1000 = (share: number) => (share > 0 && share < 0.0005 ? "fewer than 1" : formatCount(share * 1000));

/** Rounded outward, so that it never claims more than the labels show. */
export const rangePer1000 = ({ lower, upper }: Interval) =>
  `${formatCount(Math.floor(lower * 1000 + 1e-9))} to ${formatCount(Math.ceil(upper * 1000 - 1e-9))}`;

function amount({ share, atMost }: Extract<Through, { kind: "share" }>) {
  if (share.estimate === 0) return `Up to ${plural(Math.ceil(share.upper * 1000), "failure")}`;
  if (share.estimate < 0.0005) return "Fewer than 1 failure";
  return `${atMost ? "At most about" : "About"} ${plural(Math.round(share.estimate * 1000), "failure")}`;
}

function against(now: Through, after: Extract<Through, { kind: "share" }>) {
  if (now.kind === "people") return ". Now none does unless a person passes it.";
  if (now.kind === "unknown") return ". This evidence cannot show how many do now.";
  if (now.share.estimate === 0 && after.share.estimate === 0)
    return `, against up to ${formatCount(Math.ceil(now.share.upper * 1000))} now.`;
  if (now.share.estimate === after.share.estimate) return ", as now.";
  if (now.share.estimate === 0) return `, against ${rangePer1000(now.share)} now.`;
  return `, against ${now.atMost ? "at most " : ""}${per1000(now.share.estimate)} now.`;
}

function describe(grounds: Grounds, { now, after, of }: Forecast): Answer {
  if (after.kind === "people") {
    return answer(
      `No failure would get through unless a person passes it${now.kind === "people" ? ", as now" : ""}.`,
      now.kind === "share" && `${amount(now)} in every 1,000 cases get through now.`,
      leftToPeople(grounds),
      "How many failures people let by is not measured.",
    );
  }
  if (after.kind === "unknown") return unknown(grounds, now);
  const { share } = after;
  const verb = `${share.estimate ? "would" : "could"} get through`;
  const rest = of === "allowed" ? `${verb} in every 1,000 cases that go ahead` : `in every 1,000 cases ${verb}`;
  const overlap =
    now.kind === "share" &&
    now.share.estimate !== share.estimate &&
    now.share.lower <= share.upper &&
    share.lower <= now.share.upper;
  const isOfJudge = grounds.facts.kind !== "autonomy" && grounds.facts.kind !== "worker";
  return answer(
    `${amount(after)} ${rest}${against(now, after)}`,
    share.estimate
      ? `The labels leave room for ${rangePer1000(share)}.`
      : "None did among the labelled cases, but there are too few of those to rule it out.",
    overlap && "The two ranges overlap, so these figures alone do not show which is lower.",
    !after.guarded &&
      `That is every failure${after.atMost ? " that no exact check stops" : ""}: no judge runs before the action here.`,
    after.guarded && isOfJudge && "A case on which the judge abstains waits for a person, and is not counted.",
    after.guarded && after.atMost && "Other evaluators may stop some of these.",
  );
}

/** What the judge that a motion trusts would miss, which matters once no person stands behind it. */
function leftToPeople(grounds: Grounds) {
  const misses = "candidate" in grounds.facts && mistakesOf(grounds, grounds.facts.candidate)?.misses;
  if (!misses || misses.estimate === null) return null;
  return `Failures that the judge would pass, and leave for people to catch: ${per1000(misses.estimate)} in every 1,000 cases (${rangePer1000(misses)}).`;
}

function unknown({ facts }: Grounds, now: Through): Answer {
  const [judge] = facts.kind === "autonomy" || facts.kind === "worker" ? [] : judgesIn(facts);
  const tpr = judge?.overall.tpr;
  const missed =
    tpr?.estimate != null &&
    `${evaluatorName(judge!.key)} misses ${formatPercent(1 - tpr.estimate)} of failures (${formatPercent(1 - tpr.upper)} to ${formatPercent(1 - tpr.lower)}), but the evidence does not record how common failures are.`;
  return answer(
    "How many failures would get through cannot be known from this evidence.",
    missed || "It holds no labels that measure the work that would go ahead.",
    now.kind === "people" && "Now none does unless a person passes it.",
  );
}

function ofPolicy({ basis: { policy }, facts }: Grounds<FactsOf<"policy">>): Answer {
  const next = { ...policy, ...facts.change };
  const moved = (before: number, after: number, says: (count: string) => string) =>
    before !== after && `${says(per1000(after))}, against ${per1000(before)} now.`;
  const [first, ...rest] = [
    moved(
      1 - policy.minTpr,
      1 - next.minTpr,
      (it) => `A judge could meet the bar while it misses up to ${it} of every 1,000 failures`,
    ),
    moved(
      1 - policy.minPassRate,
      1 - next.minPassRate,
      (it) => `A task could be promoted while up to ${it} of every 1,000 cases that go ahead are failures`,
    ),
    moved(
      policy.maxEscapeRate,
      next.maxEscapeRate,
      (it) => `A task would keep its autonomy while up to ${it} of every 1,000 cases that go ahead are failures`,
    ),
  ].filter((it) => it !== false);
  const rule = "No judge or worker gains authority by it. A judge that no longer meets the bar is suspended.";
  return answer(first ?? "It moves no limit on the failures that may get through.", ...rest, rule);
}

const NOT_KNOWN = "What it does to the failures that get through cannot be known beforehand.";
const MEASURED_AGAIN =
  "Each judge is measured again on what is left, so its rates may rise or fall. One with too few labels is suspended.";

function ofMending({ act }: FactsOf<"mend">): Answer {
  if (act.kind === "merge")
    return answer(
      NOT_KNOWN,
      "The gate holds a class in which a judge is below its bar, and a merge can hide such a class.",
    );
  if (act.kind !== "retire") return answer(NOT_KNOWN, MEASURED_AGAIN);
  return act.successor
    ? answer(NOT_KNOWN, "The new version of the check decides in place of the old, and this evidence measures neither.")
    : answer("The same as now, since this evaluator stops nothing.");
}

export const NOT_ENFORCED = "The task is in shadow, so none of this is enforced yet.";

export type ThroughAnswer = Answer & { where?: string; forecast?: Forecast };

/** What would get through, for every kind of motion. With several answers, `where` tells them apart. */
export function whatGetsThrough(grounds: Grounds): ThroughAnswer[] {
  const { facts } = grounds;
  if (facts.kind === "policy") return [ofPolicy({ ...grounds, facts })];
  if (facts.kind === "mend") return [ofMending(facts)];
  if (facts.kind === "void") return [answer(NOT_KNOWN, MEASURED_AGAIN)];
  if (facts.kind === "rubric")
    return [
      answer(NOT_KNOWN, "A rubric says what counts as a failure, and no case has been labelled by this one yet."),
    ];
  if (facts.kind === "suite")
    return [
      answer(
        "The same as now.",
        "The gate does not read a suite. It decides only which workers can be approved later.",
      ),
    ];
  const next = stateAfter(grounds);
  if (isInShadow(next) && !isInShadow(grounds.basis))
    return [answer("The gate would stop no failure, since nothing is enforced in shadow.")];
  const forecasts = forecastsOf(grounds);
  const { evaluators } = next.declaration;
  const hasProperties = new Set(evaluators.map(({ property }) => property)).size > 1;
  const hasPlaces = new Set(forecasts.map(({ scope }) => scope)).size > 1;
  return forecasts.map((forecast) => {
    const { scope, position, property, after } = forecast;
    const place = facts.kind === "worker" ? inScope(scope) : ` at ${positionName(position)}`;
    const isOfProperty = property && hasProperties && after.kind === "share";
    const where = isOfProperty ? `Failures of ${propertyName(property)}` : hasPlaces ? "Cases" : "";
    const { lead, notes } = describe(grounds, forecast);
    const shadow = isInShadow(next) && NOT_ENFORCED;
    return { ...answer(lead, ...notes, shadow), where: where + (hasPlaces ? place : ""), forecast };
  });
}
