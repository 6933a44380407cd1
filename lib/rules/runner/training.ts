import { formatCount, formatPercent, plural } from "@/lib/common/format";
import { FOLDS } from "@/lib/learn/train";
import { replyOf, textOf } from "@/lib/learn/words";
import type { Embeddings } from "@/lib/schemas/method";
import type { ClassifierReport } from "@/lib/schemas/training";
import type { Subject } from "./judgement";

/** Of passes and of fails. With fewer, cross-validation says too little to choose a threshold by. */
export const MIN_EACH = 10;

type Label = { group: string; pass: boolean };
type Unused = { leftOut: number; erased?: number };

/** What these labels lack for training, in words, or null if they are enough. */
export function labelsLacking(property: string, labels: Label[], { leftOut, erased }: Unused): string | null {
  const [passes, fails] = [labels.filter((it) => it.pass), labels.filter((it) => !it.pass)];
  const groups = Math.min(...[passes, fails].map((some) => new Set(some.map((it) => it.group)).size));
  const isShort = Math.min(passes.length, fails.length) < MIN_EACH;
  if (!isShort && groups >= FOLDS) return null;
  const has = `${plural(passes.length, "pass", "passes")} and ${plural(fails.length, "fail")}`;
  const missing = labels.length && (!passes.length || !fails.length) ? (fails.length ? "pass" : "fail") : null;
  return [
    isShort
      ? `Training needs at least ${MIN_EACH} passes and ${MIN_EACH} fails of ${property}, and has ${has}.`
      : `Training needs passes and fails of ${property} in at least ${FOLDS} groups each, and has ${has} in too few.`,
    leftOut && `That is after leaving out ${plural(leftOut, "label")} to measure it by.`,
    erased && `The text of ${plural(erased, "labelled case")} was erased, and cannot be learned from.`,
    missing
      ? `Label cases that ${missing}: it cannot learn from one kind alone.`
      : "Label more cases, and train again.",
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
