import { isJudge } from "@/lib/rules/evaluators";
import type { Permission } from "@/lib/schemas/roles";
import type { TaskDetail } from "@/lib/schemas/task";

export const QUESTIONS = [
  "How good is the work?",
  "How good are the judges?",
  "What did people say?",
  "Who may decide?",
] as const;
const [WORK, JUDGES, PEOPLE, AUTHORITY] = QUESTIONS;

export interface TaskPage {
  /** It follows the task's own address. */
  path: string;
  label: string;
  question?: (typeof QUESTIONS)[number];
  permission: Permission;
  /** While the page has nothing to show: what would give it something. */
  needs?: string;
}

type Facts = Pick<
  TaskDetail,
  "caseCount" | "has" | "evaluators" | "status" | "governed" | "version" | "latestVersion" | "position"
>;

/** Every page of a task, in the order of its navigation. */
export function taskPages(task: Facts): TaskPage[] {
  const { caseCount, has, evaluators } = task;
  const unless = (holds: boolean, step: string) => (holds ? undefined : step);
  const cases = unless(caseCount > 0, "Send or import cases");
  const labels = cases ?? unless(has.labels, "Have people label some cases");
  const machine = unless(
    evaluators.some(({ technique }) => technique !== "human"),
    "Add a judge",
  );
  const isGoverned =
    task.governed ||
    has.motions ||
    task.status === "pending" ||
    task.latestVersion > task.version ||
    task.position !== "hitl";
  const page = (question: TaskPage["question"], label: string, path: string, needs?: string): TaskPage => ({
    question,
    label,
    path,
    needs,
    permission: "read",
  });
  // Until there is a judge to measure, the task's own address says how to start, or what the labels show.
  const measures = caseCount > 0 && evaluators.some(isJudge);

  return [
    ...(measures ? [] : [page(undefined, "Overview", "")]),
    page(WORK, "Workers", "/workers", labels),
    { ...page(WORK, "Cases", "/cases", cases), permission: "cases.read" },
    { ...page(WORK, "Failure modes", "/failure-modes", labels), permission: "gold.read" },
    page(WORK, "Releases", "/releases", unless(has.suites, "Write a suite that each release must pass")),
    ...(measures ? [page(JUDGES, "Calibration", "")] : []),
    page(JUDGES, "Compare", "/compare", machine ?? labels),
    page(JUDGES, "Drift", "/drift", machine ?? cases),
    page(JUDGES, "Evaluators", "/evaluators"),
    page(PEOPLE, "Samples", "/samples", unless(has.samples, cases ?? "Choose cases for people to label")),
    page(PEOPLE, "Agreement", "/agreement", labels),
    page(PEOPLE, "Disputes", "/agreement/disputes", unless(has.disputes, "None is open")),
    page(AUTHORITY, "Governance", "/governance", isGoverned ? undefined : labels),
    page(undefined, "Settings", "/settings"),
  ];
}
