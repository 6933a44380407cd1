import { groupBy } from "@/lib/common/collections";
import { sha256 } from "@/lib/common/digest";
import { plural } from "@/lib/common/format";
import { countPasses } from "@/lib/learn";
import { isEnoughToTrain, labelsLacking, wordsCannotTell } from "@/lib/rules/runner/training";
import type { ClassifierMethod } from "@/lib/schemas/method";
import type { ClassifierReport } from "@/lib/schemas/training";
import { openExampleEmbedder } from "./embed-examples";
import { readExamples } from "./read-examples";
import { findStage } from "./stage-verdicts";
import { trainOffThread } from "./train-off-thread";
import { notLeftOut, readTrainingGold, weighLabels, type TrainingCase } from "./training-gold";
import type { TrainingContext, TrainingResult } from "./training-result";

/** A teacher's verdicts are looked for on this many of the newest cases. */
const TEACHER_CASES = 30_000;
/** With embeddings it learns from this many cases at most. They take 160 MB at the largest size. */
const MOST_EMBEDDED = 10_000;
const CLASSES_LISTED = 5;

/** The teacher's passes and fails on cases that no one has labelled. */
async function readTaught({ db, task, property }: TrainingContext, teacher: string, leftOutShare: number) {
  const rows = await db.query<{ id: number; pass: boolean }[]>`
    SELECT c.id, v.verdict = 'pass' AS pass
    FROM (SELECT id FROM cases WHERE task_id = ${task.id} ORDER BY id DESC LIMIT ${TEACHER_CASES}) c
    JOIN verdicts v ON v.case_id = c.id AND v.evaluator_id = ${findStage(task, teacher).id} AND v.counted
    WHERE v.verdict IN ('pass', 'fail') AND EXISTS (SELECT FROM case_texts WHERE case_id = c.id)
      AND NOT EXISTS (SELECT FROM gold WHERE case_id = c.id AND property = ${property})
    ORDER BY c.id`;
  return (await notLeftOut(db, task, rows, leftOutShare)).map((it) => ({ ...it, taught: true }));
}

function weakestClasses(cases: { class: string | null; pass: boolean; score: number }[]): ClassifierReport["classes"] {
  const tallies = [...groupBy(cases, (it) => it.class)].flatMap(([name, own]) => {
    const [passes, wrong] = [countPasses(own), own.filter(({ score, pass }) => score >= 0.5 !== pass)];
    if (name === null || own.length < 10 || !wrong.length) return [];
    const wronged = countPasses(wrong);
    return { class: name, passes, fails: own.length - passes, missed: wrong.length - wronged, wronged };
  });
  const share = (it: (typeof tallies)[number]) => (it.missed + it.wronged) / (it.passes + it.fails);
  return tallies.sort((a, b) => share(b) - share(a)).slice(0, CLASSES_LISTED);
}

export async function trainClassifier(method: ClassifierMethod, context: TrainingContext): Promise<TrainingResult> {
  const { db, task, property, signal, onProgress } = context;
  const { cases, leftOut, leftOutShare, sealed } = await readTrainingGold(db, task, property);
  const readable = cases.filter(({ hasText }) => hasText);
  const erased = cases.length - readable.length;
  const most = method.embeddings ? MOST_EMBEDDED : Infinity;
  const problem = labelsLacking(property, readable.slice(-most), { leftOut, sealed, erased });
  if (problem) return { problem };
  const { weighed: newest, handpicked } = await weighLabels(db, task, property, readable.slice(-most));

  const verdicts = method.teacher ? await readTaught(context, method.teacher, leftOutShare) : [];
  const wanted = [...newest, ...verdicts.slice(Math.max(0, newest.length + verdicts.length - most))];
  const embedder = method.embeddings && (await openExampleEmbedder(method.embeddings, context));
  const refused = new Set<number>();
  const isRead = ({ id }: TrainingCase) => !refused.has(id);
  async function* pages() {
    yield* readExamples(db, wanted, embedder, refused);
    if (embedder && !isEnoughToTrain(newest.filter(isRead)))
      throw await embedder.explain(`${plural(refused.size, "case")} got none, which leaves too few to learn from.`);
  }
  const { minTpr, minTnr } = task.state.policy;
  const source = embedder && { ...method.embeddings!, probe: [...embedder.probe] };
  const work = { pages: pages(), total: wanted.length, bars: { minTpr, minTnr }, source, onProgress, signal };
  const { file, scores, informative, teacher, withoutEmbeddings, ...figures } = await trainOffThread(work);

  const [gold, all] = [newest.filter(isRead), wanted.filter(isRead)];
  const scored = gold.map((it, at) => ({ ...it, score: scores[at]! }));
  const passes = countPasses(gold);
  const report: ClassifierReport = {
    kind: "classifier",
    passes,
    fails: gold.length - passes,
    leftOut,
    leftOutShare,
    handpicked,
    erased,
    ...figures,
    classes: weakestClasses(scored),
    teacher: teacher && { ...teacher, verdicts: all.length - gold.length },
    embeddings: embedder && {
      cases: wanted.length,
      costUsd: embedder.tally.costUsd,
      refused: refused.size,
      unread: readable.length - gold.length,
      without: withoutEmbeddings!,
    },
  };
  if (!informative) return { report, problem: wordsCannotTell(figures.crossValidated.auc, gold.length, !!embedder) };
  const sources = { caseIds: (teacher?.used ? all : gold).map(({ id }) => id), stages: [] };
  return { report, method, configDigest: sha256(file), sources, model: { file, scores: scored } };
}
