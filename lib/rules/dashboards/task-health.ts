import type { TaskHealth } from "@/lib/schemas/dashboard";

type JudgeHealth = TaskHealth["graders"][number];

const SEVERITY = { below: 4, stale: 3, uncalibrated: 2, inconclusive: 1, meets: 0 };

/** A judge in trouble matters more when it has drifted, and more again when it blocks. */
export const severityOf = ({ status, alarmStands, authority, suspended }: JudgeHealth) =>
  SEVERITY[status] + Number(alarmStands) + (authority === "blocking" && (suspended || status !== "meets") ? 10 : 0);

export const worstJudgesFirst = (graders: JudgeHealth[]) => graders.toSorted((a, b) => severityOf(b) - severityOf(a));

const worstJudge = ({ graders }: TaskHealth) => Math.max(0, ...graders.map(severityOf));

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
export const needsAttention = ({ alerts, reviewOverdue, graders, checks }: TaskHealth) =>
  alerts.critical + alerts.warning > 0 ||
  reviewOverdue ||
  graders.some(troubleWith) ||
  checks.some(({ counts }) => counts.fail > 0);

export const worstTasksFirst = <Task extends TaskHealth>(tasks: Task[]) =>
  tasks.toSorted(
    (a, b) =>
      Number(needsAttention(b)) - Number(needsAttention(a)) ||
      Math.sign(b.alerts.critical) - Math.sign(a.alerts.critical) ||
      worstJudge(b) - worstJudge(a) ||
      b.alerts.critical + b.alerts.warning - (a.alerts.critical + a.alerts.warning),
  );
