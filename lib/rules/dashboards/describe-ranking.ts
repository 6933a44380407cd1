import { formatCount, formatList, formatMoney, plural } from "@/lib/common/format";
import type { Status } from "@/lib/schemas/calibration";
import type { RankedJudge } from "@/lib/schemas/ranking";
import { DOING } from "../calibration/hits";

export type NamedJudge = RankedJudge & { name: string; status: Status };

const MOST_NAMED = 2;

const namesOf = (judges: NamedJudge[]) =>
  judges.length > MOST_NAMED ? plural(judges.length, "other") : formatList(judges.map(({ name }) => name));

/** The decision among the ranked judges of one property, then whether the lead is real. */
export function describeRanking([leader, ...rivals]: NamedJudge[]): { decision: string; lead: string } {
  const all = [leader!, ...rivals];
  const count = (status: Status) => all.filter((it) => it.status === status).length;
  const { name, status } = leader!;
  if (status === "uncalibrated") {
    const rest = count("below") ? " The rest are below the bar." : "";
    return {
      decision: "No judge has enough fresh labels to lead yet.",
      lead: `Label a random sample to measure ${count("uncalibrated") > 1 ? "them" : name}.${rest}`,
    };
  }
  const others = count("meets") - 1;
  const decision = {
    meets: others
      ? `${name} leads, and is one of ${formatCount(others + 1)} that meet the bar.`
      : `${name} leads, and is the only one that meets the bar.`,
    inconclusive: `${name} leads, but no judge is shown to meet the bar yet.`,
    stale: `${name} led, but its labels are too old to vouch for it.`,
    below: `Every judge is below the bar. ${name} comes closest.`,
  }[status];
  return { decision, lead: [describeLead(rivals), describeSaving(leader!, rivals)].filter(Boolean).join(" ") };
}

function describeLead(rivals: NamedJudge[]) {
  const having = (...results: string[]) => rivals.filter(({ lead }) => results.includes(lead!.result));
  const [real, open, untested] = [having("real"), having("not-shown"), having("untested")];
  if (real.length === rivals.length) {
    const { name, lead } = real[0]!;
    const at = formatList(lead!.leaderBetterAt.map((rate) => DOING[rate]));
    return `Its lead is real: on the same cases it is better than ${name} at ${at}${real.length > 1 ? ", and it beats the rest too" : ""}.`;
  }
  const [stronger] = having("trade-off", "reversed");
  const needed = open[0]?.lead!.labelsNeeded;
  return [
    open.length > 0 && `By a test strict enough to check every day, its lead over ${namesOf(open)} could be luck.`,
    needed && `About ${plural(needed, "more label")} like these would tell it from ${open[0]!.name}.`,
    real.length > 0 && `It is shown to be better than ${namesOf(real)}.`,
    stronger && `${stronger.name} is better at ${formatList(stronger.lead!.leaderWorseAt.map((rate) => DOING[rate]))}.`,
    untested.length > 0 && `It shares too few fresh labels with ${namesOf(untested)} to compare.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Among judges that meet the bar, cost often decides. */
function describeSaving(leader: NamedJudge, rivals: NamedJudge[]) {
  const costOf = (it: NamedJudge) => it.costPerVerdictUsd ?? Infinity;
  const [cheapest] = rivals.filter(({ status }) => status === "meets").sort((a, b) => costOf(a) - costOf(b));
  if (!cheapest || leader.costPerVerdictUsd === null || costOf(cheapest) >= costOf(leader)) return null;
  return `${cheapest.name} meets the bar for less: ${formatMoney(costOf(cheapest))} a verdict, against ${formatMoney(costOf(leader))}.`;
}
