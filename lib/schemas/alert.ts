import { z } from "zod";
import { nextCursorSchema, pageFields, prose, timeSchema } from "./common";
import { rowPageSchema } from "./notification";

export const alertKindSchema = z.enum([
  "drift",
  "below",
  "class_below",
  "under_bar",
  "stale",
  "stale_soon",
  "abstention",
  "disagreement",
  "verdict_shift",
  "passed_on",
  "exact_check",
  "escapes",
  "labels_stopped",
  "stopped",
  "silent",
  "cost",
  "review_overdue",
]);

export const alertSchema = z.object({
  id: z.int(),
  task: z.string(),
  kind: alertKindSchema,
  severity: z.enum(["critical", "warning"]),
  cause: z.string().describe("Open alerts of a task that share it are one problem"),
  evaluator: z.string().nullable(),
  suspended: z.boolean().describe("It is open, and its evaluator is suspended"),
  mutable: z.boolean().describe("Its evaluator is a judge with no authority, which an owner may mute"),
  class: z.string().nullable().describe("Null for overall"),
  title: z.string(),
  message: z.string(),
  nextStep: z.object({ label: z.string(), href: z.string().describe("A page of the console") }),
  openedAt: timeSchema,
  acknowledged: z.object({ at: timeSchema, by: z.string() }).nullable(),
  closedAt: timeSchema.nullable(),
});
export type Alert = z.infer<typeof alertSchema>;

export const alertQuerySchema = rowPageSchema.extend({
  limit: pageFields.limit.unwrap().default(500),
  state: z.enum(["open", "closed"]).default("open"),
  evaluator: z.string().optional(),
});
export type AlertQuery = z.infer<typeof alertQuerySchema>;

export const alertsSchema = z.object({ alerts: z.array(alertSchema), nextCursor: nextCursorSchema });
export type Alerts = z.infer<typeof alertsSchema>;

export const muteSchema = z.object({ task: z.string(), evaluator: z.string(), at: timeSchema, by: z.string() });
export type Mute = z.infer<typeof muteSchema>;

export const mutesSchema = z.object({ mutes: z.array(muteSchema) });

export const monitorRunSchema = z.object({ opened: z.int(), closed: z.int(), open: z.int() });
export type MonitorRun = z.infer<typeof monitorRunSchema>;

export const newReviewSchema = z.strictObject({ note: prose().describe("What was looked at, and what was decided") });
export type NewReview = z.infer<typeof newReviewSchema>;
