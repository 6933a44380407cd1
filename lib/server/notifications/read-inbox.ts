import { can, PERMISSIONS, type Actor, type Permission } from "@/lib/rules/permissions";
import type { Inbox, InboxQuery, MarkRead } from "@/lib/schemas/notification";
import { operation } from "../operation";
import { newestRows } from "../row-page";

/** Someone who loses a role or a task loses its items with it. */
const itemsOf = (actor: Actor) => ({
  userId: actor.id,
  task: actor.tasks ? { in: actor.tasks } : undefined,
  permission: { in: Object.keys(PERMISSIONS).filter((permission) => can(actor, permission as Permission)) },
});

export const readInbox = operation("self", async ({ db, actor }, query: InboxQuery): Promise<Inbox> => {
  const where = { ...itemsOf(actor), readAt: query.unread ? null : undefined };
  const { rows, nextCursor } = await newestRows(query, (id, order) =>
    db.inboxItem.findMany({ where: { ...where, id }, ...order }),
  );
  return {
    items: rows.map(({ id, task, kind, title, message, href, createdAt, readAt }) => ({
      ...{ id, task, kind, title, message, href },
      createdAt: createdAt.toISOString(),
      read: readAt !== null,
    })),
    unread: await db.inboxItem.count({ where: { ...where, readAt: null } }),
    nextCursor,
  };
});

export const markRead = operation("self", async ({ db, actor, now }, which: MarkRead) => {
  const id = "id" in which ? which.id : { lte: which.upTo };
  await db.inboxItem.updateMany({ where: { ...itemsOf(actor), id, readAt: null }, data: { readAt: now } });
});
