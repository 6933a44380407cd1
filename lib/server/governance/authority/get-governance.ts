import { addDays } from "@/lib/common/time";
import { placementOf } from "@/lib/rules/evaluators";
import { DECISION_EVENTS, describeGovernanceEvent } from "@/lib/rules/governance/describe-event";
import { maturityOf } from "@/lib/rules/governance/maturity";
import type { Governance } from "@/lib/schemas/governance";
import { recordsOf } from "@/lib/server/core/ledger/read-records";
import { taskOperation, type TaskContext } from "@/lib/server/core/tasks/task-operation";
import { calibrateJudges } from "@/lib/server/evidence/calibration/calibrate-judges";
import { sumVerdicts } from "@/lib/server/evidence/traffic/sum-verdicts";
import { countHeldCases } from "@/lib/server/governance/gate/holds";
import { previewSuspensions } from "@/lib/server/governance/suspension/suspend-judges";

const LINEAGE = 200;

export const getGovernance = taskOperation("read", async (given): Promise<Governance> => {
  const context = await previewSuspensions(given);
  const { db, task, now } = context;
  const { state } = task;
  const records = await recordsOf(db, task.name, DECISION_EVENTS);
  const judges = await calibrateJudges(db, task, now);
  const sums = await sumVerdicts(
    db,
    task.evaluators.map(({ id }) => id),
    {},
  );
  const gold = await db.orm.gold.groupBy({ by: ["property"], where: { taskId: task.id }, _count: true });
  const held = [...new Set(state.positions.map(({ position }) => position))];

  const evaluators = task.evaluators.map(({ id, importId, registeredAt, olderLabelsFresh, trustedAt, ...it }) => {
    const own = sums.find(({ evaluatorId }) => evaluatorId === id);
    const labelled = gold.find(({ property }) => property === it.property)?._count ?? 0;
    const shown = {
      suspended: state.suspended.includes(it.key),
      status: judges.find(({ judge }) => judge.id === id)?.standing.status ?? null,
    };
    const history = {
      blocking: it.authority === "blocking",
      fellBack: records.some(({ event }) => event.type === "grader.fell_back" && event.evaluator === it.key),
      verdicts: it.technique === "human" ? labelled : (own?.pass ?? 0) + (own?.fail ?? 0),
    };
    return {
      ...it,
      ...shown,
      registeredAt: registeredAt.toISOString(),
      maturity: maturityOf({ ...shown, ...history }, state.policy.minLabels),
      placements: held.flatMap((position) => {
        const placement = placementOf(state.declaration, position, it);
        return placement ? { position, placement } : [];
      }),
      costUsd: own?.costed ? own.costUsd / own.costed : null,
    };
  });
  const lineage = records
    .slice(-LINEAGE)
    .reverse()
    .map(({ seq, at, actor, event }) => ({
      seq,
      at,
      type: event.type,
      by: actor.name,
      text: describeGovernanceEvent(event),
      motion: "motion" in event ? event.motion : null,
    }));
  return { state, evaluators, lineage, gate: await gateActivity(context) };
});

async function gateActivity(context: TaskContext) {
  const { db, task, now } = context;
  const answers = await db.orm.gateAnswer.groupBy({
    by: ["decision"],
    where: { taskId: task.id, at: { gte: addDays(now, -7) } },
    _count: true,
  });
  const count = (wanted: string) => answers.find(({ decision }) => decision === wanted)?._count ?? 0;
  const waiting = await countHeldCases(context);
  return { allow: count("allow"), hold: count("hold"), block: count("block"), waiting };
}
