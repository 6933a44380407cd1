import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatCount } from "@/lib/common/format";
import { MAX_LOSS } from "@/lib/learn/cascade";
import type { Status } from "@/lib/schemas/calibration";
import type { Evaluator } from "@/lib/schemas/declaration";
import { keyOf } from "@/lib/schemas/evaluator-key";
import type { Method } from "@/lib/schemas/method";
import type { TrainingOffer, TrainingReport, TrainingState } from "@/lib/schemas/training";
import { propertyName } from "../plain-names";
import { RATES } from "../calibration/hits";

/** Training can work with fewer, but is not worth suggesting before this. */
const WORTH_TRAINING = { labels: 200, each: 30 };
/** Retraining is offered once the labels have grown by this factor, or by the smaller one if the classifier is below. */
const GROWTH = { usual: 1.5, below: 1.05 };

type Labels = { property: string; passes: number; fails: number };

/** A classifier or a cascade. `status` is null unless it is declared. */
type Trained = {
  key: string;
  method: Method;
  state: TrainingState;
  report: TrainingReport | null;
  status: Status | null;
};

type Judge = Evaluator & { key: string; status: Status; tpr: number | null; tnr: number | null };

/** Whether a cascade would have nothing to pass on, since the first judge alone loses next to nothing. */
const isAsGood = (first: Judge, second: Judge) =>
  RATES.every((rate) => first[rate] !== null && first[rate] >= (second[rate] ?? 0) - MAX_LOSS);

/** The next step along the maturity curve for one property. `trained` is in the order of writing, and `judges` best first. */
export function offerTraining(
  { property, passes, fails }: Labels,
  trained: Trained[],
  judges: Judge[],
  takenKeys: Set<string>,
): TrainingOffer | null {
  if (trained.some(({ state }) => state.status === "running")) return null;
  const labels = passes + fails;
  const llmJudges = judges.filter(({ technique }) => technique === "llm_judge");
  const dear = llmJudges.find(({ authority }) => authority === "blocking") ?? llmJudges[0];
  const last = trained.findLast(({ method, report, status }) => method.kind === "classifier" && (report || status));
  const offer = (step: TrainingOffer["step"], message: string) => {
    const nameOf = (count: number) => `${step === "cascade" ? "cascade" : "words"}-${count}`;
    let count = 1;
    while (takenKeys.has(keyOf({ property, technique: "classifier", version: nameOf(count) }))) count++;
    const offered = {
      step,
      property,
      message,
      version: nameOf(count),
      first: last?.key ?? null,
      second: dear?.key ?? null,
    };
    const embeddings = step === "retrain" && last?.method.kind === "classifier" && last.method.embeddings;
    if (!embeddings) return offered;
    return {
      ...offered,
      embeddings,
      message: `${message} Retraining pays ${embeddings.endpoint} for embeddings again.`,
    };
  };

  if (last?.report?.kind !== "classifier") {
    if (labels < WORTH_TRAINING.labels || Math.min(passes, fails) < WORTH_TRAINING.each) return null;
    const enough = `${formatCount(labels)} labels of ${propertyName(property)} are enough to train a classifier`;
    return offer("train", `${enough}, which judges a case at once and at no cost.`);
  }
  const { report } = last;
  const then = report.passes + report.fails + report.leftOut + report.erased + (report.embeddings?.unread ?? 0);
  const more = `${formatCount(labels - then)} labels have come since it was trained on ${formatCount(then)}.`;
  const isBelow = last.status === "below";
  if (labels >= then * (isBelow ? GROWTH.below : GROWTH.usual))
    return offer(
      "retrain",
      `${evaluatorName(last.key)} ${isBelow ? "is below the bar, and" : "may do better now:"} ${more}`,
    );
  const hasCascade = trained.some(({ method }) => method.kind === "cascade" && method.first === last.key);
  const cheap = judges.find(({ key }) => key === last.key);
  // A cascade keeps to its second judge's rates, so it would be below the bar with it.
  if (cheap && dear && dear.status !== "below" && !hasCascade && !isAsGood(cheap, dear))
    return offer(
      "cascade",
      `${evaluatorName(last.key)} could decide the easy cases, and leave only the rest to ${evaluatorName(dear.key)}.`,
    );
  return isBelow
    ? offer("retrain", `${evaluatorName(last.key)} is below the bar. Label the cases that it is least sure of first.`)
    : null;
}
