import { dayOf } from "@/lib/rules/calibration/calibration-data";
import { isBlockingJudge } from "@/lib/rules/evaluators";
import { SYSTEM } from "@/lib/rules/permissions";
import type { StoredStanding } from "@/lib/schemas/standing";
import type { OpenContext } from "@/lib/server/core/access/operation";
import { emit } from "@/lib/server/core/events/events";
import { record } from "@/lib/server/core/ledger/record";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { PREPARED, Prisma, type Tx } from "@/lib/server/platform/db";
import { tryLockStandings } from "@/lib/server/platform/db/locks";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { sum } from "@/lib/stats";
import { calibrateJudges, type CalibratedJudge } from "./calibrate-judges";

type TaskAt = OpenContext & { task: Task };

/**
 * Computing statuses takes longer the more drawn cases there are. Past `afterCases` it is throttled: the gate keeps the
 * stored ones for a time that grows with the cases, so that busy reviewers cannot keep the server calibrating.
 */
const THROTTLE = { afterCases: 2_000, msPerCase: 0.1, msPerNewCase: 0.5 };

const blockingIds = ({ evaluators }: Task) => evaluators.filter(isBlockingJudge).map(({ id }) => id);

/** The cache key of a stored status: everything that it depends on, except the time. */
const stampOf = ({ id, state }: Task) =>
  Prisma.sql`(SELECT drawn || ' ' || ${String(state.policyVersion)} FROM task_revisions WHERE task_id = ${id})`;

/**
 * An expression for the blocking judges' stored statuses, overall and in one class, with expiry applied. Those that
 * the evidence has overtaken are left out, unless the throttle still keeps them.
 */
export const storedStandings = (
  { task, now }: TaskAt,
  { className = Prisma.sql`''`, throttled = true } = {},
) => Prisma.sql`(
  SELECT coalesce(json_agg(json_build_object('evaluatorId', s.evaluator_id, 'class', nullif(s.class, ''),
    'status', CASE WHEN s.expires_at < ${now} THEN 'stale' ELSE s.status END)), '[]')
  FROM standings s
  WHERE s.evaluator_id = ANY(${arrayOf(blockingIds(task), "int")}) AND s.class IN ('', ${className})
    AND (s.stamp = ${stampOf(task)} OR (${throttled} AND s.rests_until > ${now} AND s.stamp LIKE ${`% ${task.state.policyVersion}`})))`;

const isComplete = (task: Task, stored: StoredStanding[]) =>
  stored.filter((it) => it.class === null).length === blockingIds(task).length;

async function readStored(context: TaskAt, throttled: boolean) {
  const [row] = await context.db.query<[{ stamp: string; stored: StoredStanding[] }]>`
    ${PREPARED} SELECT ${stampOf(context.task)} AS stamp, ${storedStandings(context, { throttled })} AS stored`;
  return row;
}

/**
 * For a writer that is about to draw this many cases and then store the statuses itself. Loading the cases takes seconds,
 * and meanwhile the gate keeps the statuses that it has.
 */
export async function throttleStandings({ db, task, now }: TaskAt, cases: number) {
  if (cases <= THROTTLE.afterCases) return;
  const data = { throttledUntil: new Date(now.getTime() + cases * THROTTLE.msPerNewCase) };
  const where = { evaluatorId: { in: blockingIds(task) } };
  await db.transaction(
    async (tx) => (await tryLockStandings(tx, task.id)) && tx.orm.standing.updateMany({ where, data }),
  );
}

/** Calibrates a task's judges, records any drift alarm that this finds, and stores the statuses for the gate. */
export async function refreshStandings(context: TaskAt): Promise<CalibratedJudge[]> {
  const { db, task, now } = context;
  const { stamp, stored } = await readStored(context, false);
  const judges = await calibrateJudges(db, task, now);
  if (isComplete(task, stored) && !judges.some(({ calibration }) => calibration.drift.newAlarms.length)) return judges;
  await db.transaction(async (tx) => {
    // Someone else is storing them. If theirs are older, the next reader will see that from the stamp.
    if (!(await tryLockStandings(tx, task.id))) return;
    for (const calibrated of judges) await recordAlarms(tx, task, calibrated, now);
    const rows = judges.filter(({ judge }) => isBlockingJudge(judge)).flatMap(standingRows);
    const drawn = sum(judges, ({ judge, calibrationData }) =>
      isBlockingJudge(judge) ? calibrationData.drawn.length : 0,
    );
    const throttledUntil = drawn > THROTTLE.afterCases ? new Date(now.getTime() + drawn * THROTTLE.msPerCase) : null;
    await tx.orm.standing.deleteMany({ where: { evaluatorId: { in: blockingIds(task) } } });
    await tx.orm.standing.createMany({ data: rows.map((row) => ({ ...row, stamp, throttledUntil })) });
    await emit(tx, "standings.stored", { task: task.name, standings: standingsIn(judges, null), now });
  });
  return judges;
}

const standingRows = ({ judge, standing, classStandings }: CalibratedJudge) =>
  [["", standing] as const, ...classStandings].map(([name, { status, expiresAt }]) => ({
    evaluatorId: judge.id,
    class: name,
    status,
    expiresAt: expiresAt === null ? null : new Date(expiresAt),
  }));

async function recordAlarms(tx: Tx, task: Task, { judge, calibration }: CalibratedJudge, now: Date) {
  for (const { order, rate } of calibration.drift.newAlarms) {
    const data = { evaluatorId: judge.id, order, rate, raisedAt: now };
    if (!(await tx.orm.driftAlarm.createMany({ data, skipDuplicates: true })).count) continue;
    const event = { type: "drift.alarmed", evaluator: judge.key, rate, day: dayOf(order) } as const;
    await record(tx, { actor: SYSTEM, now }, task.name, event);
  }
}

const blockingOnly = (task: Task) => ({ ...task, evaluators: task.evaluators.filter(isBlockingJudge) });

const standingsIn = (judges: CalibratedJudge[], className: string | null) =>
  judges
    .flatMap(standingRows)
    .filter((row) => row.class === "" || row.class === className)
    .map(({ evaluatorId, class: own, status }): StoredStanding => ({ evaluatorId, class: own || null, status }));

/**
 * The stored statuses. A caller that comes between a write of evidence and the job that stores them does that job
 * itself, so that an answer does not depend on when a job happens to run.
 */
export async function refreshIfOutdated(context: TaskAt, stored?: StoredStanding[], className: string | null = null) {
  stored ??= (await readStored(context, true)).stored;
  if (isComplete(context.task, stored)) return stored;
  return standingsIn(await refreshStandings({ ...context, task: blockingOnly(context.task) }), className);
}

/** The blocking judges' statuses overall, now. Outdated ones are computed, and nothing is stored. */
export async function readStandings(context: TaskAt) {
  const { db, task, now } = context;
  const { stored } = await readStored(context, true);
  return isComplete(task, stored) ? stored : standingsIn(await calibrateJudges(db, blockingOnly(task), now), null);
}
