import type { Query } from "@/lib/common/paths";
import { casesLink } from "@/lib/queries/case-links";
import type { FailureModes } from "@/lib/schemas/failure-modes";
import type { TaskDetail } from "@/lib/schemas/task";

export type View = { task: TaskDetail; modes: FailureModes };

export const casesHref = ({ task, modes }: View, query: Query, count?: number) =>
  casesLink(task.task, { property: modes.property, ...query }, count);

/** The cases behind a pass rate. */
export const labelledHref = (view: View, count: number, slice: Query = {}) =>
  casesHref(view, { ...slice, gold: "settled", counted: true }, count);

/** The failures behind a share. */
export const failuresHref = (view: View, count: number, slice: Query = {}) =>
  casesHref(view, { ...slice, gold: "fail", counted: true }, count);

/** A tag as the id of a criterion or the name of a property. */
export const asName = (tag: string) => tag.replace(/[^\p{L}\p{N}\p{M}]+/gu, "_").replace(/^_|_$/g, "") || "criterion";

export const criterionText = (tag: string) => `The output is free of this fault: ${tag}.`;

export type TagDialogProps = { view: View; tag: string; onClose: () => void };
