import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatBar, formatCount, formatList, formatRate, plural } from "@/lib/common/format";
import type { Status } from "@/lib/schemas/calibration";
import type { Check, FactsOf, JudgeFacts, Grounds, IncumbentFacts } from "@/lib/schemas/motion-evidence";
import { APPROVE_AT_E, approves } from "@/lib/stats";
import { keyOf } from "../../schemas/evaluator-key";
import { barOf, DOES, DOING, RATES, WORK } from "../calibration/hits";
import { labelsUntil } from "../calibration/labels-to-settle";
import { scaled } from "../calibration/tally";
import { drawStep, importStep, stepTo } from "../monitors/finding";
import {
  attribution,
  check,
  classStanding,
  countOf,
  drawSize,
  inForce,
  isShownOver,
  precondition,
  standingOf,
} from "./checks";
import { labelsOnBoth } from "./labels-on-both";
import { STANDING } from "./wording";

type Handoff = Grounds<FactsOf<"succession" | "lift">>;

export function successionChecks(grounds: Handoff): Check[] {
  const { facts, basis } = grounds;
  return [
    ...inForce(grounds),
    ...precondition("candidate", unfitness(grounds)),
    meetsBar(grounds, facts.candidate),
    ...bestOfMany(grounds),
    noClassBelow(grounds, facts.candidate),
    ...(facts.kind === "succession" ? facts.incumbents.map((it) => withinMargin(grounds, it)) : []),
    attribution(grounds, basis.lastSwapAt, "change of worker"),
  ];
}

const triesOf = ({ facts }: Handoff) => (facts.kind === "succession" ? (facts.bestOf ?? 1) : 1);

function unfitness({ facts: { kind, candidate }, basis }: Handoff) {
  const { key } = candidate;
  if (kind === "lift") return !basis.suspended.includes(key) && `${evaluatorName(key)} is not suspended.`;
  const blocks = basis.declaration.evaluators.some((it) => keyOf(it) === key && it.authority === "blocking");
  return blocks && `${evaluatorName(key)} already has the authority to stop actions.`;
}

function meetsBar(grounds: Handoff, candidate: JudgeFacts): Check {
  const { overall, uncounted } = candidate;
  const [name, { policy }] = [evaluatorName(candidate.key), grounds.basis];
  const { status, explanation } = standingOf(grounds, candidate);
  // A handoff is stricter on proxy gold and missing verdicts. What it finds then is not the judge's status.
  const opening =
    uncounted.proxy || uncounted.missingVerdicts
      ? `${name} does not meet the bar as a handoff counts it.`
      : `${name} ${STANDING[status]}.`;
  const notes = [
    uncounted.older &&
      `Not counted: ${plural(uncounted.older, "label")} from before this version was registered, which it could have been tuned to.`,
    uncounted.proxy && `Not counted: ${plural(uncounted.proxy, "label")} that the task does not take as the truth.`,
    uncounted.samples &&
      overall.freshPairs === undefined &&
      `Left out until each part of the draw has a label that counts: ${plural(uncounted.samples, "sample")}.`,
    uncounted.missingVerdicts &&
      `It has no verdict on ${plural(uncounted.missingVerdicts, "labelled case")}, and each counts as an error.`,
  ];
  return check(
    "meets_bar",
    status === "meets",
    `${name} meets the bar: it catches ${formatRate(overall.tpr, 0, policy.minTpr)} of failures and passes ${formatRate(overall.tnr, 0, policy.minTnr)} of good work.`,
    [opening, explanation, ...notes].filter(Boolean).join(" "),
    stepToMeet(grounds.task, candidate, status),
  );
}

function stepToMeet(task: string, candidate: JudgeFacts, status: Status) {
  const { key, overall, uncounted, alarmStands } = candidate;
  if (status === "below" && uncounted.missingVerdicts)
    return stepTo("Run it on the labelled cases", task, "evaluators");
  if (status === "below" && !alarmStands)
    return stepTo("See what it gets wrong", task, "cases", { evaluator: key, counted: true });
  if (status === "inconclusive" && overall.setAside.disputed && !overall.labelsNeeded)
    return stepTo("Rule on the disputes", task, "agreement/disputes");
  return stepToLabels(task, candidate, overall.labelsNeeded);
}

function stepToLabels(task: string, candidate: JudgeFacts, labels: number | null) {
  if (candidate.canDraw === false) return importStep(task);
  const size = drawSize(labels);
  // At random, since a new judge has no verdict on the cases that came before it, and so cannot stratify them.
  return drawStep(`Draw ${plural(size, "case")} to label`, task, candidate, { size, by: null });
}

