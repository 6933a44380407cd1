import { entry } from "@/lib/common/collections";
import { utcDay } from "@/lib/common/time";
import { allGold } from "@/lib/rules/calibration/calibrate";
import type { Design } from "@/lib/rules/calibration/design";
import { indexOf } from "@/lib/rules/calibration/frame";
import {
  chooseCorrection,
  fromErrorRates,
  fromOwnLabels,
  unvalidated,
  type Correction,
  type WindowPart,
} from "@/lib/rules/dashboards/correct-pass-rate";
import { judgedGold, settledIn } from "@/lib/rules/dashboards/gold-rates";
import { addSums, verdictCount } from "@/lib/rules/dashboards/verdict-rates";
import type { EvaluatorQuery, PassRate, Slice } from "@/lib/schemas/dashboard";
import { findEvaluator } from "@/lib/server/core/tasks/find-task";
import { taskOperation, type TaskContext } from "@/lib/server/core/tasks/task-operation";
import { calibrateJudge } from "@/lib/server/evidence/calibration/calibrate-judges";
import { loadCalibrationData } from "@/lib/server/evidence/calibration/load-calibration-data";
import { loadSamples } from "@/lib/server/evidence/samples/store";
import { sumVerdicts } from "@/lib/server/evidence/traffic/sum-verdicts";
import { queryNumbers } from "@/lib/server/features/cases/filter-cases";
import { sum } from "@/lib/stats";
import { latestCases } from "./slice-cases";
import { cachedView } from "./view-cache";

/** Finding the strata of a slice means reading the cases of its days. A slice with more than this many is not tried. */
const MAX_PLACED = 50_000;

export const getPassRate = taskOperation("read", async (context, query: EvaluatorQuery): Promise<PassRate> => {
  const { db, task, now } = context;
  const { evaluator: key, ...slice } = query;
  const evaluator = findEvaluator(task, key);
  const { id, property } = evaluator;
  const days = await sumVerdicts(db, [id], slice, ["day"]);
  const counts = addSums(days);
  const decided = counts.pass + counts.fail;

  const correct = async (): Promise<Correction> => {
    if (!decided)
      return unvalidated(days.length ? "It decided none of these cases." : "It judged no case in this range.");
    const data = await loadCalibrationData(db, task, property);
    const { overall } = allGold(data);
    const parts = await placeWindow(context, property, overall, slice, verdictCount(counts));
    const calibrated = await calibrateJudge(db, task, evaluator, now);
    const span = { from: days[0]!.day, to: days.at(-1)!.day };
    const { policy } = task.state;
    const correction = cachedView(data, ["pass rate", query, counts, span, parts, policy], () => {
      const labels = settledIn(overall.cases, slice);
      return chooseCorrection(parts && fromOwnLabels(parts, labels, key, counts), policy, () => {
        if (!calibrated) return unvalidated("It is no grader, and no labelled sample covers all these cases.");
        const design = judgedGold(data, { class: slice.class }, [key]);
        return fromErrorRates({ design, drift: calibrated.calibration.drift, judge: key, policy }, span, counts);
      });
    });
    if (correction.method !== "rogan-gladen" || calibrated?.standing.status !== "stale") return correction;
    return { ...correction, explanation: `Its calibration is stale, so take care. ${correction.explanation}` };
  };
  return { raw: decided ? counts.pass / decided : null, ...(await correct()), decided };
});

/** Where the window's cases lie among the samples that count. Null unless those samples cover every one. */
async function placeWindow({ db, task }: TaskContext, property: string, design: Design, slice: Slice, judged: number) {
  const whole: WindowPart[] = [...design.strata].flatMap(([sampleId, strata]) =>
    strata.map((stratum, index) => ({ sampleId, index, stratum, size: stratum.size })),
  );
  const covered = sum(whole, ({ size }) => size);
  if (covered < judged) return null;
  const casesOn = async (day?: { gte?: Date; lte?: Date }) =>
    (await db.orm.caseDay.aggregate({ where: { taskId: task.id, day }, _sum: { cases: true } }))._sum.cases ?? 0;
  const total = await casesOn();
  const isWholeTask = judged === total || Object.values(slice).every((value) => value === undefined);
  if (isWholeTask) return covered === total ? whole : null;
  const [gte, lte] = [slice.from, slice.to && slice.to.getTime() - 1].map((time) =>
    time === undefined ? undefined : new Date(utcDay(time)),
  );
  if ((await casesOn({ gte, lte })) > MAX_PLACED) return null;

  const ids = await queryNumbers(db, latestCases(task, slice, MAX_PLACED));
  const parts: WindowPart[] = [];
  for (const { id: sampleId, frame } of await loadSamples(db, task, [property])) {
    const strata = design.strata.get(sampleId);
    // A sample that was extended a moment ago has other strata than the design knows.
    if (strata?.length !== frame.strata.length) continue;
    const own = new Map<number, WindowPart>();
    for (const id of ids) {
      const index = frame.stratumOf[indexOf(frame.ids, id)];
      if (index !== undefined) entry(own, index, () => ({ sampleId, index, stratum: strata[index]!, size: 0 })).size++;
    }
    parts.push(...own.values());
  }
  return sum(parts, ({ size }) => size) === ids.length ? parts : null;
}
