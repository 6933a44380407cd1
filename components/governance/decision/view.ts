import { pairsFigure, type PairsFilter } from "@/lib/queries/case-links";
import type { Confusion } from "@/lib/schemas/calibration";
import type { Motion } from "@/lib/schemas/motion";
import type { JudgeFacts } from "@/lib/schemas/motion-evidence";

export type Decision = { motion: Motion };

/** The cases behind a frozen number, as they stand today. */
export const casesHref = (
  { task }: Motion,
  { key, property }: JudgeFacts,
  counts: Confusion,
  filter: PairsFilter = {},
) => pairsFigure(task, counts, { evaluator: key, property, ...filter }).href;
