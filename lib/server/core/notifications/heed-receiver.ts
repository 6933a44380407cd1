import { rolesWith, SYSTEM } from "@/lib/rules/permissions";
import { record } from "@/lib/server/core/ledger/record";
import { isWithinReach, toTaskLimit } from "@/lib/server/core/people/reach";
import type { Prisma, Tx } from "@/lib/server/platform/db";
import { lockLedger } from "@/lib/server/platform/db/locks";
import type { Sent } from "./send-message";

/** What becomes of a message for a webhook that is off. It is kept, so that an admin can send it later. */
export const NOT_SENT = { status: "failed", nextAttemptAt: null, outcome: "Not sent: the webhook was switched off." };

/**
 * Does what a receiver's answer asks of the whole webhook: to stop, or to wait. It locks the ledger and the webhook, so
 * it comes before the transaction touches a delivery.
 */
export async function heedReceiver(tx: Tx, now: Date, webhook: Prisma.WebhookModel, { gone, pausedUntil }: Sent) {
  if (gone) await switchOff(tx, now, webhook);
  if (pausedUntil)
    await tx.execute`UPDATE webhooks SET paused_until = greatest(paused_until, ${pausedUntil}) WHERE id = ${webhook.id}`;
}

async function switchOff(tx: Tx, now: Date, webhook: Prisma.WebhookModel) {
  const { id, name, url } = webhook;
  await lockLedger(tx);
  const { count } = await tx.orm.webhook.updateMany({ where: { id, disabledAt: null }, data: { disabledAt: now } });
  if (!count) return;
  await tx.orm.webhookDelivery.updateMany({ where: { webhookId: id, status: "pending" }, data: NOT_SENT });
  await record(tx, { actor: SYSTEM, now }, null, { type: "webhook.disabled", name, origin: new URL(url).origin });
  await tellAdmins(tx, now, webhook);
}

async function tellAdmins(tx: Tx, now: Date, { name, tasks }: Prisma.WebhookModel) {
  const permission = "settings.manage";
  const admins = await tx.orm.user.findMany({ where: { removedAt: null, roles: { hasSome: rolesWith(permission) } } });
  const item = {
    kind: "webhook.disabled",
    title: `The webhook ${name} was switched off`,
    message: "Its receiver answered 410 Gone. It gets no message until an admin switches it on again.",
    href: "/settings/webhooks",
    permission,
    createdAt: now,
  };
  await tx.orm.inboxItem.createMany({
    data: admins
      .filter((admin) => isWithinReach({ tasks: toTaskLimit(admin.tasks) }, tasks))
      // It is about no one task, but an admin who is limited to some tasks sees only the items of those.
      .map((admin) => ({ ...item, userId: admin.id, task: admin.tasks.length ? tasks[0]! : "" })),
  });
}
