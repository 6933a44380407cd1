import { sha256 } from "@/lib/common/digest";
import { forbidden, notFound } from "@/lib/common/problem";
import { can } from "@/lib/rules/permissions";
import type { IssuedKey, KeySummary, NewKey } from "@/lib/schemas/keys";
import { operation, personOf } from "@/lib/server/core/access/operation";
import { record } from "@/lib/server/core/ledger/record";
import {
  isWithinReach,
  grantable,
  toTaskLimit,
  pageWithinReach,
  type PageRequest,
} from "@/lib/server/core/people/reach";
import { randomSecret } from "@/lib/server/core/people/secrets";
import { lockLedger } from "@/lib/server/platform/db/locks";

export const createKey = operation("keys.manage", async (context, given: NewKey): Promise<IssuedKey> => {
  const maker = personOf(context);
  const { name, kind, evaluators, rateLimit } = given;
  if (kind === "import" && !can(maker, "imports.labels")) {
    throw forbidden("An import key brings in labels that its maker answers for, so its maker must be an owner too.");
  }
  const tasks = grantable(maker, given.tasks);
  const key = `tsk_${randomSecret()}`;
  const stored = { hash: sha256(key), hint: key.slice(-4), createdById: maker.id, createdAt: context.now };
  return context.db.transaction(async (tx) => {
    await lockLedger(tx);
    const { id } = await tx.orm.apiKey.create({ data: { ...stored, name, kind, evaluators, tasks, rateLimit } });
    await record(tx, context, null, {
      type: "key.created",
      key: id,
      name,
      kind,
      evaluators,
      tasks: toTaskLimit(tasks),
    });
    return { id, key };
  });
});

export const listKeys = operation("keys.manage", async ({ db, actor }, page: PageRequest) => {
  const all = await db.orm.apiKey.findMany({
    include: { createdBy: { select: { name: true } } },
    orderBy: [{ revokedAt: { sort: "desc", nulls: "first" } }, { createdAt: "desc" }, { id: "asc" }],
  });
  const { rows, nextCursor } = pageWithinReach(actor, all, page);
  const keys = rows.map((row): KeySummary => ({
    id: row.id,
    name: row.name,
    kind: row.kind,
    hint: row.hint,
    evaluators: row.evaluators,
    tasks: toTaskLimit(row.tasks),
    rateLimit: row.rateLimit,
    createdBy: row.createdBy.name,
    createdAt: row.createdAt.toISOString(),
    lastUsedAt: row.lastUsedAt?.toISOString() ?? null,
    revokedAt: row.revokedAt?.toISOString() ?? null,
  }));
  return { keys, nextCursor };
});

export const revokeKey = operation("keys.manage", (context, { id }: { id: string }) =>
  context.db.transaction(async (tx) => {
    await lockLedger(tx);
    const key = await tx.orm.apiKey.findUnique({ where: { id } });
    if (!key || !isWithinReach(context.actor, key.tasks)) throw notFound("There is no such key.");
    if (key.revokedAt) return;
    await tx.orm.apiKey.update({ where: { id }, data: { revokedAt: context.now } });
    await record(tx, context, null, { type: "key.revoked", key: id, name: key.name });
  }),
);
