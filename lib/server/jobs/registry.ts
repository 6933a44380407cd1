import { settleWokenHolds } from "@/lib/server/gate/settle-holds";
import { storeStandings } from "@/lib/server/governance/suspend-graders";
import { runImport } from "@/lib/server/imports/run-import";
import { sweepImports } from "@/lib/server/imports/sweep-imports";
import { monitorTasks } from "@/lib/server/monitors/run-monitors";
import { deliverWebhook } from "@/lib/server/notifications/deliver-webhook";
import { forgetOldNotifications } from "@/lib/server/notifications/forget-old-notifications";
import { expireText } from "@/lib/server/erasure/expire-text";
import { maintainDatabase } from "@/lib/server/operations/maintain-database";
import { spendBudgets } from "@/lib/server/samples/budgets";
import { announceSetUp } from "@/lib/server/people/set-up";
import { runEvaluator, sweepEvaluators, sweepOfflineEvaluators } from "@/lib/server/runner/run-evaluator";
import { sweepWaitingVerdicts } from "@/lib/server/telemetry/waiting-verdicts";
import type { Job, StartupTask } from "./define-job";

// Only the code that runs jobs imports this file. A use case imports `enqueue`, which knows a job by its name alone.

export const jobs: Job[] = [
  // One job a line.
  deliverWebhook,
  forgetOldNotifications,
  runEvaluator,
  sweepEvaluators,
  sweepOfflineEvaluators,
  runImport,
  sweepImports,
  sweepWaitingVerdicts,
  monitorTasks,
  maintainDatabase,
  expireText,
  settleWokenHolds,
  storeStandings,
  spendBudgets,
];

export const startupTasks: StartupTask[] = [
  // In order, one a line.
  announceSetUp,
];
