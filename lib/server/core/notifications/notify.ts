import { inPlainWords } from "@/lib/rules/plain-names";
import { webhookBody } from "@/lib/rules/webhook-message";
import type { WebhookFormat } from "@/lib/schemas/notification";
import type { Permission } from "@/lib/schemas/roles";
import { usersWithPermission } from "@/lib/server/core/people/reach";
import { readSettings } from "@/lib/server/platform/config/settings";
import type { Tx } from "@/lib/server/platform/db";
import { queueDelivery } from "./deliver-webhook";

export type Notification = {
  /** The task's name. */
  task: string;
  /** Such as `alert.drift` or `motion.opened`. It is the `type` of a plain webhook. */
  kind: string;
  title: string;
  /** Plain text. It leaves the console, so it holds no text of a case. */
  message: string;
  /** A page of the console, such as /motions/7. */
  href: string;
  /** Whose inbox: those who hold this permission and reach the task. */
  to: Permission;
  /** The open problem that it tells of. It takes the place of a person's earlier item about that. */
  cause?: string;
};

/** Fills inboxes and queues webhooks in the caller's transaction, so that a change that is rolled back notifies no one. */
export async function notify(tx: Tx, { now }: { now: Date }, given: Notification) {
  const { task, kind, href } = given;
  const [title, message] = [inPlainWords(given.title), inPlainWords(given.message)];
  await fillInboxes(tx, { now }, { ...given, title, message });

  const data = { task, title, message, url: readSettings().url + href };
  await tellWebhooks(tx, now, task, title, (format) =>
    webhookBody(format, { type: kind, timestamp: now.toISOString(), data }),
  );
}

export async function fillInboxes(tx: Tx, { now }: { now: Date }, { to, ...item }: Notification) {
  const { task, cause } = item;
  const people = await tx.orm.user.findMany({ where: usersWithPermission(to, task), select: { id: true } });
  const ids = people.map(({ id }) => id);
  if (cause) await tx.orm.inboxItem.deleteMany({ where: { task, cause, userId: { in: ids } } });
  await tx.orm.inboxItem.createMany({
    data: ids.map((userId) => ({ ...item, userId, permission: to, createdAt: now })),
  });
}

/** Queues a delivery to each webhook that covers the task, unless its format has no body or the task is simulated. */
export async function tellWebhooks(
  tx: Tx,
  now: Date,
  task: string,
  title: string,
  bodyFor: (format: WebhookFormat) => string | null,
) {
  // The lock keeps a webhook from being removed between this and its delivery's row.
  const webhooks = await tx.query<{ id: number; format: WebhookFormat }[]>`
    SELECT id, format FROM webhooks
    WHERE (coalesce(cardinality(tasks), 0) = 0 OR ${task} = ANY(tasks))
      AND NOT EXISTS (SELECT FROM tasks t WHERE t.name = ${task} AND t.simulated)
    FOR KEY SHARE`;
  for (const { id: webhookId, format } of webhooks) {
    const body = bodyFor(format);
    if (body === null) continue;
    const { id } = await tx.orm.webhookDelivery.create({
      data: { webhookId, title, body, status: "pending", createdAt: now, nextAttemptAt: now },
    });
    await queueDelivery(tx, { id, attempt: 1, target: webhookId });
  }
}
