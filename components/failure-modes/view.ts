import { taskPath, withQuery, type Query } from "@/lib/common/paths";
import type { FailureModes } from "@/lib/schemas/failure-modes";
import type { TaskDetail } from "@/lib/schemas/task";

export type View = { task: TaskDetail; modes: FailureModes };

export const casesHref = ({ task, modes }: View, query: Query) =>
  withQuery(taskPath(task.task, "cases"), { property: modes.property, ...query });

/** The cases behind a pass rate. */
export const labelledHref = (view: View, slice: Query = {}) =>
  casesHref(view, { ...slice, gold: "settled", counted: true });

/** The failures behind a share. */
export const failuresHref = (view: View, slice: Query = {}) =>
  casesHref(view, { ...slice, gold: "fail", counted: true });

/** A tag as the id of a criterion or the name of a property. */
export const asName = (tag: string) => tag.replace(/[^\p{L}\p{N}\p{M}]+/gu, "_").replace(/^_|_$/g, "") || "criterion";

export const criterionText = (tag: string) => `The output is free of this fault: ${tag}.`;

export type TagDialogProps = { view: View; tag: string; onClose: () => void };
