import { route } from "@/lib/http/route";
import { alertQuerySchema, alertSchema, alertsSchema, monitorRunSchema, newReviewSchema } from "@/lib/schemas/alert";
import { acknowledgeAlert, listAlerts, listTaskAlerts } from "@/lib/server/features/monitors/list-alerts";
import { runMonitors } from "@/lib/server/features/monitors/run-monitors";
import { recordReview } from "@/lib/server/features/monitors/task-review";

export const alertRoutes = [
  route("POST /tasks/{task}/monitor", runMonitors, {
    id: "runMonitors",
    summary: "Run the task's scheduled checks now",
    response: monitorRunSchema,
  }),
  route("GET /alerts", listAlerts, {
    id: "listAlerts",
    summary: "List the alerts of all tasks, newest first",
    query: alertQuerySchema,
    response: alertsSchema,
  }),
  route("GET /tasks/{task}/alerts", listTaskAlerts, {
    id: "listTaskAlerts",
    summary: "List a task's alerts, newest first",
    query: alertQuerySchema,
    response: alertsSchema,
  }),
  route("POST /tasks/{task}/alerts/{alert}/acknowledgement", acknowledgeAlert, {
    id: "acknowledgeAlert",
    summary: "Say that someone is on an alert",
    response: alertSchema,
  }),
  route("POST /tasks/{task}/reviews", recordReview, {
    id: "recordReview",
    summary: "Record the periodic review that the task's policy asks for",
    body: newReviewSchema,
  }),
];
