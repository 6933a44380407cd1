import { entry } from "@/lib/common/collections";
import { sha256 } from "@/lib/common/digest";
import { statusOf } from "@/lib/rules/calibration/status";
import { smallTrend, standingAt } from "@/lib/rules/dashboards/judge-summary";
import { isJudge } from "@/lib/rules/evaluators";
import { RULES_VERSION } from "@/lib/rules/ledger/versions";
import { storedSummarySchema, type StoredSummary } from "@/lib/schemas/judge-summary";
import type { OpenContext } from "@/lib/server/core/access/operation";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { countCases } from "@/lib/server/core/tasks/get-task";
import { byteCache, bytesOfData } from "@/lib/server/platform/cache/byte-cache";
import { PREPARED, type Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { calibrateJudges, classesBelow } from "./calibrate-judges";
import { toRate } from "./get-calibration";

// A list of tasks cannot calibrate every judge. The monitors store a summary of each task's judges under a stamp, and a
// list calibrates only the tasks whose stamp has changed since.

type Stamped = { stamp: string; summary: StoredSummary };
type Reader = Pick<OpenContext, "db" | "now">;

const idsOf = (tasks: Task[]) =>
  arrayOf(
    tasks.map(({ id }) => id),
    "int",
  );

/** By task, for each database handle. It also keeps what a list computed before the monitors stored it. */
const caches = new WeakMap<Tx, ReturnType<typeof newCache>>();
const newCache = () => byteCache<number, Stamped>("judgeSummaries", bytesOfData);

/** Each task's stamp, which names all that its judges' calibration depends on. Read it before calibrating. */
async function readStamps(db: Tx, tasks: Task[]) {
  const rows = await db.query<{ id: number; revisions: string }[]>`
    ${PREPARED} SELECT r.task_id AS id, concat_ws(' ', r.gold, r.mended, a.alarms) AS revisions
    FROM task_revisions r LEFT JOIN (SELECT e.task_id, count(*) AS alarms
      FROM drift_alarms a JOIN evaluators e ON e.id = a.evaluator_id GROUP BY 1) a USING (task_id)
    WHERE r.task_id = ANY(${idsOf(tasks)})`;
  const revisions = new Map(rows.map(({ id, revisions }) => [id, revisions]));
  return (task: Task) =>
    `${RULES_VERSION},${revisions.get(task.id) ?? ""},${entry(ownStamps, task, () => ownStamp(task))}`;
}

/** A listed task stays the same object until it changes. */
const ownStamps = new WeakMap<Task, string>();

function ownStamp({ state, evaluators }: Task) {
  const histories = evaluators.map(
    (it) => `${it.id} ${it.configDigest} ${it.importId} ${it.olderLabelsFresh} ${it.trustedAt?.getTime()}`,
  );
  return [state.policyVersion, state.declaration.version, ...histories].join();
}

/** `cases` is the number that the task had before this call. */
async function summarise({ db, now }: Reader, task: Task, cases: number): Promise<StoredSummary> {
  const calibrated = await calibrateJudges(db, task, now);
  const waits = calibrated.flatMap(({ calibration }) => calibration.drift.waitsUntil ?? []);
  return {
    until: waits.length ? Math.min(...waits) : null,
    atCases: calibrated.every(({ canDraw }) => canDraw) ? null : cases,
    judges: calibrated.map((it) => {
      const { judge, calibrationData, canDraw } = it;
      const { overall, drift } = it.calibration;
      const alarmStands = drift.standingAlarm !== null;
      const whenNew = new Date(overall.asOf ?? now);
      const standing = statusOf(overall, task.state.policy, whenNew, alarmStands, { forecast: true, canDraw });
      return {
        status: standing.status,
        explanation: standing.explanation,
        expiresAt: standing.expiresAt,
        asOf: overall.asOf,
        alarmStands,
        canDraw,
        tpr: toRate(overall.tpr),
        tnr: toRate(overall.tnr),
        counts: overall.counts,
        classesBelow: classesBelow(it),
        trend: smallTrend(calibrationData, judge.key),
      };
    }),
  };
}

export async function storeJudgeSummaries(context: Reader & { task: Task }) {
  const { db, task } = context;
  if (!task.evaluators.some(isJudge)) return;
  const stampOf = await readStamps(db, [task]);
  const summary = await summarise(context, task, (await countCases(db, [task])).get(task.id) ?? 0);
  await db.execute`
    INSERT INTO judge_summaries AS stored VALUES (${task.id}, ${sha256(stampOf(task))}, ${JSON.stringify(summary)})
    ON CONFLICT (task_id) DO UPDATE SET stamp = excluded.stamp, summary = excluded.summary
    WHERE (stored.stamp, stored.summary) <> (excluded.stamp, excluded.summary)`;
}

async function readStored(db: Tx, tasks: Task[], stampOf: (task: Task) => string) {
  if (!tasks.length) return new Map<number, StoredSummary | undefined>();
  const stamps = tasks.map((task) => sha256(stampOf(task)));
  const rows = await db.query<{ id: number; summary: string }[]>`
    SELECT task_id AS id, summary FROM judge_summaries
    JOIN unnest(${idsOf(tasks)}, ${arrayOf(stamps, "text")}) AS wanted(task_id, stamp) USING (task_id, stamp)`;
  // One that an earlier release wrote in another shape is computed again.
  return new Map(rows.map(({ id, summary }) => [id, storedSummarySchema.safeParse(JSON.parse(summary)).data]));
}

export type ListedJudge = ReturnType<typeof listJudges>[number];

const listJudges = ({ evaluators, state }: Task, { judges }: StoredSummary, now: Date) =>
  evaluators.filter(isJudge).map((judge, at) => ({
    judge,
    suspended: state.suspended.includes(judge.key),
    summary: judges[at]!,
    standing: standingAt(judges[at]!, state.policy, now),
  }));

/** The judges of each task as they stand now, by the task's id. */
export async function readJudgeSummaries(reader: Reader, all: Task[]) {
  const { db, now } = reader;
  const cache = entry(caches, db, newCache);
  const tasks = all.filter(({ evaluators }) => evaluators.some(isJudge));
  const stampOf = await readStamps(db, tasks);
  const isCurrent = (summary?: StoredSummary) => !!summary && now.getTime() < (summary.until ?? Infinity);

  const judges = new Map<number, ListedJudge[]>(all.map(({ id }) => [id, []]));
  const inDoubt = new Map<Task, StoredSummary | undefined>();
  for (const task of tasks) {
    const cached = cache.get(task.id);
    const summary = cached?.stamp === stampOf(task) && isCurrent(cached.summary) ? cached.summary : undefined;
    if (summary?.atCases === null) judges.set(task.id, listJudges(task, summary, now));
    else inDoubt.set(task, summary);
  }
  if (!inDoubt.size) return judges;

  // Counting cases reads a task's whole history, so it is done only where a summary depends on it.
  const caseCounts = await countCases(db, [...inDoubt.keys()]);
  const casesOf = ({ id }: Task) => caseCounts.get(id) ?? 0;
  const holds = (task: Task, summary?: StoredSummary): summary is StoredSummary =>
    isCurrent(summary) && (summary?.atCases ?? casesOf(task)) === casesOf(task);
  const missing: Task[] = [];
  for (const [task, summary] of inDoubt) {
    if (holds(task, summary)) judges.set(task.id, listJudges(task, summary, now));
    else missing.push(task);
  }
  const stored = await readStored(db, missing, stampOf);
  for (const task of missing) {
    const found = stored.get(task.id);
    const summary = holds(task, found) ? found : await summarise(reader, task, casesOf(task));
    cache.set(task.id, { stamp: stampOf(task), summary });
    judges.set(task.id, listJudges(task, summary, now));
  }
  return judges;
}
