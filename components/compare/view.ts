import type { SliceFilters } from "@/lib/queries/monitoring";
import type { Comparison } from "@/lib/schemas/comparison";
import type { TaskDetail } from "@/lib/schemas/task";

/** A comparison as its page shows it. */
export type CompareView = { task: TaskDetail; filters: SliceFilters; comparison: Comparison };

/** What a comparison reads: all the counted gold that every side judged, here with `key` as the list's evaluator. */
export const goldOf = ({ filters, comparison }: CompareView, key: string) => ({
  ...filters,
  evaluator: key,
  alsoJudgedBy: comparison.sides.find((side) => side.key !== key)?.key,
  counted: true,
  allGold: true,
});
