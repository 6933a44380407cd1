import type { TaskTriage } from "@/lib/schemas/dashboard";

type JudgeHealth = TaskTriage["graders"][number];

const SEVERITY = { below: 4, stale: 3, uncalibrated: 2, inconclusive: 1, meets: 0 };

/** A judge in trouble matters more when it has drifted, and more again when it blocks. */
export const severityOf = ({ status, alarmStands, authority, suspended }: JudgeHealth) =>
  SEVERITY[status] + Number(alarmStands) + (authority === "blocking" && (suspended || status !== "meets") ? 10 : 0);

export const worstJudgesFirst = <Judge extends JudgeHealth>(graders: Judge[]) =>
  graders.toSorted((a, b) => severityOf(b) - severityOf(a));

const worstJudge = ({ graders }: TaskTriage) => Math.max(0, ...graders.map(severityOf));

export type Trouble = "drifted" | "below" | "stale" | "suspended" | "class";

/** Why someone should look at a judge today, the cause before its effect. No one is called to a muted one. */
export function troubleWith({ status, alarmStands, suspended, classesBelow, muted }: JudgeHealth): Trouble | null {
  if (muted) return null;
  if (alarmStands) return "drifted";
  if (status === "below" || status === "stale") return status;
  if (suspended) return "suspended";
  return classesBelow.length ? "class" : null;
}

/** True for a task that its owner should look at today. */
export const needsAttention = ({ alerts, reviewOverdue, graders, checks }: TaskTriage) =>
  alerts.critical + alerts.warning > 0 ||
  reviewOverdue ||
  graders.some(troubleWith) ||
  checks.some(({ counts }) => counts.fail > 0);

export const worstTasksFirst = <Task extends TaskTriage>(tasks: Task[]) =>
  tasks
    .map((task) => ({ task, ...task.alerts, isNeedy: needsAttention(task), worst: worstJudge(task) }))
    .sort(
      (a, b) =>
        Number(b.isNeedy) - Number(a.isNeedy) ||
        Math.sign(b.critical) - Math.sign(a.critical) ||
        b.worst - a.worst ||
        b.critical + b.warning - (a.critical + a.warning),
    )
    .map(({ task }) => task);
