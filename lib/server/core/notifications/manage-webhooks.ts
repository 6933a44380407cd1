import { randomUUID } from "node:crypto";
import { conflict, forbidden } from "@/lib/common/problem";
import { newWebhookSecret, webhookBody } from "@/lib/rules/webhook-message";
import type { CreatedWebhook, Delivery, NewWebhook, RowPage, Webhook, WebhookFormat } from "@/lib/schemas/notification";
import { operation, type Context } from "@/lib/server/core/access/operation";
import { record } from "@/lib/server/core/ledger/record";
import { isWithinReach, toTaskLimit } from "@/lib/server/core/people/reach";
import { readSettings } from "@/lib/server/platform/config/settings";
import type { Prisma } from "@/lib/server/platform/db";
import { lockLedger } from "@/lib/server/platform/db/locks";
import { findRow, newestRows } from "@/lib/server/platform/db/row-page";
import { queueDelivery } from "./deliver-webhook";
import { heedReceiver } from "./heed-receiver";
import { sendMessage } from "./send-message";

/** The lane of webhooks has slots for this many. */
const MOST_WEBHOOKS = 50;

const withLastDelivery = { deliveries: { orderBy: { id: "desc" }, take: 1 } } as const;
type WebhookRow = Prisma.WebhookGetPayload<{ include: typeof withLastDelivery }>;
type Named = { webhook: string };

export const listWebhooks = operation("settings.manage", async ({ db, actor }) => {
  const rows = await db.orm.webhook.findMany({ include: withLastDelivery, orderBy: { id: "asc" } });
  return { webhooks: rows.filter((row) => isWithinReach(actor, row.tasks)).map(toWebhook), nextCursor: null };
});

export const addWebhook = operation("settings.manage", async (context, given: NewWebhook): Promise<CreatedWebhook> => {
  const { db, actor, now } = context;
  const tasks = given.tasks ?? [];
  if (!isWithinReach(actor, tasks))
    throw forbidden("You are limited to some tasks, and your webhooks must name only those.");
  return db.transaction(async (tx) => {
    await record(tx, context, null, { type: "webhook.added", name: given.name, origin: new URL(given.url).origin });
    if ((await tx.orm.webhook.count()) >= MOST_WEBHOOKS) {
      throw conflict("too_many_webhooks", `There may be ${MOST_WEBHOOKS} webhooks. Remove one first.`);
    }
    const data = { ...given, tasks, secret: newWebhookSecret(), createdAt: now };
    const row = await tx.orm.webhook.create({ data, include: withLastDelivery });
    return { ...toWebhook(row), secret: row.secret };
  });
});

export const removeWebhook = operation("settings.manage", async (context, { webhook }: Named) => {
  const { id, name, url } = await findWebhook(context, webhook);
  await context.db.transaction(async (tx) => {
    // The lock comes first, to avoid deadlock with a transaction that holds it and then queues a delivery.
    await lockLedger(tx);
    const { count } = await tx.orm.webhook.deleteMany({ where: { id } });
    if (count) await record(tx, context, null, { type: "webhook.removed", name, origin: new URL(url).origin });
  });
});

/** Switches on a webhook whose receiver answered 410. The messages that it missed are sent only if the admin asks. */
export const enableWebhook = operation("settings.manage", async (context, { webhook }: Named) => {
  const { id, name, url } = await findWebhook(context, webhook);
  await context.db.transaction(async (tx) => {
    await lockLedger(tx);
    const data = { disabledAt: null, pausedUntil: null };
    const { count } = await tx.orm.webhook.updateMany({ where: { id, disabledAt: { not: null } }, data });
    if (count) await record(tx, context, null, { type: "webhook.enabled", name, origin: new URL(url).origin });
  });
});

/** Sends one message now, even while it is off and with no retry, so that the admin sees at once whether the address works. */
export const testWebhook = operation("settings.manage", async (context, named: Named): Promise<Delivery> => {
  const { db, now } = context;
  const webhook = await findWebhook(context, named.webhook);
  const [title, message] = ["A test from Touchstone", "Alerts and decisions will arrive here."];
  const data = { task: null, title, message, url: `${readSettings().url}/` };
  const body = webhookBody(webhook.format as WebhookFormat, { type: "test", timestamp: now.toISOString(), data });
  const sent = { messageId: randomUUID(), body };
  const answer = await sendMessage(webhook, sent, { now });
  await db.transaction((tx) => heedReceiver(tx, now, webhook, answer));
  const { delivered, outcome } = answer;
  const status = delivered ? "delivered" : "failed";
  await findWebhook(context, named.webhook);
  return toDelivery(
    await db.orm.webhookDelivery.create({
      data: { ...sent, webhookId: webhook.id, title, status, attempts: 1, outcome, createdAt: now },
    }),
  );
});

export const listDeliveries = operation("settings.manage", async (context, { webhook, ...page }: Named & RowPage) => {
  const { id: webhookId } = await findWebhook(context, webhook);
  const { rows, nextCursor } = await newestRows(page, (id, order) =>
    context.db.orm.webhookDelivery.findMany({ where: { webhookId, id }, ...order }),
  );
  return { deliveries: rows.map(toDelivery), nextCursor };
});

export const resendDelivery = operation("settings.manage", async (context, named: Named & { delivery: string }) => {
  const { db, now } = context;
  const { id: webhookId, disabledAt } = await findWebhook(context, named.webhook);
  if (disabledAt) throw conflict("webhook_disabled", "The webhook is switched off. Switch it on first.");
  const { id, attempts } = await findRow("delivery", named.delivery, (id) =>
    db.orm.webhookDelivery.findFirst({ where: { id, webhookId } }),
  );
  await db.transaction(async (tx) => {
    const data = { status: "pending", nextAttemptAt: now };
    const { count } = await tx.orm.webhookDelivery.updateMany({ where: { id, attempts, status: "failed" }, data });
    if (!count) throw conflict("not_failed", "Only a delivery that has failed can be sent again.");
    await queueDelivery(tx, { id, attempt: attempts + 1, target: webhookId });
  });
});

const findWebhook = ({ db, actor }: Context, webhook: string) =>
  findRow("webhook", webhook, async (id) => {
    const row = await db.orm.webhook.findUnique({ where: { id } });
    return row && isWithinReach(actor, row.tasks) ? row : null;
  });

const toWebhook = ({
  id,
  name,
  url,
  format,
  tasks,
  createdAt,
  disabledAt,
  deliveries: [last],
}: WebhookRow): Webhook => ({
  id,
  name,
  origin: new URL(url).origin,
  format: format as WebhookFormat,
  tasks: toTaskLimit(tasks),
  createdAt: createdAt.toISOString(),
  disabledAt: disabledAt?.toISOString() ?? null,
  lastDelivery: last ? toDelivery(last) : null,
});

const toDelivery = (row: WebhookRow["deliveries"][number]): Delivery => ({
  id: row.id,
  title: row.title,
  status: row.status as Delivery["status"],
  attempts: row.attempts,
  outcome: row.outcome,
  createdAt: row.createdAt.toISOString(),
  nextAttemptAt: row.nextAttemptAt?.toISOString() ?? null,
});
