import type { TaskHealth } from "@/lib/schemas/dashboard";

type Grader = TaskHealth["graders"][number];

const TROUBLE = { below: 4, stale: 3, uncalibrated: 2, inconclusive: 1, meets: 0 };

/** A grader in trouble matters more when it has drifted, and more again when it blocks. */
const troubleOf = ({ status, alarmStands, authority, suspended }: Grader) =>
  TROUBLE[status] + Number(alarmStands) + (authority === "blocking" && (suspended || status !== "meets") ? 10 : 0);

export const worstJudgesFirst = (graders: Grader[]) => graders.toSorted((a, b) => troubleOf(b) - troubleOf(a));

const worstJudge = ({ graders }: TaskHealth) => Math.max(0, ...graders.map(troubleOf));

/** True for a task that its owner should look at today. */
export const needsAttention = (task: TaskHealth) =>
  task.alerts.critical + task.alerts.warning > 0 || task.reviewOverdue || worstJudge(task) >= TROUBLE.stale;

export const worstTasksFirst = (tasks: TaskHealth[]) =>
  tasks.toSorted(
    (a, b) =>
      Number(needsAttention(b)) - Number(needsAttention(a)) ||
      Math.sign(b.alerts.critical) - Math.sign(a.alerts.critical) ||
      worstJudge(b) - worstJudge(a) ||
      b.alerts.critical + b.alerts.warning - (a.alerts.critical + a.alerts.warning),
  );
