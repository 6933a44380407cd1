import { scheduleOf } from "@/lib/rules/runner/schedule";
import { evaluatorSchema } from "@/lib/schemas/declaration";
import { methodSchema } from "@/lib/schemas/method";
import type { RunnableView, RunView } from "@/lib/schemas/runnable";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import type { Prisma, Tx } from "@/lib/server/platform/db";
import { findRow } from "@/lib/server/platform/db/row-page";
import { toTraining } from "@/lib/server/work/training/training-state";

export type Run = Prisma.RunModel;
type Row = Prisma.RunnableModel & { runs: Run[]; training?: Prisma.TrainingModel | null };
export type Runnable = ReturnType<typeof toRunnable>;

const withLatestRun = { runs: { orderBy: { id: "desc" }, take: 1 }, training: true } as const;

/** `declared` is its evaluator while it is registered and in the declaration in force. */
export function toRunnable(task: Task, { runs, training, identity, method, ...row }: Row) {
  const declared = row.status === "registered" ? task.evaluators.find(({ key }) => key === row.key) : undefined;
  return {
    ...row,
    identity: evaluatorSchema.parse(identity),
    method: methodSchema.parse(method),
    run: runs[0],
    training: training ? toTraining(training) : null,
    declared,
    ...(declared ? scheduleOf(task.state, declared) : { placement: null, gates: false }),
  };
}

export async function findRunnable(db: Tx, task: Task, id: string | number): Promise<Runnable> {
  const find = (id: number) => db.orm.runnable.findUnique({ where: { id, taskId: task.id }, include: withLatestRun });
  return toRunnable(task, await findRow("evaluator of the console's own", String(id), find));
}

export function toView(runnable: Runnable): RunnableView {
  const { id, key, identity, method, configDigest, declared, placement, gates, share, paused, problem, run } = runnable;
  const toRun = ({ over, status, total, done, errors, costUsd, createdAt }: Run) =>
    ({ over, status, total, done, errors, costUsd, createdAt: createdAt.toISOString() }) as RunView;
  return {
    id,
    key,
    identity: { ...identity, authority: declared?.authority ?? "advisory" },
    method,
    configDigest,
    status: runnable.status === "registered" && !declared ? "undeclared" : (runnable.status as RunnableView["status"]),
    placement,
    gates,
    share,
    paused,
    problem,
    run: run ? toRun(run) : null,
    training: runnable.training?.state ?? null,
    createdAt: runnable.createdAt.toISOString(),
  };
}

export const listRunnables = taskOperation("read", async ({ db, task }) => {
  const rows = await db.orm.runnable.findMany({
    where: { taskId: task.id },
    include: withLatestRun,
    orderBy: { id: "desc" },
  });
  return { runnables: rows.map((row) => toView(toRunnable(task, row))) };
});

export const getRunnable = taskOperation("read", async ({ db, task }, { id }: { id: string }) =>
  toView(await findRunnable(db, task, id)),
);
