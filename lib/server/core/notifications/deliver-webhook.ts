import { z } from "zod";
import { signatureHeaders } from "@/lib/rules/webhook-message";
import type { Tx } from "@/lib/server/platform/db";
import { defineJob } from "@/lib/server/platform/jobs/define-job";
import { enqueue } from "@/lib/server/platform/jobs/enqueue";

const TIMEOUT_SECONDS = 10;

/** The wait after each failed attempt. Eight attempts span almost 21 hours. */
const RETRY_MINUTES = [0.25, 1, 5, 30, 120, 360, 720];

// `target` is the webhook.
const attemptSchema = z.object({ id: z.int(), attempt: z.int(), target: z.int().optional() });
type Attempt = z.infer<typeof attemptSchema>;

export const queueDelivery = (tx: Tx, attempt: Required<Attempt>, startAfter?: Date): Promise<void> =>
  enqueue(tx, deliverWebhook, attempt, { startAfter });

export const deliverWebhook = defineJob({
  name: "deliver-webhook",
  lane: "webhooks",
  payload: attemptSchema,
  async run({ db, now }, { id, attempt }) {
    const due = { id, status: "pending", attempts: attempt - 1 };
    const delivery = await db.orm.webhookDelivery.findFirst({ where: due, include: { webhook: true } });
    if (!delivery) return;
    const { delivered, outcome } = await send(delivery.webhook, delivery, now);
    const wait = delivered ? undefined : RETRY_MINUTES[attempt - 1];
    const nextAttemptAt = wait === undefined ? null : new Date(now.getTime() + wait * 60_000);
    const status = delivered ? "delivered" : nextAttemptAt ? "pending" : "failed";
    await db.transaction(async (tx) => {
      const data = { status, attempts: attempt, outcome, nextAttemptAt };
      const { count } = await tx.orm.webhookDelivery.updateMany({ where: due, data });
      if (count && nextAttemptAt)
        await queueDelivery(tx, { id, attempt: attempt + 1, target: delivery.webhookId }, nextAttemptAt);
    });
  },
});

/** One attempt. The receiver's answer is never read or kept, and a redirect is a failure. */
export async function send(
  { url, secret }: { url: string; secret: string },
  { messageId, body }: { messageId: string; body: string },
  now: Date,
) {
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        "user-agent": "Touchstone",
        ...signatureHeaders(secret, messageId, body, now),
      },
      body,
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_SECONDS * 1000),
    });
    await response.body?.cancel();
    const redirect = response.status >= 300 && response.status < 400 ? ", and redirects are not followed" : "";
    return { delivered: response.ok, outcome: `The receiver answered ${response.status}${redirect}.` };
  } catch (error) {
    const { name, cause } = error as Error & { cause?: { code?: string; message?: string } };
    const outcome =
      name === "TimeoutError"
        ? `The receiver did not answer within ${TIMEOUT_SECONDS} seconds.`
        : `The receiver could not be reached (${cause?.code ?? cause?.message ?? name}).`;
    return { delivered: false, outcome };
  }
}
