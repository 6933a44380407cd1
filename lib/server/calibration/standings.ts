import type { Tx } from "@/lib/db";
import { dayOf } from "@/lib/rules/calibration/evidence";
import { SYSTEM } from "@/lib/rules/permissions";
import type { Status } from "@/lib/schemas/calibration";
import { record } from "../ledger/record";
import type { OpenContext } from "../operation";
import type { Task } from "../tasks/find-task";
import { calibrateGraders, type CalibratedGrader } from "./calibrate-graders";

type TaskAt = OpenContext & { task: Task };

/** What stored standings depend on, beside the revision of the gold. */
const basisOf = ({ state }: Task) => `${state.declaration.version} ${state.policyVersion}`;

/** Calibrates a task's graders, records any drift alarm that this finds, and stores the statuses for the gate. */
export async function refreshStandings({ db, task, now }: TaskAt): Promise<CalibratedGrader[]> {
  const { gold, standings } = await db.taskRevision.findUniqueOrThrow({ where: { taskId: task.id } });
  const graders = await calibrateGraders(db, task, now);
  const stamp = `${gold} ${basisOf(task)}`;
  if (standings === stamp) return graders;
  await db.$transaction(async (tx) => {
    // Whoever moves the stamp writes the standings. If another process just did, the next reader checks them again.
    const { count } = await tx.taskRevision.updateMany({
      where: { taskId: task.id, standings },
      data: { standings: stamp },
    });
    if (!count) return;
    for (const calibrated of graders) await recordAlarms(tx, task, calibrated, now);
    await tx.standing.deleteMany({ where: { evaluator: { taskId: task.id } } });
    await tx.standing.createMany({ data: graders.flatMap(standingRows) });
  });
  return graders;
}

const standingRows = ({ grader, standing, classStandings }: CalibratedGrader) =>
  [["", standing] as const, ...classStandings].map(([name, { status, expiresAt }]) => ({
    evaluatorId: grader.id,
    class: name,
    status,
    expiresAt: expiresAt === null ? null : new Date(expiresAt),
  }));

async function recordAlarms(tx: Tx, task: Task, { grader, calibration }: CalibratedGrader, now: Date) {
  for (const { order, rate } of calibration.drift.newAlarms) {
    const data = { evaluatorId: grader.id, order, rate, raisedAt: now };
    if (!(await tx.driftAlarm.createMany({ data, skipDuplicates: true })).count) continue;
    const event = { type: "drift.alarmed", evaluator: grader.key, rate, day: dayOf(order) } as const;
    await record(tx, { actor: SYSTEM, now }, task.name, event);
  }
}

export type StoredStanding = { evaluatorId: number; class: string | null; status: Status };

/**
 * The graders' statuses now, overall (`class` is null) and for one class, with expiry applied. It is one query, and
 * computes statistics only if evidence has changed since they were stored.
 */
export async function readStandings(context: TaskAt, name: string | null = null): Promise<StoredStanding[]> {
  const { db, task, now } = context;
  const [stored] = await db.$queryRaw<[{ current: boolean; rows: StoredStanding[] | null }]>`
    SELECT r.standings = r.gold || ' ' || ${basisOf(task)} AS current,
      (SELECT json_agg(json_build_object('evaluatorId', s.evaluator_id, 'class', nullif(s.class, ''),
          'status', CASE WHEN s.expires_at < ${now} THEN 'stale' ELSE s.status END))
        FROM standings s JOIN evaluators e ON e.id = s.evaluator_id
        WHERE e.task_id = r.task_id AND s.class IN ('', ${name ?? ""})) AS rows
    FROM task_revisions r WHERE r.task_id = ${task.id}`;
  if (stored.current) return stored.rows ?? [];
  return (await refreshStandings(context))
    .flatMap(standingRows)
    .filter((row) => row.class === "" || row.class === name)
    .map(({ evaluatorId, class: own, status }) => ({ evaluatorId, class: own || null, status }));
}