/** One of many judges may clear the bar by luck. It is asked only of one that meets the bar. */
function bestOfMany(grounds: Handoff): Check[] {
  const { candidate } = grounds.facts;
  const bestOf = triesOf(grounds);
  if (bestOf === 1 || standingOf(grounds, candidate).status !== "meets") return [];
  const logE = Math.min(...RATES.map((rate) => candidate.overall.logE[rate]));
  const needs = `the best of ${formatCount(bestOf)} judges measured on these labels needs ${formatCount(bestOf)} times the usual evidence`;
  return [
    check(
      "best_of_many",
      approves({ logE, bestOf }),
      `It did not come first by luck: ${needs}, and it has that.`,
      `It could have come first by luck: ${needs}, and it has ${Math.floor((10 * Math.exp(logE)) / APPROVE_AT_E) / 10} times. More labels would tell.`,
      stepToLabels(grounds.task, candidate, null),
    ),
  ];
}

function noClassBelow(grounds: Handoff, { key, classes }: JudgeFacts): Check {
  const { policy } = grounds.basis;
  const below = classes.filter(({ measure }) => classStanding(grounds, measure).status === "below");
  const accounts = below.map(({ class: name, measure }) => {
    const short = RATES.filter((rate) => measure[rate].upper < barOf(policy, rate)).map(
      (rate) =>
        `${DOES[rate]} ${formatRate(measure[rate], 0, barOf(policy, rate))} of the time, against a bar of ${formatBar(barOf(policy, rate))}`,
    );
    const how = short.length ? formatList(short) : undecided(measure, policy.maxAbstentionRate);
    return `In the class “${name}”, ${evaluatorName(key)} ${how}.`;
  });
  return check(
    "no_class_below",
    !below.length,
    "No class of cases is shown to be below the bar.",
    accounts.join(" "),
    below[0] &&
      stepTo("See those cases", grounds.task, "cases", { evaluator: key, class: below[0].class, counted: true }),
  );
}

function undecided({ undecidedRate, undecidedIn }: JudgeFacts["overall"], cap: number) {
  const worst = undecidedRate.lower > cap ? undefined : RATES.find((rate) => (undecidedIn?.[rate].lower ?? 0) > cap);
  return worst && undecidedIn
    ? `gives no verdict on ${formatRate(undecidedIn[worst], 0, cap)} of ${WORK[worst]}`
    : `gives no verdict ${formatRate(undecidedRate, 0, cap)} of the time`;
}

function withinMargin(grounds: Handoff, incumbent: IncumbentFacts): Check {
  const {
    task,
    basis,
    facts: { candidate },
  } = grounds;
  const bestOf = triesOf(grounds);
  const { key, paired } = incumbent;
  const { margin } = basis.policy;
  const points = `${Number((margin * 100).toFixed(1))} points`;
  const unshown = RATES.filter((rate) => !isShownOver(paired[rate], -margin, bestOf));
  // Between judges that never differ, a sample on both has nothing to bet on, and only a random one adds evidence.
  const onBoth = labelsOnBoth(candidate, incumbent, margin, bestOf);
  const labels =
    onBoth ??
    labelsUntil(countOf(paired.tpr) + countOf(paired.tnr), (factor) =>
      RATES.every((rate) => isShownOver(scaled(paired[rate], factor), -margin, bestOf)),
    );
  const how = onBoth ? "on both judges' verdicts" : "at random";
  const outlook = labels
    ? `About ${plural(labels, "more label")}, drawn ${how}, should show it if they come out like these. It can take several times as many.`
    : "On the labels so far it is not that close, so more are unlikely to help.";
  const draw = { size: drawSize(labels), by: onBoth ? `${candidate.key},${key}` : undefined };
  return check(
    "within_margin",
    !unshown.length,
    `On the same cases, it is no more than ${points} worse than ${evaluatorName(key)} at catching failures or at passing good work.`,
    `It is not shown to be within ${points} of ${evaluatorName(key)} at ${formatList(unshown.map((rate) => DOING[rate]))}. ${outlook}`,
    labels
      ? candidate.canDraw === false
        ? stepToLabels(task, candidate, labels)
        : drawStep(`Draw ${plural(draw.size, "case")} ${how}`, task, candidate, draw)
      : stepTo("See what it gets wrong", task, "cases", { evaluator: candidate.key, counted: true }),
  );
}
