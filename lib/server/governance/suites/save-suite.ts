import { digestOf } from "@/lib/common/digest";
import { formatList } from "@/lib/common/format";
import { quote } from "@/lib/common/problem";
import { weakeningsOf } from "@/lib/rules/release/weakenings";
import { refuse } from "@/lib/schemas/faults";
import type { NewSuite, Suite } from "@/lib/schemas/suite";
import type { Context } from "@/lib/server/core/access/operation";
import { refuseIfGoverned } from "@/lib/server/core/declarations/change-policy";
import { governTask, record } from "@/lib/server/core/ledger/record";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import type { Tx } from "@/lib/server/platform/db";
import { findSuite, refuseStaleSuite, suitesInForce, toSuite, type StoredSuite } from "./find-suites";

/** Saves a suite, or its next version. Sending the version in force again changes nothing. */
export const saveSuite = taskOperation(
  "tasks.edit",
  (context, { basedOn, ...suite }: NewSuite & { basedOn?: number }) =>
    governTask(context, async (tx, task) => {
      await refuseStaleSuite(tx, task, suite.name, basedOn);
      refuseUnknownEvaluators(task, suite);
      return changeSuite(tx, context, task, suite);
    }),
);

export function refuseUnknownEvaluators(task: Task, suite: NewSuite) {
  const faults = suite.evaluators.flatMap((key, index) => {
    const message = `${task.name} declares no evaluator ${quote(key)}.`;
    return task.evaluators.some((it) => it.key === key)
      ? []
      : { code: "unknown_evaluator", path: `/evaluators/${index}`, message };
  });
  if (faults.length) throw refuse("unknown_evaluator", faults);
}

export const retireSuite = taskOperation("tasks.edit", (context, { name, reason }: { name: string; reason: string }) =>
  governTask(context, async (tx, task) => {
    await findSuite(tx, task, name);
    refuseIfGoverned(task, `its suites to retire ${quote(name)}`);
    await writeRetirement(tx, context, task, name, reason);
  }),
);

export async function writeRetirement(tx: Tx, context: Context, task: Task, name: string, reason: string) {
  await appendVersion(tx, task, { ...(await findSuite(tx, task, name)), createdAt: context.now }, true);
  await record(tx, context, task.name, { type: "suite.retired", name, reason });
}

/**
 * An owner's own change. On a governed task it may ask more of a worker, but not less. `failure` is the id of a scenario
 * that is known to replay a confirmed failure; what a suite says of its own scenarios is not taken on trust.
 */
export async function changeSuite(tx: Tx, context: Context, task: Task, body: NewSuite, failure?: string) {
  const current = (await suitesInForce(tx, task)).find((it) => it.body.name === body.name);
  const eased = current ? weakeningsOf(current.body, body, ({ id }) => id === failure) : [];
  if (eased.length) refuseIfGoverned(task, `to a version of ${quote(body.name)} that has ${formatList(eased)}`);
  return writeSuite(tx, context, task, body);
}

/** `task` must have been read under the ledger's lock. */
export async function writeSuite(tx: Tx, context: Context, task: Task, body: NewSuite): Promise<Suite> {
  const current = (await suitesInForce(tx, task)).find((it) => it.body.name === body.name);
  const sha256 = digestOf(body);
  if (current && digestOf(current.body) === sha256) return toSuite(current);
  const opened = new Map(current?.regressions.map((it) => [it.id, it]));
  const regressions = body.scenarios
    .filter(({ regression }) => regression)
    .map(({ id }) => opened.get(id) ?? { id, by: context.actor.name, since: context.now.toISOString() });
  const saved = await appendVersion(tx, task, { body, regressions, createdAt: context.now }, false);
  await record(tx, context, task.name, { type: "suite.saved", name: body.name, version: saved.version, sha256 });
  return toSuite(saved);
}

async function appendVersion(tx: Tx, task: Task, suite: Omit<StoredSuite, "version">, retired: boolean) {
  const where = { taskId: task.id, name: suite.body.name };
  const saved = { ...suite, version: (await tx.orm.suite.count({ where })) + 1 };
  await tx.orm.suite.createMany({ data: { ...where, ...saved, retired } });
  return saved;
}
