import { formatList, formatPercent, plural } from "@/lib/common/format";
import { barOf, RATES } from "@/lib/rules/calibration/hits";
import type { View } from "./view";

const MOST_CLASSES = 3;

export const hasSlipped = ({ judge, bars }: View) =>
  judge.status !== "below" && RATES.some((rate) => judge.newest[rate].upper < barOf(bars, rate));

export const abstainsTooOften = ({ judge, bars }: View) =>
  [judge.undecidedRate, ...Object.values(judge.undecidedIn)].some(({ lower }) => lower > bars.maxAbstentionRate);

/** The classes that an overall status hides. */
export const weakClasses = ({ judge, filters }: View) =>
  (filters.from ?? filters.to) || judge.status === "below"
    ? []
    : judge.classes.filter(({ status }) => status === "below");

/** What a judge's row in the table does not show, each in a short sentence. Its own page says more. */
export function concernsOf(view: View): string[] {
  const { judge, bars } = view;
  const weak = weakClasses(view).map((it) => `“${it.class}”`);
  const classes = weak.length > MOST_CLASSES ? plural(weak.length, "class", "classes") : formatList(weak);
  const undecided = formatPercent(judge.undecidedRate.estimate, 0, bars.maxAbstentionRate);
  return [
    judge.alarmStands && "It has drifted, so its figures start from the alarm.",
    judge.alarmWaits && "It may have drifted: the alarm waits for a second read.",
    judge.possiblyTuned && "It is possibly tuned to these labels, which came before it did.",
    weak.length > 0 && `It is below the bar in ${classes}.`,
    abstainsTooOften(view) && `It abstains or errs too often: on ${undecided} of all labelled cases.`,
    hasSlipped(view) && "Its newest labels are under the bar.",
    judge.openRange !== null && "People have not settled over a tenth of its cases.",
    judge.proxyGold > 0 && "Some of its gold is a proxy, which cannot support a decision.",
  ].filter((it) => it !== false);
}
