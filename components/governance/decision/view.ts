import { pairsFigure, type PairsFilter } from "@/lib/queries/case-links";
import type { Confusion } from "@/lib/schemas/calibration";
import type { Motion } from "@/lib/schemas/motion";
import type { JudgeFacts } from "@/lib/schemas/motion-evidence";

/** A motion as its page shows it. `short` shortens the evaluators' keys in a text. */
export type Decision = { motion: Motion; short: (text: string) => string };

/** The cases behind a frozen number, as they stand today. */
export const casesHref = (
  { task }: Motion,
  { key, property }: JudgeFacts,
  counts: Confusion,
  filter: PairsFilter = {},
) => pairsFigure(task, counts, { evaluator: key, property, ...filter }).href;
