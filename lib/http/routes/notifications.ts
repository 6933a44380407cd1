import { z } from "zod";
import { route } from "@/lib/http/route";
import { nextCursorSchema } from "@/lib/schemas/common";
import {
  createdWebhookSchema,
  deliverySchema,
  inboxQuerySchema,
  inboxSchema,
  markReadSchema,
  newWebhookSchema,
  rowPageSchema,
  webhookSchema,
} from "@/lib/schemas/notification";
import {
  addWebhook,
  listDeliveries,
  listWebhooks,
  removeWebhook,
  resendDelivery,
  testWebhook,
} from "@/lib/server/core/notifications/manage-webhooks";
import { markRead, readInbox } from "@/lib/server/core/notifications/read-inbox";

export const notificationRoutes = [
  route("GET /inbox", readInbox, { summary: "Read your inbox", query: inboxQuerySchema, response: inboxSchema }),
  route("POST /inbox/read", markRead, { summary: "Mark items of your inbox as read", body: markReadSchema }),
  route("GET /webhooks", listWebhooks, {
    summary: "List the webhooks",
    response: z.object({ webhooks: z.array(webhookSchema), nextCursor: z.null() }),
  }),
  route("POST /webhooks", addWebhook, {
    summary: "Add a webhook",
    body: newWebhookSchema,
    response: createdWebhookSchema,
    status: 201,
  }),
  route("DELETE /webhooks/{webhook}", removeWebhook, { summary: "Remove a webhook" }),
  route("POST /webhooks/{webhook}/test", testWebhook, { summary: "Send a test message", response: deliverySchema }),
  route("GET /webhooks/{webhook}/deliveries", listDeliveries, {
    summary: "List a webhook's deliveries, newest first",
    query: rowPageSchema,
    response: z.object({ deliveries: z.array(deliverySchema), nextCursor: nextCursorSchema }),
  }),
  route("POST /webhooks/{webhook}/deliveries/{delivery}/resend", resendDelivery, {
    summary: "Try a failed delivery again",
  }),
];
