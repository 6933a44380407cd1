import { formatBar } from "@/lib/common/format";
import type { Evaluator } from "@/lib/schemas/declaration";
import type { RunnableView } from "@/lib/schemas/runnable";
import type { Trial } from "@/lib/schemas/workbench";

export const TECHNIQUES: Record<Evaluator["technique"], string> = {
  deterministic: "Exact check",
  classifier: "Classifier",
  llm_judge: "LLM judge",
  human: "People",
};

export const mistakesIn = ({ missed, falseAlarms, undecided }: Trial) => missed + falseAlarms + undecided;

/** What an evaluator's fail does to a case. */
export function authorityWords({ authority, suspended }: Pick<Evaluator, "authority"> & { suspended?: boolean }) {
  if (suspended) return "People decide its cases for now";
  return authority === "blocking" ? "A fail stops the case" : "A fail is recorded, and stops nothing";
}

const WHEN = { blocking: "as they arrive", async: "within a minute", offline: "once a day" };

/** When a registered evaluator judges new cases. */
export function scheduleWords({ paused, placement, gates, share }: RunnableView) {
  if (paused || !placement) return "Paused";
  if (!gates && share === 0) return "Only sampled cases";
  return `${gates || share === 1 ? "All" : `${formatBar(share)} of`} new cases, ${WHEN[placement]}`;
}

/** Said of a classifier's or a cascade's own figures. */
export const HANDPICKED =
  "Too few of its labels were drawn at random, so these figures may not hold for your traffic. Draw a sample to measure it.";
