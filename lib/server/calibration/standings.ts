import { PREPARED, Prisma, type Tx } from "@/lib/db";
import { dayOf } from "@/lib/rules/calibration/evidence";
import { isBlockingGrader } from "@/lib/rules/evaluators";
import { SYSTEM } from "@/lib/rules/permissions";
import type { Status } from "@/lib/schemas/calibration";
import { sum } from "@/lib/stats";
import { record } from "../ledger/record";
import { tryLockStandings } from "../locks";
import type { OpenContext } from "../operation";
import type { Task } from "../tasks/find-task";
import { arrayOf } from "../unnest";
import { calibrateGraders, type CalibratedGrader } from "./calibrate-graders";

type TaskAt = OpenContext & { task: Task };

/** `class` is null for a grader's status overall. */
export type StoredStanding = { evaluatorId: number; class: string | null; status: Status };

/**
 * Calibrating and storing take longer than a gate's answer, the more so the more drawn cases there are. Past this many,
 * a status rests before it is computed again, so that busy reviewers cannot make that a large share of the time.
 */
const REST = { afterCases: 2_000, msPerCase: 0.1, msPerNewCase: 0.5 };

const blockingIds = ({ evaluators }: Task) => evaluators.filter(isBlockingGrader).map(({ id }) => id);

/** All that a status depends on but the time. */
const stampOf = ({ id, state }: Task) =>
  Prisma.sql`(SELECT drawn || ' ' || ${String(state.policyVersion)} FROM task_revisions WHERE task_id = ${id})`;

/**
 * An expression for the blocking graders' stored statuses, overall and in one class, with expiry applied. Those that
 * the evidence has overtaken are left out, unless they are resting.
 */
export const storedStandings = (
  { task, now }: TaskAt,
  { className = Prisma.sql`''`, resting = true } = {},
) => Prisma.sql`(
  SELECT coalesce(json_agg(json_build_object('evaluatorId', s.evaluator_id, 'class', nullif(s.class, ''),
    'status', CASE WHEN s.expires_at < ${now} THEN 'stale' ELSE s.status END)), '[]')
  FROM standings s
  WHERE s.evaluator_id = ANY(${arrayOf(blockingIds(task), "int")}) AND s.class IN ('', ${className})
    AND (s.stamp = ${stampOf(task)} OR (${resting} AND s.rests_until > ${now} AND s.stamp LIKE ${`% ${task.state.policyVersion}`})))`;

const isComplete = (task: Task, stored: StoredStanding[]) =>
  stored.filter((it) => it.class === null).length === blockingIds(task).length;

async function readStored(context: TaskAt, resting: boolean) {
  const [row] = await context.db.$queryRaw<[{ stamp: string; stored: StoredStanding[] }]>`
    ${PREPARED} SELECT ${stampOf(context.task)} AS stamp, ${storedStandings(context, { resting })} AS stored`;
  return row;
}

/**
 * For a writer that is about to draw this many cases, and will then store the statuses itself. Reading them in takes seconds, through
 * which the gate goes on with those that it has.
 */
export async function restStandings({ db, task, now }: TaskAt, cases: number) {
  if (cases <= REST.afterCases) return;
  const data = { restsUntil: new Date(now.getTime() + cases * REST.msPerNewCase) };
  const where = { evaluatorId: { in: blockingIds(task) } };
  await db.$transaction(async (tx) => (await tryLockStandings(tx, task.id)) && tx.standing.updateMany({ where, data }));
}

/** Calibrates a task's graders, records any drift alarm that this finds, and stores the statuses for the gate. */
export async function refreshStandings(context: TaskAt): Promise<CalibratedGrader[]> {
  const { db, task, now } = context;
  const { stamp, stored } = await readStored(context, false);
  const graders = await calibrateGraders(db, task, now);
  if (isComplete(task, stored) && !graders.some(({ calibration }) => calibration.drift.newAlarms.length))
    return graders;
  await db.$transaction(async (tx) => {
    // Someone else is storing them. If theirs are older, the next reader will see that from the stamp.
    if (!(await tryLockStandings(tx, task.id))) return;
    for (const calibrated of graders) await recordAlarms(tx, task, calibrated, now);
    const rows = graders.filter(({ grader }) => isBlockingGrader(grader)).flatMap(standingRows);
    const drawn = sum(graders, ({ grader, evidence }) => (isBlockingGrader(grader) ? evidence.drawn.length : 0));
    const restsUntil = drawn > REST.afterCases ? new Date(now.getTime() + drawn * REST.msPerCase) : null;
    await tx.standing.deleteMany({ where: { evaluatorId: { in: blockingIds(task) } } });
    await tx.standing.createMany({ data: rows.map((row) => ({ ...row, stamp, restsUntil })) });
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

/**
 * The stored statuses, unless the reader has come between a write of evidence and the job that stores them. It then
 * does that job itself, so that an answer does not depend on when a job happens to run.
 */
export async function caughtUp(context: TaskAt, stored: StoredStanding[], name: string | null = null) {
  const { task } = context;
  if (isComplete(task, stored)) return stored;
  return (
    await refreshStandings({ ...context, task: { ...task, evaluators: task.evaluators.filter(isBlockingGrader) } })
  )
    .flatMap(standingRows)
    .filter((row) => row.class === "" || row.class === name)
    .map(({ evaluatorId, class: own, status }): StoredStanding => ({ evaluatorId, class: own || null, status }));
}

/** The blocking graders' statuses overall, now. */
export const readStandings = async (context: TaskAt) => caughtUp(context, (await readStored(context, true)).stored);
