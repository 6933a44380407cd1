import { route } from "@/lib/http/route";
import {
  alertQuerySchema,
  alertSchema,
  alertsSchema,
  monitorRunSchema,
  muteSchema,
  mutesSchema,
  newReviewSchema,
} from "@/lib/schemas/alert";
import {
  acknowledgeAlert,
  acknowledgeProblem,
  listAlerts,
  listTaskAlerts,
} from "@/lib/server/features/monitors/list-alerts";
import { listMutes, listTaskMutes, muteJudge, unmuteJudge } from "@/lib/server/features/monitors/mutes";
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
  route("POST /tasks/{task}/alerts/{alert}/problem/acknowledgement", acknowledgeProblem, {
    id: "acknowledgeProblem",
    summary: "Say that someone is on an alert, and on all that share its cause",
    response: alertSchema,
  }),
  route("GET /mutes", listMutes, {
    id: "listMutes",
    summary: "List the muted judges of all tasks",
    response: mutesSchema,
  }),
  route("GET /tasks/{task}/mutes", listTaskMutes, {
    id: "listTaskMutes",
    summary: "List a task's muted judges",
    response: mutesSchema,
  }),
  route("PUT /tasks/{task}/evaluators/{key}/mute", muteJudge, {
    id: "muteJudge",
    summary: "Mute the alerts of a judge that has no authority",
    response: muteSchema,
  }),
  route("DELETE /tasks/{task}/evaluators/{key}/mute", unmuteJudge, {
    id: "unmuteJudge",
    summary: "Let a muted judge alert again",
  }),
  route("POST /tasks/{task}/reviews", recordReview, {
    id: "recordReview",
    summary: "Record the periodic review that the task's policy asks for",
    body: newReviewSchema,
  }),
];
