import { formatCount, formatPercent, plural } from "@/lib/common/format";
import { FOLDS } from "@/lib/learn/train";
import { replyOf, textOf } from "@/lib/learn/words";
import type { Embeddings } from "@/lib/schemas/method";
import type { ClassifierReport } from "@/lib/schemas/training";
import type { Subject } from "./judgement";

/** Of passes and of fails. With fewer, cross-validation says too little to choose a threshold by. */
export const MIN_EACH = 10;

type Label = { group: string; pass: boolean };
type Unused = { leftOut: number; sealed: number; erased?: number };

const countGroups = (labels: Label[]) => new Set(labels.map((it) => it.group)).size;
const byClass = (labels: Label[]) => [labels.filter((it) => it.pass), labels.filter((it) => !it.pass)] as const;

export const isEnoughToTrain = (labels: Label[]) =>
  byClass(labels).every((own) => own.length >= MIN_EACH && countGroups(own) >= FOLDS);

const WHAT_A_GROUP_IS =
  "Cases with the same group, or else the same scenario or input, are one group, and cannot test each other. Label " +
  "cases of other groups. If cases with the same input are independent here, set the policy's groupBy to case.";

/** What these labels lack for training, in words, or null if they are enough. */
export function labelsLacking(property: string, labels: Label[], { leftOut, sealed, erased }: Unused): string | null {
  if (isEnoughToTrain(labels)) return null;
  const [passes, fails] = byClass(labels);
  // A fair share of many groups could not have left nothing.
  const isAllLeftOut = !labels.length && !erased && leftOut >= 2 * MIN_EACH;
  const lacksGroups = isAllLeftOut || Math.min(passes.length, fails.length) >= MIN_EACH;
  const has = (own: Label[], ...words: [string, string?]) =>
    plural(own.length, ...words) + (lacksGroups && own.length ? ` in ${plural(countGroups(own), "group")}` : "");
  const needed = `${MIN_EACH} passes and ${MIN_EACH} fails of ${property}${lacksGroups ? `, each in ${FOLDS} groups` : ""}`;
  const missing = labels.length && (!passes.length || !fails.length) ? (fails.length ? "pass" : "fail") : null;
  const advice = missing
    ? `Label cases that ${missing}: it cannot learn from one kind alone.`
    : "Label more cases, and train again.";
  return [
    `Training needs at least ${needed}, and has ${has(passes, "pass", "passes")} and ${has(fails, "fail")}.`,
    leftOut && `That is after leaving out ${plural(leftOut, "label")} to measure it by.`,
    sealed && `It may not read the ${plural(sealed, "labelled case")} in the test set.`,
    erased && `The text of ${plural(erased, "labelled case")} was erased, and cannot be learned from.`,
    lacksGroups ? WHAT_A_GROUP_IS : advice,
  ]
    .filter(Boolean)
    .join(" ");
}

export const wordsCannotTell = (auc: number, labels: number, withEmbeddings: boolean) =>
  `Words${withEmbeddings ? " and embeddings" : ""} cannot tell the answer here. In cross-validation on ${formatCount(labels)} labels it scored a pass above a fail ` +
  `${formatPercent(auc)} of the time, where a guess does 50%. Send a reference or evidence with each case, label more ` +
  `cases, or keep an LLM judge.`;

/** What a classifier reads of a case. */
export const textToRead = ({ input, output, reference, evidence }: Subject) => ({
  input,
  output,
  reference,
  evidence: evidence?.items.map(({ content }) => content),
});

/** What is sent to be embedded: the beginning of the reply. Endpoints refuse an empty text. */
export function textToEmbed({ output }: Subject, { maxBytes }: Embeddings) {
  const text = textOf(replyOf(output)).trim();
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(maxBytes));
  return text.slice(0, read).toWellFormed() || "(empty)";
}

/** Whether the last doubling of the labels still cut the wrongly ordered pairs by a tenth. Null with no curve. */
export function moreLabelsHelp(curve: ClassifierReport["curve"]): boolean | null {
  const [half, all] = curve.slice(-2);
  return half && all ? all.auc - half.auc > Math.max(0.002, (1 - half.auc) / 10) : null;
}
