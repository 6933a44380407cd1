import type { Listeners } from "@/lib/server/core/events/events";
import { unsealAboveShare } from "@/lib/server/evidence/holdout/unseal";
import { endLapsedMutes } from "@/lib/server/features/monitors/mutes";
import { queueIndexing } from "@/lib/server/features/search/index-cases";
import { queueHeldCases } from "@/lib/server/governance/gate/settle-holds";
import { queueStandings, recordSuspensions } from "@/lib/server/governance/suspension/suspend-judges";
import { cutLateScores } from "@/lib/server/work/runner/cut-late-scores";
import { finishCascades } from "@/lib/server/work/runner/instant-verdicts";
import { queueAllRunnables, queueBlockingRunnables } from "@/lib/server/work/runner/queue-runnables";

/** What follows each event. A listener runs inside the writer's transaction, so anything slow is queued as a job. */
export const listeners: Listeners = {
  "cases.stored": [queueBlockingRunnables, queueIndexing],
  "verdicts.added": [cutLateScores, finishCascades, queueHeldCases],
  "gold.changed": [queueHeldCases],
  "holdout.lowered": [unsealAboveShare],
  "declaration.changed": [endLapsedMutes],
  "sample.drawn": [queueAllRunnables],
  "standings.outdated": [queueStandings],
  "standings.stored": [recordSuspensions],
};
