import { can, type Actor } from "@/lib/rules/permissions";
import { inPlainWords } from "@/lib/rules/plain-names";
import type { Inbox, InboxQuery, MarkRead } from "@/lib/schemas/notification";
import { PERMISSIONS, type Permission } from "@/lib/schemas/roles";
import { operation } from "@/lib/server/core/access/operation";
import type { Tx } from "@/lib/server/platform/db";
import { newestRows } from "@/lib/server/platform/db/row-page";

async function tasksPutAway(db: Tx) {
  const rows = await db.query<{ name: string }[]>`SELECT name FROM tasks WHERE hidden OR state @> '{"archived": true}'`;
  return rows.map(({ name }) => name);
}

/** Someone who loses a role or a task loses its items with it. Those of a hidden or archived task return with it. */
const itemsOf = async (db: Tx, actor: Actor) => ({
  userId: actor.id,
  task: { in: actor.tasks ?? undefined, notIn: await tasksPutAway(db) },
  permission: { in: Object.keys(PERMISSIONS).filter((permission) => can(actor, permission as Permission)) },
});

export const readInbox = operation("self", async ({ db, actor }, query: InboxQuery): Promise<Inbox> => {
  const where = { ...(await itemsOf(db, actor)), readAt: query.unread ? null : undefined };
  const { rows, nextCursor } = await newestRows(query, (id, order) =>
    db.orm.inboxItem.findMany({ where: { ...where, id }, ...order }),
  );
  return {
    items: rows.map(({ id, task, kind, title, message, href, createdAt, readAt }) => ({
      ...{ id, task, kind, href },
      title: inPlainWords(title),
      message: inPlainWords(message),
      createdAt: createdAt.toISOString(),
      read: readAt !== null,
    })),
    unread: await db.orm.inboxItem.count({ where: { ...where, readAt: null } }),
    nextCursor,
  };
});

export const markRead = operation("self", async ({ db, actor, now }, which: MarkRead) => {
  const id = "id" in which ? which.id : { lte: which.upTo };
  await db.orm.inboxItem.updateMany({
    where: { ...(await itemsOf(db, actor)), id, readAt: null },
    data: { readAt: now },
  });
});
