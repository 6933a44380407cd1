import type { TaskDetail } from "@/lib/schemas/task";

export const FILTER_NAMES = [
  "q",
  "class",
  "unclassed",
  "scope",
  "worker",
  "evaluator",
  "verdict",
  "differsFrom",
  "alsoJudgedBy",
  "alsoVerdict",
  "property",
  "gold",
  "criterion",
  "tag",
  "note",
  "untagged",
  "counted",
  "allGold",
  "overall",
  "handPicked",
  "pairedWith",
  "pairedResult",
  "latest",
  "scoreFrom",
  "scoreBelow",
  "from",
  "to",
] as const;

export type Filters = Record<(typeof FILTER_NAMES)[number], string | undefined>;
export type SetFilters = (changes: Partial<Filters>) => void;

export const NO_FILTERS = Object.fromEntries(FILTER_NAMES.map((name) => [name, undefined])) as Filters;

export const machineEvaluators = (task: Pick<TaskDetail, "evaluators">) =>
  task.evaluators.filter((it) => it.technique !== "human");

/** The properties that people can label. */
export const labelledProperties = (task: TaskDetail) => [
  ...new Set(task.evaluators.filter((it) => it.technique === "human").map((it) => it.property)),
];
