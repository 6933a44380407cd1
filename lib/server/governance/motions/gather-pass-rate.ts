import type { GoldCase } from "@/lib/rules/calibration/calibration-data";
import { designOf } from "@/lib/rules/calibration/design";
import { countPassRate, guardsAt } from "@/lib/rules/governance/pass-rate-test";
import { rankOf } from "@/lib/rules/task-state";
import type { Position } from "@/lib/schemas/declaration";
import type { PassRateFacts } from "@/lib/schemas/motion-evidence";
import { recordsOf } from "@/lib/server/core/ledger/read-records";
import { loadCalibrationData } from "@/lib/server/evidence/calibration/load-calibration-data";
import type { TaskReader } from "./gathered";
import { isGroundTruth } from "./judge-facts";

/** The scope null takes in every case. */
export const isWorkOf = (worker: string | null, scope: string | null) => (it: GoldCase) =>
  it.worker === worker && (scope === null || it.scope === scope);

/** The counted ground-truth gold of some cases, for each property that has any. */
export async function countedGold({ db, task }: TaskReader, only: (it: GoldCase) => boolean) {
  const found = [];
  for (const property of new Set(task.evaluators.map((it) => it.property))) {
    const design = designOf(await loadCalibrationData(db, task, property), { accept: isGroundTruth });
    const cases = design.cases.filter(only);
    if (cases.length) found.push({ property, design, cases });
  }
  return found;
}

/** The rows of the trials that have gold. A sample may draw a trial, which still says nothing of traffic. */
async function labelledTrials({ db, task }: TaskReader) {
  const rows = await db.query<{ id: number }[]>`
    SELECT id FROM cases c WHERE task_id = ${task.id} AND scenario IS NOT NULL
      AND EXISTS (SELECT FROM gold WHERE case_id = c.id)`;
  return new Set(rows.map(({ id }) => id));
}

async function lastDemotion({ db, task }: TaskReader, scope: string | null) {
  const moves = await recordsOf(db, task.name, ["position.changed"]);
  return moves.findLast(({ event }) => event.scope === scope && rankOf(event.to) < rankOf(event.from))?.at ?? null;
}

type Wanted = { worker: string | null; scope: string | null; position: Position; inWindow: (it: GoldCase) => boolean };

/** What the pass-rate test reads of a worker that would stand at a position in a scope, with the gold behind it. */
export async function gatherPassRate(reader: TaskReader, { worker, scope, position, inWindow }: Wanted) {
  const { declaration, policy } = reader.task.state;
  const [trials, since] = [await labelledTrials(reader), await lastDemotion(reader, scope)];
  const isOwn = isWorkOf(worker, scope);
  const after = since === null ? -Infinity : Date.parse(since);
  // A property stays listed though all its gold is older than the demotion, since it may be what caused that.
  const cited = (await countedGold(reader, (it) => isOwn(it) && !trials.has(it.caseId))).map((it) => ({
    ...it,
    cases: it.cases.filter(({ occurredAt }) => occurredAt > after),
  }));
  const guards = guardsAt(declaration, position);
  const gold = cited.map(({ property, design, cases }) => ({
    property,
    ...countPassRate(design, cases, { guards, inWindow, policy, now: reader.now }),
  }));
  return { facts: { scope, gold, guards, since } satisfies PassRateFacts, cited };
}
