import { z } from "zod";
import type { Db, Prisma, Tx } from "@/lib/server/platform/db";
import { defineJob } from "@/lib/server/platform/jobs/define-job";
import { enqueue } from "@/lib/server/platform/jobs/enqueue";
import { heedReceiver, NOT_SENT } from "./heed-receiver";
import { sendMessage } from "./send-message";

/** The wait after each failed attempt. Eight attempts span almost 21 hours. */
const RETRY_MINUTES = [0.25, 1, 5, 30, 120, 360, 720];

/** A message that meets a pause waits at least this share of its age, so a backlog is not queued anew at every short one. */
const PUT_OFF = { shareOfAge: 0.1, mostMs: 600_000 };

// `target` is the webhook.
const attemptSchema = z.object({ id: z.int(), attempt: z.int(), target: z.int().optional() });
type Attempt = z.infer<typeof attemptSchema>;
type Delivery = Prisma.WebhookDeliveryModel;

export const queueDelivery = (tx: Tx, attempt: Required<Attempt>, startAfter?: Date): Promise<void> =>
  enqueue(tx, deliverWebhook, attempt, { startAfter });

export const deliverWebhook = defineJob({
  name: "deliver-webhook",
  lane: "webhooks",
  payload: attemptSchema,
  async run({ db, now, signal }, { id, attempt }) {
    const due = { id, status: "pending", attempts: attempt - 1 };
    const delivery = await db.orm.webhookDelivery.findFirst({ where: due, include: { webhook: true } });
    if (!delivery) return;
    const { webhook } = delivery;
    if (webhook.disabledAt) return db.orm.webhookDelivery.updateMany({ where: due, data: NOT_SENT });
    if (webhook.pausedUntil && webhook.pausedUntil > now) return putOff(db, now, delivery, webhook.pausedUntil);

    const sent = await sendMessage(webhook, delivery, { now, signal });
    const wait = sent.delivered || sent.gone ? undefined : RETRY_MINUTES[attempt - 1];
    const nextAttemptAt = wait === undefined ? null : laterOf(now.getTime() + wait * 60_000, sent.pausedUntil);
    const status = sent.delivered ? "delivered" : nextAttemptAt ? "pending" : "failed";
    await db.transaction(async (tx) => {
      await heedReceiver(tx, now, webhook, sent);
      // Whatever its status now: a 410 may have marked it as not sent while it was on its way.
      const where = { id, attempts: attempt - 1 };
      const data = { status, attempts: attempt, outcome: sent.outcome, nextAttemptAt };
      const { count } = await tx.orm.webhookDelivery.updateMany({ where, data });
      if (count && nextAttemptAt)
        await queueDelivery(tx, { id, attempt: attempt + 1, target: webhook.id }, nextAttemptAt);
    });
  },
});

const laterOf = (time: number, other?: Date) => new Date(Math.max(time, other?.getTime() ?? time));

/** Waiting out a receiver's pause uses none of a message's attempts. */
function putOff(db: Db, now: Date, { id, attempts, webhookId, createdAt }: Delivery, pausedUntil: Date) {
  const leastMs = Math.min((now.getTime() - createdAt.getTime()) * PUT_OFF.shareOfAge, PUT_OFF.mostMs);
  const nextAttemptAt = laterOf(now.getTime() + leastMs, pausedUntil);
  return db.transaction(async (tx) => {
    const data = { nextAttemptAt, outcome: attempts ? undefined : "The receiver asked for a wait." };
    const { count } = await tx.orm.webhookDelivery.updateMany({ where: { id, attempts, status: "pending" }, data });
    if (count) await queueDelivery(tx, { id, attempt: attempts + 1, target: webhookId }, nextAttemptAt);
  });
}
