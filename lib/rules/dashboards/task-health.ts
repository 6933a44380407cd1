import type { TaskHealth } from "@/lib/schemas/dashboard";

type JudgeHealth = TaskHealth["graders"][number];

const SEVERITY = { below: 4, stale: 3, uncalibrated: 2, inconclusive: 1, meets: 0 };

/** A judge in trouble matters more when it has drifted, and more again when it blocks. */
const severityOf = ({ status, alarmStands, authority, suspended }: JudgeHealth) =>
  SEVERITY[status] + Number(alarmStands) + (authority === "blocking" && (suspended || status !== "meets") ? 10 : 0);

export const worstJudgesFirst = (graders: JudgeHealth[]) => graders.toSorted((a, b) => severityOf(b) - severityOf(a));

const worstJudge = ({ graders }: TaskHealth) => Math.max(0, ...graders.map(severityOf));

/** True for a task that its owner should look at today. */
export const needsAttention = (task: TaskHealth) =>
  task.alerts.critical + task.alerts.warning > 0 || task.reviewOverdue || worstJudge(task) >= SEVERITY.stale;

export const worstTasksFirst = <Task extends TaskHealth>(tasks: Task[]) =>
  tasks.toSorted(
    (a, b) =>
      Number(needsAttention(b)) - Number(needsAttention(a)) ||
      Math.sign(b.alerts.critical) - Math.sign(a.alerts.critical) ||
      worstJudge(b) - worstJudge(a) ||
      b.alerts.critical + b.alerts.warning - (a.alerts.critical + a.alerts.warning),
  );
