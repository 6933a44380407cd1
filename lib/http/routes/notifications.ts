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
  enableWebhook,
  listDeliveries,
  listWebhooks,
  removeWebhook,
  resendDelivery,
  testWebhook,
} from "@/lib/server/core/notifications/manage-webhooks";
import { markRead, readInbox } from "@/lib/server/core/notifications/read-inbox";

export const notificationRoutes = [
  route("GET /inbox", readInbox, {
    id: "getInbox",
    summary: "Read your inbox",
    query: inboxQuerySchema,
    response: inboxSchema,
  }),
  route("POST /inbox/read", markRead, {
    id: "markInboxRead",
    summary: "Mark items of your inbox as read",
    body: markReadSchema,
  }),
  route("GET /webhooks", listWebhooks, {
    id: "listWebhooks",
    summary: "List the webhooks",
    response: z.object({ webhooks: z.array(webhookSchema), nextCursor: z.null() }),
  }),
  route("POST /webhooks", addWebhook, {
    id: "addWebhook",
    summary: "Add a webhook",
    body: newWebhookSchema,
    response: createdWebhookSchema,
    status: 201,
  }),
  route("DELETE /webhooks/{webhook}", removeWebhook, { id: "removeWebhook", summary: "Remove a webhook" }),
  route("POST /webhooks/{webhook}/enable", enableWebhook, {
    id: "enableWebhook",
    summary: "Switch on a webhook whose receiver answered 410",
  }),
  route("POST /webhooks/{webhook}/test", testWebhook, {
    id: "testWebhook",
    summary: "Send a test message",
    response: deliverySchema,
  }),
  route("GET /webhooks/{webhook}/deliveries", listDeliveries, {
    id: "listDeliveries",
    summary: "List a webhook's deliveries, newest first",
    query: rowPageSchema,
    response: z.object({ deliveries: z.array(deliverySchema), nextCursor: nextCursorSchema }),
  }),
  route("POST /webhooks/{webhook}/deliveries/{delivery}/resend", resendDelivery, {
    id: "resendDelivery",
    summary: "Try a failed delivery again",
  }),
];
