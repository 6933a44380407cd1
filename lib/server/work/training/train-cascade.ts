import { chunks } from "@/lib/common/collections";
import { digestOf } from "@/lib/common/digest";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { plural } from "@/lib/common/format";
import { conflict } from "@/lib/common/problem";
import { areaUnderCurve, countPasses, measureBand, planCascade, type Scored, type Staged } from "@/lib/learn";
import { usableScore } from "@/lib/rules/runner/cascade";
import { isEnoughToTrain, labelsLacking } from "@/lib/rules/runner/training";
import type { CascadeMethod } from "@/lib/schemas/method";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { groupsBuiltFrom } from "@/lib/server/evidence/holdout/built-from";
import { findClassifier } from "./models";
import { findStage, openSecondStage, readStageVerdicts } from "./stage-verdicts";
import { readTrainingGold, weighLabels, type TrainingCase } from "./training-gold";
import type { TrainingContext, TrainingResult } from "./training-result";

const PAGE = 2_000;

/** Covers its thresholds, and whatever each stage was pinned to. */
const cascadeDigest = (task: Task, method: CascadeMethod) =>
  digestOf([method, ...[method.first, method.then].map((key) => findStage(task, key).configDigest)]);

/**
 * Reads the first judge's scores: null where it answered without a usable one. Our own classifier is too sure of the
 * groups that it was trained on, so there only its cross-validated scores stand for it.
 */
async function openFirstScores({ db, task }: TrainingContext, key: string) {
  const [stage, own] = [findStage(task, key), await findClassifier(db, task, key)];
  const trainedOn = await groupsBuiltFrom(db, own ? [own.id] : []);
  async function read(page: TrainingCase[]) {
    const unseen = page.filter(({ group }) => !trainedOn.has(group)).map(({ id }) => id);
    const scores = new Map<number, number | null>();
    for (const [id, judgement] of await readStageVerdicts(db, stage.id, unseen)) scores.set(id, usableScore(judgement));
    if (!own) return scores;
    const where = { runnableId: own.id, caseId: { in: page.map(({ id }) => id) } };
    for (const { caseId, score } of await db.orm.trainingScore.findMany({ where })) scores.set(caseId, score);
    return scores;
  }
  return { read, isOwn: !!own };
}

type StagedCase = Staged & TrainingCase;

/** The labelled cases that both judges have met, or why too few of them can choose thresholds. */
async function readStaged(method: CascadeMethod, context: TrainingContext, gold: TrainingCase[]) {
  const { db, task, onProgress } = context;
  const [first, second] = [await openFirstScores(context, method.first), await openSecondStage(db, task, method.then)];
  const cases: StagedCase[] = [];
  let [read, unscored, unanswered] = [0, 0, 0];
  for (const page of chunks(gold, PAGE)) {
    const ids = page.map(({ id }) => id);
    const [scores, seconds] = [await first.read(page), await second.read(db, ids)];
    for (const it of page) {
      const [score, verdict = "error"] = [scores.get(it.id), seconds.get(it.id)?.verdict];
      const secondIsRight = verdict === "pass" || verdict === "fail" ? (verdict === "pass") === it.pass : null;
      if (score == null) unscored++;
      if (secondIsRight === null) unanswered++;
      if (score !== undefined && verdict !== "error") cases.push({ ...it, score, secondIsRight });
    }
    await onProgress((read += page.length) / gold.length);
  }
  if (isEnoughToTrain(cases.filter(isAnswered))) return cases;
  const lacksScores = unscored >= unanswered;
  const [key, count, what] = lacksScores ? [method.first, unscored, "score"] : [method.then, unanswered, "verdict"];
  const advice =
    lacksScores && first.isOwn
      ? "They came after it was trained. Train a new classifier, and put that one first."
      : `Run it on the cases with gold, or send its ${what}s for them, and train again.`;
  const labelled = plural(gold.length, "labelled case");
  throw conflict(
    "too_few_verdicts",
    `${evaluatorName(key)} has no ${what} on ${count} of the ${labelled} that choose the thresholds. ${advice}`,
  );
}

const isAnswered = (it: StagedCase): it is StagedCase & Scored => it.score !== null && it.secondIsRight !== null;

/** Chooses a cascade's thresholds on the working labels, or measures those that it was given. */
export async function trainCascade(method: CascadeMethod, context: TrainingContext): Promise<TrainingResult> {
  const { db, task, property } = context;
  const { cases: gold, leftOut, leftOutShare, sealed } = await readTrainingGold(db, task, property);
  const lacking = labelsLacking(property, gold, { leftOut, sealed });
  if (lacking) return { problem: lacking };
  const all = await readStaged(method, context, gold);
  const { weighed } = await weighLabels(db, task, property, all);
  const sampled = weighed.filter(({ weight }) => weight);
  const handpicked = !isEnoughToTrain(sampled.filter(isAnswered)) || undefined;
  const cases = handpicked ? all : sampled;

  // Some judges score how likely a failure is.
  const risesWithFailure = areaUnderCurve(cases.filter(isAnswered)) < 0.5;
  if (risesWithFailure && method.band && method.band.reversed === undefined) {
    const rule = "Send the band with reversed: true, where it applies to the negated scores, or send no band.";
    return { problem: `${evaluatorName(method.first)} scores failures higher than passes. ${rule}` };
  }
  const reversed = method.band?.reversed ?? risesWithFailure;
  const staged = reversed ? cases.map((it) => ({ ...it, score: it.score && -it.score })) : cases;
  const plan = planCascade(staged);
  const chosen = { ...(method.band ? measureBand(staged, method.band) : plan.chosen), reversed };
  const trained = { ...method, band: { failBelow: chosen.failBelow, passAbove: chosen.passAbove, reversed } };
  const passes = countPasses(cases);
  const labels = { passes, fails: cases.length - passes, leftOut, leftOutShare, handpicked };
  return {
    report: { kind: "cascade", ...labels, chosen, curve: plan.curve.map((it) => ({ ...it, reversed })) },
    method: trained,
    configDigest: cascadeDigest(task, trained),
    sources: { caseIds: cases.map(({ id }) => id), stages: [method.first, method.then] },
  };
}
