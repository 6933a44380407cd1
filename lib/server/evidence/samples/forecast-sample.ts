import { allGold, designOfClass } from "@/lib/rules/calibration/calibrate";
import { isSettled } from "@/lib/rules/calibration/calibration-data";
import type { Design } from "@/lib/rules/calibration/design";
import { byRate, hitOf, hitTally } from "@/lib/rules/calibration/hits";
import { rateOf } from "@/lib/rules/calibration/tally";
import { settledIn } from "@/lib/rules/dashboards/gold-rates";
import { goldTally } from "@/lib/rules/governance/gold-tallies";
import { expectedTally, type Skill } from "@/lib/rules/sampling/forecast";
import type { Forecast, ForecastQuery } from "@/lib/schemas/sample";
import { taskOperation, type TaskContext } from "@/lib/server/core/tasks/task-operation";
import { calibrateJudges } from "@/lib/server/evidence/calibration/calibrate-judges";
import { toRate } from "@/lib/server/evidence/calibration/get-calibration";
import { loadCalibrationData } from "@/lib/server/evidence/calibration/load-calibration-data";
import { sumVerdicts } from "@/lib/server/evidence/traffic/sum-verdicts";
import { sum, type WeightedRate } from "@/lib/stats";
import { checkDesign } from "./draw-sample";

const ASSUMED_SKILL = 0.9;
const ASSUMED_FAIL_RATE = 0.1;

const isKnown = (rate: WeightedRate) => rate.effectiveCount >= 10;

/** What a draw should do to each judge's intervals, if its labels come out like those so far. It scans no cases. */
export const forecastSample = taskOperation("read", async (context, query: ForecastQuery): Promise<Forecast> => {
  const { db, task, now } = context;
  const { property, size, failShare, class: name } = query;
  const by = [...new Set([query.by ?? [], query.and ?? []].flat())];
  checkDesign(task, { properties: [property], by });
  const design = designOfClass(allGold(await loadCalibrationData(db, task, property)), name);
  const judges = (await calibrateJudges(db, task, now))
    .filter(({ judge }) => judge.property === property)
    .map(({ judge: { id, key }, calibration }) => {
      const pairs = settledIn(design.cases.forJudge(key).between(calibration.drift.periodAfter), {}, [key]);
      const tallies = byRate((rate) => hitTally(design, key, rate).addAll(pairs, (it) => hitOf(it, key, rate)).samples);
      const rates = byRate((rate) => rateOf(tallies[rate]));
      const skill = { key, ...byRate((rate) => (isKnown(rates[rate]) ? rates[rate].estimate! : ASSUMED_SKILL)) };
      return { id, tallies, rates, skill };
    });
  const skillOf = (key: string): Skill =>
    judges.find(({ skill }) => skill.key === key)?.skill ?? { key, ...byRate(() => ASSUMED_SKILL) };
  const failRate = await likelyFailRate(
    context,
    design,
    judges.map(({ id }) => id),
    name,
  );
  const { _sum } = await db.orm.caseDay.aggregate({ where: { taskId: task.id, class: name }, _sum: { cases: true } });
  const population = _sum.cases ?? 0;
  const room = population - design.cases.length;
  const plan = { size: Math.min(size, room), population, failRate, by: by.map(skillOf), failShare };

  const evaluators = judges.map(({ tallies, rates, skill }) => ({
    key: skill.key,
    assumed: !isKnown(rates.tpr) || !isKnown(rates.tnr),
    now: byRate((rate) => toRate(rates[rate])),
    after: byRate((rate) => {
      // The new labels are taken to come in groups as those so far did.
      const groups = tallies[rate][0]?.groups;
      const expected = room > 0 ? expectedTally(plan, skill, rate).map((it) => ({ ...it, groups })) : [];
      return toRate(rateOf([...tallies[rate], ...expected]));
    }),
  }));
  return { failRate, evaluators };
});

/** From gold if there is enough, else from what the judges say. */
async function likelyFailRate({ db }: TaskContext, design: Design, judgeIds: number[], name: string | undefined) {
  const gold = rateOf(goldTally(design, design.cases.forGold().where(isSettled), "fail"));
  const verdicts = isKnown(gold) ? [] : await sumVerdicts(db, judgeIds, { class: name });
  const decided = sum(verdicts, ({ pass, fail }) => pass + fail);
  const rate = isKnown(gold)
    ? gold.estimate!
    : decided
      ? sum(verdicts, ({ fail }) => fail) / decided
      : ASSUMED_FAIL_RATE;
  return Math.min(0.99, Math.max(0.01, rate));
}
