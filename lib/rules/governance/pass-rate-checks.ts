import { formatAge, formatBar, formatCount, formatDay, formatList, formatRate, plural } from "@/lib/common/format";
import type { Check, FactsOf, Grounds, PassRateFacts } from "@/lib/schemas/motion-evidence";
import { labelsUntil } from "../calibration/labels-to-settle";
import { designEffectIn, rateOf, scaled } from "../calibration/tally";
import { stepTo } from "../monitors/finding";
import { evaluatorNames, propertyName } from "../plain-names";
import { check, countOf, drawSize, isShownOver } from "./checks";
import { passRateTest } from "./pass-rate-test";
import { inScope, workerName } from "./wording";

type WorkerGrounds = Grounds<FactsOf<"autonomy" | "worker">>;
type Shortfall = { message: string; labels: number | null; property?: string };

/** A sample takes in every worker and scope, so it must be larger than the labels that are wanted of this work. */
export function drawFor({ task, facts: { share = 1 } }: WorkerGrounds, wanted: number, property?: string) {
  if (!share) return undefined;
  const size = drawSize(Math.round(wanted / share));
  const useful = Math.round(size * share);
  const gain = useful < size ? `, ${useful ? `about ${formatCount(useful)}` : "few"} of them this work` : " to label";
  return stepTo(`Draw ${plural(size, "case")}${gain}`, task, "samples", { draw: 1, property, size });
}

/** The pass-rate test in each of these scopes, as two checks. */
export const passRateChecks = (grounds: WorkerGrounds, scopes: PassRateFacts[]): Check[] =>
  scopes.length ? [passRate(grounds, scopes), windowGold(grounds, scopes)] : [];

const ratesOf = (scopes: PassRateFacts[]) =>
  scopes.flatMap(({ scope, gold }) =>
    gold.map((it) => ({ ...it, where: `on ${propertyName(it.property)}${inScope(scope)}` })),
  );

function passRate(grounds: WorkerGrounds, scopes: PassRateFacts[]) {
  const shortfalls = scopes.flatMap((it) => shortfallsIn(grounds, it));
  const next = shortfalls.find(({ labels }) => labels);
  const rates = formatList(
    ratesOf(scopes).map(({ all, where }) => `${formatRate(rateOf(all), 0, grounds.basis.policy.minPassRate)} ${where}`),
  );
  const limits = [...new Set(scopes.flatMap(limitsOf))];
  return check(
    "pass_rate",
    !shortfalls.length,
    [
      `People pass its work more often than the bar of ${formatBar(grounds.basis.policy.minPassRate)}: ${rates}.`,
      ...limits,
    ].join(" "),
    [...shortfalls.map(({ message }) => message), ...limits].join(" "),
    next && drawFor(grounds, drawSize(next.labels), next.property),
  );
}

const limitsOf = ({ guards = [], since }: PassRateFacts) => [
  ...(guards.length
    ? [`Only cases that ${evaluatorNames(guards)} passed count, since no others would get through.`]
    : []),
  ...(since ? [`Only cases since the demotion of ${formatDay(since)} count.`] : []),
];

function shortfallsIn(
  { basis: { policy }, facts: { worker } }: WorkerGrounds,
  { scope, gold }: PassRateFacts,
): Shortfall[] {
  const { minPassRate, minLabels, maxCalibrationAgeDays } = policy;
  if (!gold.length) {
    const message = `No case of ${workerName(worker)}${inScope(scope)} has a label that counts. A suite's trials never count, and labels from holds only once a sample draws them.`;
    return [{ message, labels: 100 }];
  }
  return gold.flatMap((counts): Shortfall | [] => {
    const { property, all, tested, recent = 0 } = counts;
    const where = `on ${propertyName(property)}${inScope(scope)}`;
    const { isShown, isRecent } = passRateTest(counts, policy);
    if (!countOf(tested)) return { property, labels: 100, message: `No label ${where} counts yet.` };
    if (!isShown) {
      const labels = labelsUntil(countOf(tested), (by) => isShownOver(scaled(tested, by), minPassRate));
      const [disputed, worth] = [countOf(tested) - countOf(all), Math.round(countOf(tested) / designEffectIn(tested))];
      const sentences = [
        `People pass ${formatRate(rateOf(all), 0, minPassRate)} ${where}, which is not shown to be over the bar of ${formatBar(minPassRate)}.`,
        disputed && `${plural(disputed, "open dispute counts", "open disputes count")} against it.`,
        worth < countOf(tested) &&
          `The cases repeat, so ${plural(countOf(tested), "label")} are worth about ${plural(worth, "independent one")}.`,
        labels
          ? `About ${plural(labels, "more label")} on new cases would show it.`
          : "More labels like these would not show it.",
      ];
      return { property, labels, message: sentences.filter(Boolean).join(" ") };
    }
    if (isRecent) return [];
    const message = `It needs labels ${where} for ${plural(minLabels, "case")} of the last ${formatAge(maxCalibrationAgeDays)}, and has ${formatCount(recent)}.`;
    return { property, labels: minLabels - recent, message };
  });
}

function windowGold({ task, basis: { policy }, facts }: WorkerGrounds, scopes: PassRateFacts[]) {
  const rates = ratesOf(scopes);
  const under = rates.filter((it) => !passRateTest(it, policy).windowHolds);
  const shown = formatList(
    under.map(({ window, where }) => `${formatRate(rateOf(window), 0, policy.minPassRate)} ${where}`),
  );
  const cases = facts.kind === "autonomy" ? { from: facts.window.from?.slice(0, 10) } : { worker: facts.worker };
  return check(
    "window_gold",
    !under.length,
    rates.some(({ window }) => countOf(window))
      ? "The labels in the window do not show a recent fall."
      : "The window has no counted labels of its own, so it shows no recent fall.",
    `In the window itself people pass ${shown}, clearly under the bar of ${formatBar(policy.minPassRate)}.`,
    stepTo("See what they failed", task, "cases", { gold: "fail", ...cases }),
  );
}
