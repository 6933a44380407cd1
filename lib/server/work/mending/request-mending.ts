import { canonicalJson } from "@/lib/common/json";
import { conflict, notFound, quote } from "@/lib/common/problem";
import { reaches } from "@/lib/rules/permissions";
import type { Mended, MendingAct, MendingPreview } from "@/lib/schemas/mending";
import { rowIdSchema } from "@/lib/schemas/common";
import type { Permission } from "@/lib/schemas/roles";
import { demand, operation, type Context } from "@/lib/server/core/access/operation";
import { findTask, loadTask, visibleTasks, type Task } from "@/lib/server/core/tasks/find-task";
import { summariseTasks } from "@/lib/server/core/tasks/get-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import type { Tx } from "@/lib/server/platform/db";
import { lockIngest, lockLedger } from "@/lib/server/platform/db/locks";
import { mappingOf } from "@/lib/server/work/imports/find-imports";
import { finishMending } from "./finish-mending";
import { refused, type Plan } from "./plan";
import { refuseUndo } from "./plan-undo";
import { planMending, refusalOf, startMending, toPreview } from "./start-mending";

/** A mending of a task with up to this many cases is finished before its request is answered. */
const MOST_CASES_AT_ONCE = 5_000;

/** What a plan rests on: the task's ledger, the work in hand on it, and its evidence. */
async function footingOf(db: Tx, { id, name }: Task) {
  const [row] = await db.query<[{ acts: unknown; evidence: unknown }]>`
    SELECT json_build_array(${id}::int, (SELECT max(seq) FROM ledger_entries WHERE task = ${name}),
        (SELECT count(*) FROM imports WHERE task = ${name} AND status = 'running')) AS acts,
      json_build_array((SELECT gold FROM task_revisions WHERE task_id = ${id}),
        (SELECT max(id) FROM cases WHERE task_id = ${id}), (SELECT max(at) FROM gate_answers WHERE task_id = ${id}),
        (SELECT sum(pass + fail + abstained + error) FROM verdict_days
          WHERE evaluator_id IN (SELECT id FROM evaluators WHERE task_id = ${id}))) AS evidence`;
  return { acts: canonicalJson(row.acts), evidence: canonicalJson(row.evidence) };
}

function demandAllowed(plan: Plan, act: MendingAct) {
  const { motionBecause, decisions, lostWork } = plan;
  if (motionBecause) throw conflict("motion_required", `${motionBecause} It takes a motion.`, { decisions });
  const refusal = refusalOf(plan, act);
  if (refusal) throw conflict(refusal.code, refusal.message, plan.refusal ? undefined : { lostWork });
}

/** Plans with no lock held, since that may read a whole import, and plans again under the locks only if it must. */
async function mend(context: Context, name: string, act: MendingAct, reason: string): Promise<Mended> {
  const { db } = context;
  const before = await footingOf(db, await findTask(context, name));
  const planned = await findTask(context, name);
  const early = await planMending({ db, task: planned }, act);
  demandAllowed(early, act);
  // An undo that keeps its task spares work that comes meanwhile by itself, so busy reviewers cannot hold it up.
  const sparesNewWork = early.event?.type === "import.undone" && !early.event.deletesTask;
  const [{ caseCount } = { caseCount: 0 }] = await summariseTasks(db, [planned]);

  const ledgerSeq = await db.transaction(async (tx) => {
    await lockIngest(tx, name);
    await tx.execute`SELECT FROM task_revisions WHERE task_id = ${planned.id} FOR NO KEY UPDATE`;
    await lockLedger(tx);
    const task = await findTask({ ...context, db: tx }, name);
    const now = await footingOf(tx, task);
    const stands = now.acts === before.acts && (sparesNewWork || now.evidence === before.evidence);
    const plan = stands ? early : await planMending({ db: tx, task }, act);
    demandAllowed(plan, act);
    return startMending(tx, context, task, plan, { reason });
  });
  if (caseCount <= MOST_CASES_AT_ONCE) await finishMending(context, ledgerSeq);
  return { ledgerSeq, finished: !(await db.orm.mending.count({ where: { ledgerSeq } })) };
}

type Request = { task: string; reason: string };

const mending = <Fields>(permission: Permission, actOf: (fields: Fields) => MendingAct) =>
  operation(permission, (context, request: Request & Fields) =>
    mend(context, request.task, actOf(request), request.reason),
  );

export const archiveTask = mending("tasks.edit", () => ({ kind: "archive" }));
export const restoreTask = mending("tasks.edit", () => ({ kind: "restore" }));
export const deleteTask = mending("tasks.edit", () => ({ kind: "delete" }));

export const retireEvaluator = mending<{ evaluator: string; successor?: string }>(
  "tasks.edit",
  ({ evaluator, successor }) => ({ kind: "retire", evaluator, successor }),
);

export const mergeClasses = mending<{ from: string; into: string }>("tasks.edit", ({ from, into }) => ({
  kind: "merge",
  from,
  into,
}));

export const takeBackDraw = mending<{ id: string }>("samples.draw", ({ id }) => {
  const sample = rowIdSchema.safeParse(id).data;
  if (!sample) throw notFound(`There is no sample ${quote(id)}.`);
  return { kind: "take-back", sample };
});

export const previewMending = taskOperation("read", async ({ db, task }, { act }: { act: MendingAct }) =>
  toPreview(await planMending({ db, task }, act)),
);

export const listArchivedTasks = operation("read", async (context) => ({
  tasks: await summariseTasks(context.db, await visibleTasks(context, { archived: true })),
  demoHidden:
    !context.actor.tasks && (await context.db.orm.task.count({ where: { simulated: true, hidden: true } })) > 0,
}));

/** The import, and why it cannot be undone if that is clear without its task. */
async function findUndone({ db, actor }: Context, id: string) {
  const row = await db.orm.import.findUnique({ where: { id } });
  if (!row || !reaches(actor, row.task)) throw notFound(`There is no import ${quote(id)}.`);
  const storedNothing = row.status === "failed" && row.step !== "writing";
  const nothing = refused(`Undo the import of ${row.fileName}`, "nothing_stored", "This import stored nothing.");
  return { row, refusal: refuseUndo(row) ?? (storedNothing || !(await loadTask(db, row.task)) ? nothing : null) };
}

export const previewUndo = operation(
  "imports.read",
  async (context, { id }: { id: string }): Promise<MendingPreview> => {
    const { row, refusal } = await findUndone(context, id);
    const act = { kind: "undo", import: id } as const;
    return toPreview(refusal ?? (await planMending({ db: context.db, task: await findTask(context, row.task) }, act)));
  },
);

export const undoImport = operation(
  "imports.run",
  async (context, { id, reason, discardWork }: { id: string; reason: string; discardWork?: boolean }) => {
    const { row, refusal } = await findUndone(context, id);
    // Whoever may not give labels may not take them away.
    if (discardWork || mappingOf(row).labels?.length) demand(context.actor, "imports.labels");
    const act = { kind: "undo", import: id, discardWork } as const;
    if (refusal) demandAllowed(refusal, act);
    return mend(context, row.task, act, reason);
  },
);
