import { entry } from "@/lib/common/collections";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { addDays, utcDay } from "@/lib/common/time";
import { dayOf, isWorking } from "@/lib/rules/calibration/calibration-data";
import type { Design } from "@/lib/rules/calibration/design";
import { indexOf } from "@/lib/rules/calibration/frame";
import {
  chooseCorrection,
  fromOwnLabels,
  unvalidated,
  wholeParts,
  type Correction,
  type WindowPart,
} from "@/lib/rules/dashboards/correct-pass-rate";
import { goldOfSlice, settledIn } from "@/lib/rules/dashboards/gold-rates";
import { projectPassRate } from "@/lib/rules/dashboards/project-pass-rate";
import { addSums, verdictCount } from "@/lib/rules/dashboards/verdict-rates";
import { cascadesBefore } from "@/lib/rules/runner/derived-judges";
import type { EvaluatorQuery, PassRate, Slice } from "@/lib/schemas/dashboard";
import { findEvaluator, type TaskEvaluator } from "@/lib/server/core/tasks/find-task";
import { taskOperation, type TaskContext } from "@/lib/server/core/tasks/task-operation";
import { calibrateJudge } from "@/lib/server/evidence/calibration/calibrate-judges";
import { loadCalibrationData } from "@/lib/server/evidence/calibration/load-calibration-data";
import { loadSamples } from "@/lib/server/evidence/samples/store";
import { sumVerdicts, sumVerdictsByClass } from "@/lib/server/evidence/traffic/sum-verdicts";
import { queryNumbers } from "@/lib/server/features/cases/filter-cases";
import { findDerived } from "@/lib/server/work/training/find-derived";
import { sum } from "@/lib/stats";
import { latestCases } from "./slice-cases";
import { cachedView } from "./view-cache";

/** Finding the strata of a slice means reading the cases of its days. A slice with more than this many is not tried. */
const MAX_PLACED = 50_000;

/** Labels give the pass rate of the cases that their samples cover. For the rest there is only a projection. */
export const getPassRate = taskOperation("read", async (context, query: EvaluatorQuery): Promise<PassRate> => {
  const { db, task } = context;
  const { evaluator: key, ...slice } = query;
  const evaluator = findEvaluator(task, key);
  const days = await sumVerdicts(db, [evaluator.id], slice, ["day"]);
  const counts = addSums(days);
  const decided = counts.pass + counts.fail;
  const shared = {
    raw: decided ? counts.pass / decided : null,
    decided,
    through: null,
    uncovered: 0,
    sealed: 0,
    projection: null,
  };
  if (!decided) {
    return {
      ...shared,
      ...unvalidated(days.length ? "It decided none of these cases." : "It judged no case in this range."),
    };
  }

  const data = await loadCalibrationData(db, task, evaluator.property);
  const { overall } = goldOfSlice(data, slice);
  const labels = settledIn(overall.cases, slice);
  const placed = labels.length
    ? await placeWindow(context, evaluator.property, overall, slice, verdictCount(counts))
    : null;
  // A version is right more often on the cases that it was built from, so its counts would not fit its other labels.
  const countsFit = !placed?.uncovered && !data.sources?.get(key)?.groups.size;
  const { own } = cachedView(data, ["pass rate", query, counts, placed], () => ({
    own: placed && fromOwnLabels(overall, placed.parts, labels, key, countsFit ? counts : null),
  }));
  const correction = await chooseCorrection(own, task.state.policy, () =>
    projectSlice(context, evaluator, slice, days),
  );
  if (correction.method !== "stratified") return { ...shared, ...correction };

  const through = dayOf(labels.at(-1)!.order);
  const { uncovered } = placed!;
  const sealed = labels.count((it) => !isWorking(it));
  const measured = { through, uncovered, sealed, labels: { property: evaluator.property, cases: labels.length } };
  const later = uncovered ? days.filter(({ day }) => day > through) : [];
  if (!later.length) return { ...shared, ...correction, ...measured };
  const { corrected, explanation } = await projectSlice(
    context,
    evaluator,
    { ...slice, from: addDays(new Date(through), 1) },
    later,
  );
  const projection = { cases: verdictCount(addSums(later)), rate: corrected, explanation };
  return { ...shared, ...correction, ...measured, projection };
});

/** Past this share of a judge's own verdicts, the cases that a cascade kept from it leave it a skewed view. */
const MOST_KEPT_BACK = 0.02;

/** A cascade that kept the easy cases of this slice from the judge, if there is one. */
async function cascadeInFront({ db, task }: TaskContext, judge: TaskEvaluator, slice: Slice) {
  for (const key of cascadesBefore(await findDerived(db, task), judge.key)) {
    const days = await sumVerdicts(db, [judge.id, findEvaluator(task, key).id], slice, ["day"]);
    const own = new Map(days.filter((it) => it.evaluatorId === judge.id).map((it) => [it.day, verdictCount(it)]));
    const keptBack = sum(days, (it) => Math.max(0, verdictCount(it) - (own.get(it.day) ?? 0)));
    if (keptBack > MOST_KEPT_BACK * sum([...own.values()], Number)) return key;
  }
}

/** `days` are those of the slice on which the evaluator judged. */
export async function projectSlice(
  context: TaskContext,
  evaluator: TaskEvaluator,
  slice: Slice,
  days: { day: string }[],
): Promise<Correction> {
  const { db, task, now } = context;
  const calibrated = await calibrateJudge(db, task, evaluator, now);
  if (!calibrated) return unvalidated("It is not a judge, and no labelled sample covers these cases.");
  const cascade = await cascadeInFront(context, evaluator, slice);
  if (cascade)
    return unvalidated(
      `It sees only the hard cases, which ${evaluatorName(cascade)} passes on. Read the cascade's pass rate.`,
    );
  const { calibrationData, calibration, standing } = calibrated;
  const span = { from: days[0]!.day, to: days.at(-1)!.day };
  const classes = await sumVerdictsByClass(db, [evaluator.id], slice, { cap: 1 });
  const key = ["projection", evaluator, span, classes, task.state.policy, calibration.drift.waitsUntil];
  const correction = cachedView(calibrationData, key, () =>
    projectPassRate({ calibration, judge: evaluator.key }, span, classes),
  );
  const isTuned = (calibration.overall.freshPairs ?? Infinity) < calibration.overall.pairs;
  const warning =
    standing.status === "stale" ? "Its calibration is stale" : isTuned && "It may have been tuned to its labels";
  if (!correction.corrected || !warning) return correction;
  return { ...correction, explanation: `${warning}, so take care. ${correction.explanation}` };
}

/** Where the window's cases lie among the samples that count, and how many lie in none. Null if they are too many to place. */
async function placeWindow({ db, task }: TaskContext, property: string, design: Design, slice: Slice, judged: number) {
  const whole = wholeParts(design);
  const covered = sum(whole, ({ size }) => size);
  const casesOn = async (day?: { gte?: Date; lte?: Date }) =>
    (await db.orm.caseDay.aggregate({ where: { taskId: task.id, day }, _sum: { cases: true } }))._sum.cases ?? 0;
  const total = await casesOn();
  const isWholeTask = judged === total || Object.values(slice).every((value) => value === undefined);
  if (isWholeTask) return { parts: whole, uncovered: total - covered };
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
  return { parts, uncovered: ids.length - sum(parts, ({ size }) => size) };
}
