import { canonicalJson } from "@/lib/common/json";
import { chainHash, GENESIS } from "@/lib/rules/ledger/chain";
import { readState } from "@/lib/rules/ledger/upgrade";
import { RULES_VERSION } from "@/lib/rules/ledger/versions";
import type { Actor } from "@/lib/rules/permissions";
import { applyEntry } from "@/lib/rules/task-state";
import type { Declaration } from "@/lib/schemas/declaration";
import { keyOf } from "@/lib/schemas/evaluator-key";
import type { LedgerEvent, LedgerRecord } from "@/lib/schemas/ledger";
import { emit } from "@/lib/server/core/events/events";
import { loadTask, refuseIfArchived, type Task } from "@/lib/server/core/tasks/find-task";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import type { Tx } from "@/lib/server/platform/db";
import { lockLedger } from "@/lib/server/platform/db/locks";

type Author = { actor: Actor; now: Date };

/**
 * Appends a governed act to the ledger, in the transaction of the change that it records. An entry of a task is also
 * folded into that task's state here, which is the only way that the state changes.
 */
export async function record(tx: Tx, { actor, now }: Author, task: string | null, event: LedgerEvent) {
  await lockLedger(tx);
  const head = await ledgerHead(tx);
  const entry: LedgerRecord = {
    seq: head.seq + 1,
    at: now.toISOString(),
    task,
    rules: RULES_VERSION,
    actor: { kind: actor.kind, id: actor.id, name: actor.name },
    event,
  };
  const body = canonicalJson(entry);
  const hash = chainHash(head.hash, body);
  await tx.orm.ledgerEntry.createMany({
    data: { seq: entry.seq, at: now, task, type: event.type, body, prevHash: head.hash, hash },
  });
  if (task !== null) await foldIntoTask(tx, task, entry, { actor, now });
  return { seq: entry.seq, hash };
}

export async function ledgerHead(db: Tx): Promise<{ seq: number; hash: string }> {
  const last = await db.orm.ledgerEntry.findFirst({ orderBy: { seq: "desc" }, select: { seq: true, hash: true } });
  return last ?? { seq: 0, hash: GENESIS };
}

/** Runs a decision about a task in a transaction, on the task as it is once no one else can change it. */
export function governTask<T>(context: TaskContext, decide: (tx: Tx, task: Task) => Promise<T>): Promise<T> {
  return context.db.transaction(async (tx) => {
    await lockLedger(tx);
    return decide(tx, (await loadTask(tx, context.task.name))!);
  });
}

/** What a person may still do to an archived task. */
const WHILE_ARCHIVED: LedgerEvent["type"][] = ["task.restored", "task.deleted", "text.erased", "retention.set"];

async function foldIntoTask(tx: Tx, name: string, entry: LedgerRecord, { actor, now }: Author) {
  const row = await tx.orm.task.findUnique({ where: { name, deleted: false }, select: { id: true, state: true } });
  const before = row && readState(row.state);
  if (before && entry.actor.kind !== "system" && !WHILE_ARCHIVED.includes(entry.event.type))
    refuseIfArchived({ name, state: before });
  const state = applyEntry(before, entry);
  if (state === before) return;
  const { id } = row
    ? await tx.orm.task.update({ where: { name }, data: { state }, select: { id: true } })
    : await tx.orm.task.create({
        data: { name, state, createdAt: now, firstSeq: entry.seq, revision: { create: {} } },
        select: { id: true },
      });
  const declaration = "declaration" in entry.event && entry.event.declaration;
  if (declaration) await keepDeclaration(tx, id, declaration, now);
  if (before && state.declaration !== before.declaration) {
    const advisory = state.declaration.evaluators.filter(({ authority }) => authority === "advisory").map(keyOf);
    await emit(tx, "declaration.changed", { taskId: id, advisory });
  }
  const share = state.policy.holdoutShare;
  if (before && share < before.policy.holdoutShare)
    await emit(tx, "holdout.lowered", { task: { id, name }, share, actor, now });
}

async function keepDeclaration(tx: Tx, taskId: number, body: Declaration, now: Date) {
  await tx.orm.declaration.createMany({
    data: { taskId, version: body.version, body, createdAt: now },
    skipDuplicates: true,
  });
  await tx.orm.evaluator.createMany({
    data: body.evaluators.map((evaluator) => ({ taskId, key: keyOf(evaluator), registeredAt: now })),
    skipDuplicates: true,
  });
}
