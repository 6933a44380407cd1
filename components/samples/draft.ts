import { labelledProperties } from "@/lib/queries/case-filters";
import { isBlockingJudge } from "@/lib/rules/evaluators";
import type { TaskDetail } from "@/lib/schemas/task";

/** The draw form's fields, which the page's address can fill in. */
export const DRAFT_PARAMS = ["draw", "property", "size", "by", "class", "from", "to", "extend"] as const;
export type DraftParams = Record<(typeof DRAFT_PARAMS)[number], string | undefined>;

export type Draft = {
  properties: string[];
  size: string;
  by: string[];
  failPercent: string;
  overlap: string;
  overlapPercent: string;
  confirmFails: boolean;
  class: string;
  from: string;
  to: string;
  extend: string;
  weekly: boolean;
  skipUnjudged: boolean;
};

export function draftOf(task: TaskDetail, params: DraftParams): Draft {
  // A key may itself hold a comma, so the declared keys are looked for in the list.
  const by = task.evaluators.map(({ key }) => key).filter((key) => `,${params.by},`.includes(`,${key},`));
  return {
    properties: params.property ? [params.property] : labelledProperties(task).slice(0, 1),
    size: params.size ?? "100",
    by: by.slice(0, 2),
    failPercent: "25",
    overlap: "1",
    overlapPercent: "100",
    confirmFails: true,
    class: params.class ?? "",
    from: params.from?.slice(0, 10) ?? "",
    to: params.to?.slice(0, 10) ?? "",
    extend: params.extend ?? "",
    weekly: false,
    skipUnjudged: false,
  };
}

/** The judge that a weekly sample is stratified on unless told otherwise. */
export const blockingJudgeFor = ({ evaluators }: TaskDetail, { properties }: Draft) =>
  evaluators.find((it) => isBlockingJudge(it) && properties.includes(it.property))?.key;

/** A weekly sample on the blocking judge names none, so that it follows a handoff. */
export function budgetOf(task: TaskDetail, draft: Draft) {
  const follows = draft.by.length < 2 && draft.by[0] === blockingJudgeFor(task, draft);
  return { ...designOf(draft), by: follows ? undefined : draft.by };
}

/** What a weekly draw and a single one have in common. */
export function designOf(draft: Draft) {
  return {
    properties: draft.properties,
    size: Number(draft.size),
    by: draft.by,
    failShare: draft.by.length === 1 ? Number(draft.failPercent) / 100 : undefined,
    overlap: Number(draft.overlap),
    overlapShare: Number(draft.overlapPercent) / 100,
    confirmFails: draft.confirmFails,
    class: draft.class || undefined,
  };
}

/** A draw made once, which may also be held to some days or extend a sample. */
export function requestOf(draft: Draft) {
  const { from, to, extend, skipUnjudged } = draft;
  return {
    ...designOf(draft),
    from: from || undefined,
    to: to || undefined,
    extend: extend || undefined,
    skipUnjudged,
  };
}
