import { chunks } from "@/lib/common/collections";
import { digestOf } from "@/lib/common/digest";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { plural } from "@/lib/common/format";
import { areaUnderCurve, countPasses, measureBand, planCascade, type Staged } from "@/lib/learn";
import { labelsLacking } from "@/lib/rules/runner/training";
import type { CascadeMethod } from "@/lib/schemas/method";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { findClassifier } from "./models";
import { findStage, readStageVerdicts } from "./stage-verdicts";
import { readTrainingGold } from "./training-gold";
import type { TrainingContext, TrainingResult } from "./training-result";

const PAGE = 2_000;

/** Covers its thresholds, and whatever each stage was pinned to. */
export const cascadeDigest = (task: Task, method: CascadeMethod) =>
  digestOf([method, ...[method.first, method.then].map((key) => findStage(task, key).configDigest)]);

/** Our own classifier is too sure of what it was trained on, so its cross-validated scores stand for it. */
async function readFirstScores({ db, task }: TrainingContext, key: string, caseIds: number[]) {
  const own = await findClassifier(db, task, key);
  if (own) {
    const rows = await db.orm.trainingScore.findMany({ where: { runnableId: own.id, caseId: { in: caseIds } } });
    return new Map(rows.map(({ caseId, score }) => [caseId, score]));
  }
  const verdicts = [...(await readStageVerdicts(db, findStage(task, key).id, caseIds))];
  const decided = verdicts.filter(([, { verdict }]) => verdict === "pass" || verdict === "fail");
  return new Map(decided.map(([id, { score }]) => [id, score]));
}

/** Chooses a cascade's thresholds on the working labels, or measures those that it was given. */
export async function trainCascade(method: CascadeMethod, context: TrainingContext): Promise<TrainingResult> {
  const { db, task, property, onProgress } = context;
  const { cases: gold, leftOut, leftOutShare } = await readTrainingGold(db, task, property);
  const lacking = labelsLacking(property, gold, { leftOut });
  if (lacking) return { problem: lacking };

  const cases: (Staged & { id: number; group: string })[] = [];
  let [read, unscored, unjudged] = [0, 0, 0];
  for (const page of chunks(gold, PAGE)) {
    const ids = page.map(({ id }) => id);
    const scores = await readFirstScores(context, method.first, ids);
    const seconds = await readStageVerdicts(db, findStage(task, method.then).id, ids);
    for (const it of page) {
      const [score, second = "error"] = [scores.get(it.id), seconds.get(it.id)?.verdict];
      if (score == null) unscored++;
      else if (second === "error") unjudged++;
      else cases.push({ ...it, score, secondIsRight: second === (it.pass ? "pass" : "fail") });
    }
    await onProgress((read += page.length) / gold.length);
  }
  if (labelsLacking(property, cases, { leftOut })) {
    const [key, count, what] =
      unscored >= unjudged ? [method.first, unscored, "score"] : [method.then, unjudged, "verdict"];
    const missing = `${evaluatorName(key)} has no ${what} on ${count} of the ${plural(gold.length, "labelled case")} that choose the thresholds.`;
    return { problem: `${missing} Run it on the cases with gold, or send its ${what}s for them, and train again.` };
  }

  // Some judges score how likely a failure is.
  const reversed = method.band?.reversed ?? areaUnderCurve(cases) < 0.5;
  const staged = reversed ? cases.map((it) => ({ ...it, score: -it.score })) : cases;
  const plan = planCascade(staged);
  const chosen = { ...(method.band ? measureBand(staged, method.band) : plan.chosen), reversed };
  const trained = { ...method, band: { failBelow: chosen.failBelow, passAbove: chosen.passAbove, reversed } };
  const passes = countPasses(cases);
  const curve = plan.curve.map((it) => ({ ...it, reversed }));
  return {
    report: { kind: "cascade", passes, fails: cases.length - passes, leftOut, leftOutShare, chosen, curve },
    method: trained,
    configDigest: cascadeDigest(task, trained),
    sources: { caseIds: cases.map(({ id }) => id), stages: [method.first, method.then] },
  };
}
