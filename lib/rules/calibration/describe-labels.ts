import { formatCount, formatPercent, formatRate, plural } from "@/lib/common/format";
import type { JudgeCalibration } from "@/lib/schemas/calibration";

// Sentences on what a judge's rates rest on, for the pages and the command line. Each is null with nothing to say.

/** "1,490 labels on 301 groups of related cases are worth about 800 independent ones." */
export function describeGroups({ pairs, groups, counts: { goldFail }, designEffect }: JudgeCalibration) {
  const fails = goldFail.fail + goldFail.pass + goldFail.abstained + goldFail.error;
  const worth = Number((fails / designEffect.tpr + (pairs - fails) / designEffect.tnr).toPrecision(2));
  if (Math.max(designEffect.tpr, designEffect.tnr) < 1.05) return null;
  return `${plural(pairs, "label")} on ${plural(groups, "group")} of related cases are worth about ${plural(Math.round(worth), "independent one")}. The ranges allow for that.`;
}

export function describeOpenRange({ openRange, setAside }: JudgeCalibration) {
  if (!openRange) return null;
  const range = ({ lowest, highest }: typeof openRange.tpr) => `${formatPercent(lowest)} to ${formatPercent(highest)}`;
  const open = setAside.disputed + setAside.ambiguous + setAside.cannotJudge;
  return `People have not settled ${plural(open, "case")}. Depending on those, it catches ${range(openRange.tpr)} of failures and passes ${range(openRange.tnr)} of good work.`;
}

export function describeNewest({ newest, counts: { goldFail, goldPass } }: JudgeCalibration) {
  const parts = [
    goldFail.fail + goldFail.pass > newest.tpr.pairs &&
      `catches ${formatRate(newest.tpr)} of the newest ${formatCount(newest.tpr.pairs)} failures`,
    goldPass.fail + goldPass.pass > newest.tnr.pairs &&
      `passes ${formatRate(newest.tnr)} of the newest ${formatCount(newest.tnr.pairs)} good cases`,
  ].filter(Boolean);
  return parts.length ? `It ${parts.join(" and ")}.` : null;
}
