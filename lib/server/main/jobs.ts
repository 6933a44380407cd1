import { deliverWebhook } from "@/lib/server/core/notifications/deliver-webhook";
import { forgetOldNotifications } from "@/lib/server/core/notifications/forget-old-notifications";
import { announceSetUp } from "@/lib/server/core/people/set-up";
import { settleUpgradedGold } from "@/lib/server/evidence/gold/settle-upgraded-gold";
import { spendBudgets } from "@/lib/server/evidence/samples/budgets";
import { monitorTasks } from "@/lib/server/features/monitors/run-monitors";
import { indexCases } from "@/lib/server/features/search/index-cases";
import { settleNewHolds, settleQueuedHolds } from "@/lib/server/governance/gate/settle-holds";
import { storeStandings } from "@/lib/server/governance/suspension/suspend-judges";
import type { Job, StartupTask } from "@/lib/server/platform/jobs/define-job";
import { forgetKeyedRequests } from "@/lib/server/platform/idempotency/keyed-requests";
import { maintainDatabase } from "@/lib/server/platform/maintenance/maintain-database";
import { expireText } from "@/lib/server/work/erasure/expire-text";
import { runImport } from "@/lib/server/work/imports/run-import";
import { sweepImports } from "@/lib/server/work/imports/sweep-imports";
import { runMending, sweepMendings } from "@/lib/server/work/mending/finish-mending";
import {
  runEvaluator,
  runLocalEvaluator,
  sweepEvaluators,
  sweepOfflineEvaluators,
} from "@/lib/server/work/runner/run-evaluator";
import { sweepWaitingVerdicts } from "@/lib/server/work/telemetry/waiting-verdicts";
import { improveDraft } from "@/lib/server/work/workbench/improve-draft";
import { trainRunnable } from "@/lib/server/work/training/train-runnable";

export const jobs: Job[] = [
  deliverWebhook,
  forgetOldNotifications,
  forgetKeyedRequests,
  runEvaluator,
  runLocalEvaluator,
  sweepEvaluators,
  sweepOfflineEvaluators,
  improveDraft,
  trainRunnable,
  runImport,
  sweepImports,
  runMending,
  sweepMendings,
  sweepWaitingVerdicts,
  monitorTasks,
  maintainDatabase,
  indexCases,
  expireText,
  settleQueuedHolds,
  settleNewHolds,
  storeStandings,
  spendBudgets,
];

export const startupTasks: StartupTask[] = [settleUpgradedGold, announceSetUp];
