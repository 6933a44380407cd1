import { taskPath, withQuery, type Query } from "@/lib/common/paths";
import type { SliceFilters } from "@/lib/queries/monitoring";
import type { Comparison } from "@/lib/schemas/comparison";
import type { TaskDetail } from "@/lib/schemas/task";

/** A comparison as its page shows it. */
export type CompareView = { task: TaskDetail; filters: SliceFilters; comparison: Comparison };

export const casesHref = ({ task, filters }: CompareView, query: Query) =>
  withQuery(taskPath(task.task, "cases"), { ...filters, ...query });

/** The counted cases behind a figure. Without a date the list would keep to the evaluator's calibration period. */
export const goldHref = (view: CompareView, query: Query) =>
  casesHref(view, { counted: true, from: view.filters.from ?? view.comparison.firstDay, ...query });
