import { formatDay, formatRate } from "@/lib/common/format";
import type { GoldRates, GoldTrend } from "@/lib/schemas/trend";
import { RATES, type RateName } from "../calibration/hits";

const WORDS = {
  tpr: { now: "catches", then: "caught", what: "failures" },
  tnr: { now: "passes", then: "passed", what: "good work" },
};
type Tense = "now" | "then";

const does = (rates: GoldRates, rate: RateName, tense: Tense = "now") =>
  `${WORDS[rate][tense]} ${formatRate(rates[rate])} of ${WORDS[rate].what}`;
const known = (rates: GoldRates) => RATES.filter((rate) => rates[rate].estimate !== null);
const doesBoth = (rates: GoldRates, tense?: Tense) =>
  known(rates)
    .map((rate) => does(rates, rate, tense))
    .join(" and ");

/**
 * What has changed for a judge, and how sure that is. Without an alarm, a change is reported only if the intervals do
 * not overlap.
 */
export function describeChange({
  status,
  alarm,
  period,
  change,
  sealed,
}: Pick<GoldTrend, "status" | "alarm" | "period" | "change" | "sealed">): string {
  const { before, after } = change;
  const day = formatDay(change.day);
  const earlier = change.fellFrom ? "before the fall" : "before";
  const against = (rate: RateName) =>
    does(after, rate) + (before[rate].estimate === null ? "" : `, against ${formatRate(before[rate])} ${earlier}`);

  if (alarm?.stands) {
    const drifted = change.fellFrom ? `It has drifted, from about ${formatDay(change.fellFrom)}.` : "It has drifted.";
    return after[alarm.rate].estimate === null
      ? `${drifted} The alarm rose on ${day}. No later label here shows how it does now.`
      : `${drifted} Since the alarm on ${day} it ${against(alarm.rate)}.`;
  }
  const fallen = RATES.find((rate) => after[rate].upper < before[rate].lower);
  if (status === "meets" && known(period).length) {
    if (fallen) return `It still meets the bar, but it is slipping. Since ${day} it ${against(fallen)}.`;
    if (alarm) return `It has recovered. Since the alarm on ${formatDay(alarm.day)} it ${doesBoth(period)}.`;
  }
  if (sealed && !(known(before).length && known(after).length)) {
    const total = known(period).length ? `It ${doesBoth(period)}. ` : "";
    return `${total}The test set's labels are not split by date, but the drift alarm watches them.`;
  }
  if (!known(after).length) {
    return known(before).length
      ? `No case here since ${day} has a label, so a change would go unseen. On older labels it ${doesBoth(before, "then")}.`
      : "None of these cases has a counted label, so no one knows how often it is right.";
  }
  if (!known(before).length) return `It ${doesBoth(after)}. There are no older labels here to compare with.`;
  if (fallen) return `It has got worse. Since ${day} it ${against(fallen)}.`;
  const risen = RATES.find((rate) => after[rate].lower > before[rate].upper);
  if (risen) return `It has got better. Since ${day} it ${against(risen)}.`;
  return `Its two rates show no clear change. Since ${day} it ${doesBoth(after)}.`;
}
