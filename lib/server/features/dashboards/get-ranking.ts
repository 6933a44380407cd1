import { groupBy } from "@/lib/common/collections";
import { giveWay } from "@/lib/common/give-way";
import { leadOver, rankJudges } from "@/lib/rules/dashboards/rank-judges";
import { costPerVerdict } from "@/lib/rules/dashboards/verdict-rates";
import { scorerOf } from "@/lib/rules/runner/derived-judges";
import type { RankedJudge, Ranking, RankingQuery } from "@/lib/schemas/ranking";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { calibrateJudges, type CalibratedJudge } from "@/lib/server/evidence/calibration/calibrate-judges";
import { sumVerdicts } from "@/lib/server/evidence/traffic/sum-verdicts";
import { findDerived } from "@/lib/server/work/training/find-derived";
import { cachedView } from "./view-cache";

const keyOf = ({ judge, calibration }: CalibratedJudge) => [judge, calibration.drift.periodAfter];

/** The judges of each property, best first, and whether the leader's lead over each is real. */
export const getRanking = taskOperation("read", async ({ db, task, now }, query: RankingQuery): Promise<Ranking> => {
  const { policy } = task.state;
  const calibrated = await calibrateJudges(db, task, now);
  const ids = calibrated.map(({ judge }) => judge.id);
  const costs = new Map((await sumVerdicts(db, ids, query)).map((sums) => [sums.evaluatorId, costPerVerdict(sums)]));
  const derived = await findDerived(db, task);
  // A threshold version pays nothing itself, but cannot judge without the scores that it cuts.
  const costOf = (key: string) => {
    const payer = calibrated.find(({ judge }) => judge.key === scorerOf(derived, key));
    return (payer && costs.get(payer.judge.id)) ?? null;
  };
  const properties: Ranking["properties"] = [];
  for (const [property, own] of groupBy(calibrated, ({ judge }) => judge.property)) {
    const ranked = rankJudges(own, policy, now, query.class);
    const leader = ranked[0]!;
    const data = leader.calibrationData;
    const contest = { policy, judges: own.length, class: query.class };
    const judges: RankedJudge[] = [];
    for (const it of ranked) {
      const key = ["lead", keyOf(leader), keyOf(it), contest];
      const lead = it === leader ? null : cachedView(data, key, () => leadOver(leader, it, { ...contest, data }));
      judges.push({ key: it.judge.key, costPerVerdictUsd: costOf(it.judge.key), lead });
      await giveWay();
    }
    properties.push({ property, judges });
  }
  return { properties };
});
