import { LRUCache } from "lru-cache";
import { entry } from "@/lib/common/collections";
import { conflict, invalid, notFound, quote } from "@/lib/common/problem";
import { readState } from "@/lib/rules/ledger/upgrade";
import { reaches, type Actor } from "@/lib/rules/permissions";
import type { TaskState } from "@/lib/rules/task-state";
import type { Evaluator } from "@/lib/schemas/declaration";
import { keyOf } from "@/lib/schemas/evaluator-key";
import { byteCache, bytesOfData } from "@/lib/server/platform/cache/byte-cache";
import { mapResult, PREPARED, Prisma, queryStatement, type Statement, type Tx } from "@/lib/server/platform/db";
import { groupReads } from "@/lib/server/platform/db/group-calls";
import { arrayOf } from "@/lib/server/platform/db/unnest";

/** A declared evaluator with its row. */
export type TaskEvaluator = Evaluator & {
  id: number;
  key: string;
  configDigest: string | null;
  importId: string | null;
  registeredAt: Date;
  olderLabelsFresh: boolean;
  trustedAt: Date | null;
};

export type Task = {
  id: number;
  name: string;
  simulated: boolean;
  hidden: boolean;
  createdAt: Date;
  state: TaskState;
  /** Those of the declaration in force, in its order. */
  evaluators: TaskEvaluator[];
};

type Reader = { db: Tx; actor: Actor };
type EvaluatorRow = Pick<TaskEvaluator, "id" | "key" | "configDigest" | "importId" | "olderLabelsFresh"> & {
  registeredAt: string;
  trustedAt: string | null;
};
type Row = Omit<Task, "state" | "evaluators"> & { state: string; evaluators: EvaluatorRow[] | null };

const isNamed = (names: string[] | null) =>
  names ? Prisma.sql`t.name = ANY(${arrayOf(names, "text")})` : Prisma.sql`true`;

/** Every request reads its task, so this is one round trip. */
function selectTasks(names: string[] | null): Statement<Task[]> {
  const rows = queryStatement<Row[]>`
    ${PREPARED} SELECT t.id, t.name, t.state::text, t.simulated, t.hidden, t.created_at AS "createdAt",
      (SELECT json_agg(json_build_object('id', e.id, 'key', e.key, 'configDigest', e.config_digest,
         'importId', e.import_id, 'registeredAt', e.registered_at, 'olderLabelsFresh', e.older_labels_fresh,
         'trustedAt', e.trusted_at)) FROM evaluators e WHERE e.task_id = t.id) AS evaluators
    FROM tasks t WHERE ${isNamed(names)} ORDER BY t.name`;
  return mapResult(rows, (found) => found.map(toTask));
}

const stateCache = new LRUCache<string, { text: string; state: TaskState }>({
  maxSize: 16_000_000,
  sizeCalculation: ({ text }) => text.length,
});

/** A task's state seldom changes, so it is parsed only when its text has. Requests share the result: never change it. */
function parseState(task: string, text: string): TaskState {
  const cached = stateCache.get(task);
  if (cached?.text === text) return cached.state;
  const state = readState(JSON.parse(text));
  stateCache.set(task, { text, state });
  return state;
}

function toTask(row: Row): Task {
  const state = parseState(row.name, row.state);
  const byKey = new Map(row.evaluators?.map((evaluator) => [evaluator.key, evaluator]));
  const evaluators = state.declaration.evaluators.map((identity) => {
    const stored = byKey.get(keyOf(identity))!;
    const trustedAt = stored.trustedAt === null ? null : new Date(stored.trustedAt);
    return { ...identity, ...stored, registeredAt: new Date(stored.registeredAt), trustedAt };
  });
  return { ...row, state, evaluators };
}

export const selectTask = (name: string) => mapResult(selectTasks([name]), ([task]) => task ?? null);

/** The task as it stands now, with no check of who is asking. */
export const loadTask = (db: Tx, name: string) => db.run(selectTask(name));

/** The same answer whether a task is missing or beyond the asker's reach. */
export const noSuchTask = (name: string) => notFound(`There is no task named ${quote(name)}.`);

export const archivedTask = (name: string) =>
  conflict("task_archived", `${name} is archived, and takes no changes. An owner can bring it back.`);

export function refuseIfArchived({ name, state }: Pick<Task, "name" | "state">) {
  if (state.archived) throw archivedTask(name);
}

const loadSharedTask = groupReads(loadTask);

export async function findTask({ db, actor }: Reader, name: string): Promise<Task> {
  const task = reaches(actor, name) ? await loadSharedTask(db, name) : null;
  // A deleted task is hidden, under a name that no other can have, until its rows are gone.
  if (!task || (task.hidden && !task.simulated)) throw noSuchTask(name);
  return task;
}

type Versioned = { version: string; task: Task };

/** By name, for each database handle. */
const listedCaches = new WeakMap<Tx, ReturnType<typeof newListedCache>>();
const newListedCache = () => byteCache<string, Versioned>("listedTasks", bytesOfData);

/**
 * Reads whole only the tasks that have changed since they were last listed. A row's `xmin` names the transaction that
 * wrote it, so it changes with every commit, but not between two writes of one transaction.
 */
async function loadTasks(db: Tx, names: string[] | null): Promise<Task[]> {
  if (db.inTransaction) return db.run(selectTasks(names));
  const cache = entry(listedCaches, db, newListedCache);
  const rows = await db.query<{ name: string; version: string }[]>`
    ${PREPARED} SELECT t.name, concat_ws(' ', t.xmin, string_agg(e.xmin::text, ' ')) AS version
    FROM tasks t LEFT JOIN evaluators e ON e.task_id = t.id WHERE ${isNamed(names)} GROUP BY t.id ORDER BY t.name`;
  const tasks = new Map<string, Task | undefined>();
  const changed = new Map<string, string>();
  for (const { name, version } of rows) {
    const cached = cache.get(name);
    tasks.set(name, cached?.version === version ? cached.task : undefined);
    if (cached?.version !== version) changed.set(name, version);
  }
  for (const task of changed.size ? await db.run(selectTasks([...changed.keys()])) : []) {
    cache.set(task.name, { version: changed.get(task.name)!, task });
    tasks.set(task.name, task);
  }
  return [...tasks.values()].filter((task) => task !== undefined);
}

/** The tasks that belong in this actor's lists. Requests share them: never change one. */
export async function visibleTasks({ db, actor }: Reader, { archived = false } = {}): Promise<Task[]> {
  return (await loadTasks(db, actor.tasks)).filter((task) => !task.hidden && task.state.archived === archived);
}

export function findEvaluator(task: Task, key: string): TaskEvaluator {
  const evaluator = task.evaluators.find((it) => it.key === key);
  if (evaluator) return evaluator;
  const declared = task.evaluators.map((it) => it.key).join(", ");
  throw invalid("unknown_evaluator", `${task.name} declares no evaluator ${quote(key)}. It has ${declared}.`);
}
