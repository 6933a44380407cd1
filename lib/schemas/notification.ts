import { z } from "zod";
import { nextCursorSchema, pageFields, prose, rowIdSchema, taskNameSchema, timeSchema } from "./common";

/** Paging through rows, newest first. */
export const rowPageSchema = z.object({ ...pageFields, cursor: rowIdSchema.optional() });
export type RowPage = z.infer<typeof rowPageSchema>;

export const inboxItemSchema = z.object({
  id: z.int(),
  task: z.string(),
  kind: z.string(),
  title: z.string(),
  message: z.string(),
  href: z.string().describe("A page of the console"),
  createdAt: timeSchema,
  read: z.boolean(),
});
export type InboxItem = z.infer<typeof inboxItemSchema>;

export const inboxQuerySchema = rowPageSchema.extend({ unread: z.stringbool().optional() });
export type InboxQuery = z.infer<typeof inboxQuerySchema>;

export const inboxSchema = z.object({ items: z.array(inboxItemSchema), unread: z.int(), nextCursor: nextCursorSchema });
export type Inbox = z.infer<typeof inboxSchema>;

export const markReadSchema = z.union(
  [z.strictObject({ id: rowIdSchema }), z.strictObject({ upTo: rowIdSchema.describe("This item and all older ones") })],
  { error: "Expected either id or upTo" },
);
export type MarkRead = z.infer<typeof markReadSchema>;

export const webhookFormatSchema = z.enum(["plain", "slack"]);
export type WebhookFormat = z.infer<typeof webhookFormatSchema>;

export const newWebhookSchema = z.strictObject({
  name: prose(100),
  url: z
    .url({ protocol: /^https?$/, normalize: true, error: "Expected an http or https address", abort: true })
    .max(2_000)
    .refine(
      (url) => !new URL(url).username && !new URL(url).password,
      "Must not hold a user name or password. The receiver can check the signature instead",
    ),
  format: webhookFormatSchema.default("plain"),
  tasks: z
    .array(taskNameSchema)
    .min(1, "Name at least one task")
    .max(500)
    .nullish()
    .describe("The tasks that it hears of, if not all"),
});
export type NewWebhook = z.infer<typeof newWebhookSchema>;

export const deliverySchema = z.object({
  id: z.int(),
  title: z.string(),
  status: z.enum(["pending", "delivered", "failed"]),
  attempts: z.int(),
  outcome: z.string().nullable().describe("What the last attempt came to"),
  createdAt: timeSchema,
  nextAttemptAt: timeSchema.nullable(),
});
export type Delivery = z.infer<typeof deliverySchema>;

export const webhookSchema = z.object({
  id: z.int(),
  name: z.string(),
  origin: z.string().describe("The rest of the address may be a secret, and is never shown"),
  format: webhookFormatSchema,
  tasks: z.array(z.string()).nullable(),
  createdAt: timeSchema,
  disabledAt: timeSchema.nullable().describe("When its receiver answered 410, unless it has been switched on since"),
  lastDelivery: deliverySchema.nullable(),
});
export type Webhook = z.infer<typeof webhookSchema>;

export const createdWebhookSchema = webhookSchema.extend({ secret: z.string().describe("Shown only this once") });
export type CreatedWebhook = z.infer<typeof createdWebhookSchema>;
