import type { Status } from "@/lib/schemas/calibration";
import type { Policy } from "@/lib/schemas/policy";
import type { Lead } from "@/lib/schemas/ranking";
import { approves } from "@/lib/stats";
import { designOfClass, type Calibration } from "../calibration/calibrate";
import { isSettled, type CalibrationData, type GoldKind } from "../calibration/calibration-data";
import type { Design } from "../calibration/design";
import { freshFor, notBuiltFrom, type JudgeHistory } from "../calibration/freshness";
import { barOf, byRate, GOLD_CLASS, RATES, type RateName } from "../calibration/hits";
import { labelsUntil } from "../calibration/labels-to-settle";
import { statusOf } from "../calibration/status";
import { evidenceOver, scaled, Tally, type Tallied } from "../calibration/tally";

export type Contender = { judge: JudgeHistory; calibration: Calibration };

/** A judge that is shown to be bad comes after one that may yet be good. */
const PLACE: Record<Status, number> = { meets: 0, inconclusive: 1, stale: 2, uncalibrated: 3, below: 4 };

/** Best first: by status, then by how far the weaker of its two rates is over its bar. `name` is a class. */
export function rankJudges<It extends Contender>(judges: It[], policy: Policy, now: Date, name?: string) {
  return judges
    .map((it) => {
      const { overall, measureClass, drift } = it.calibration;
      const measure = name === undefined ? overall : measureClass(name);
      const { status } = statusOf(measure, policy, now, name === undefined && drift.standingAlarm !== null);
      const margins = RATES.map((rate) => (measure[rate].estimate ?? 0) - barOf(policy, rate));
      return { ...it, status, weaker: Math.min(...margins), stronger: Math.max(...margins) };
    })
    .sort((a, b) => PLACE[a.status] - PLACE[b.status] || b.weaker - a.weaker || b.stronger - a.stronger);
}

type Contest = { data: CalibrationData; policy: Policy; judges: number; class?: string };

/**
 * Whether the leader is better than a rival, case by case. It is a handoff's paired test with no margin, so it may be
 * read every day. Any of the judges could have come first by luck, on either rate, so it takes that many times the evidence.
 */
export function leadOver(leader: Contender, rival: Contender, contest: Contest): Lead {
  const design = sharedGold([leader, rival], contest);
  const cases = design.cases.length;
  if (cases < contest.policy.minLabels) {
    return { result: "untested", cases, leaderBetterAt: [], leaderWorseAt: [], labelsNeeded: null };
  }
  const bestOf = contest.judges * RATES.length;
  const isShown = (tally: Tallied) => approves({ logE: evidenceOver(tally, 0), bestOf });
  const gains = byRate((rate) => gainsOf(design, leader.judge.key, rival.judge.key, rate));
  const leaderBetterAt = RATES.filter((rate) => isShown(gains[rate]));
  const leaderWorseAt = RATES.filter((rate) => isShown(negated(gains[rate])));
  const [isBetter, isWorse] = [leaderBetterAt.length > 0, leaderWorseAt.length > 0];
  const result = isBetter ? (isWorse ? "trade-off" : "real") : isWorse ? "reversed" : "not-shown";
  const labelsNeeded =
    result === "not-shown"
      ? labelsUntil(cases, (factor) => RATES.some((rate) => isShown(scaled(gains[rate], factor))))
      : null;
  return { result, cases, leaderBetterAt, leaderWorseAt, labelsNeeded };
}

/** The labels that count toward both statuses. The judge with fewer of them gives the weights. */
function sharedGold(pair: Contender[], { data, policy, class: name }: Contest): Design {
  const designs = pair.map(({ calibration }) => designOfClass(calibration.fresh, name));
  const design = designs.reduce((a, b) => (b.cases.length < a.cases.length ? b : a));
  let cases = design.cases.where((it) => isSettled(it) && pair.every(({ judge }) => judge.key in it.verdicts));
  for (const [at, { judge, calibration }] of pair.entries()) {
    cases = cases.between(calibration.drift.periodAfter);
    const counts = policy.freshGold ? freshFor(data, judge) : notBuiltFrom(data, judge);
    if (counts && designs[at] !== design) cases = cases.whereValue(counts, Boolean);
  }
  return { ...design, cases };
}

/** 1 where only the leader is right, and -1 where only the rival is. An abstention or an error is not right. */
function gainsOf(design: Design, leader: string, rival: string, rate: RateName): Tallied {
  const truth = GOLD_CLASS[rate];
  const isRight = ({ verdicts }: GoldKind, judge: string) => Number(verdicts[judge]!.outcome === truth);
  // Neither can gain in a stratum where both gave the same verdict, which lets the test bet more on the rest.
  const tally = new Tally(
    design,
    ({ verdicts: { [leader]: own, [rival]: its } }) => (own && own === its ? [0] : [-1, 0, 1]),
    { paired: true },
  );
  return tally.addAll(design.cases, (it) =>
    it.gold.state === truth ? isRight(it, leader) - isRight(it, rival) : undefined,
  ).samples;
}

const negated = (tally: Tallied): Tallied =>
  tally.map((sample) => ({
    ...sample,
    strata: sample.strata.map((it) => ({ ...it, cells: it.cells.map((cell) => ({ ...cell, value: -cell.value })) })),
  }));
