import { chunks } from "@/lib/common/collections";
import { allGold } from "@/lib/rules/calibration/calibrate";
import { isSettled } from "@/lib/rules/calibration/calibration-data";
import type { Cases } from "@/lib/rules/calibration/cases";
import type { Design } from "@/lib/rules/calibration/design";
import { rateOf } from "@/lib/rules/calibration/tally";
import { demotionAlarm, demotionSteps } from "@/lib/rules/governance/demotion";
import { goldTally } from "@/lib/rules/governance/gold-tallies";
import type { TaskState } from "@/lib/rules/task-state";
import type { Escape, WindowFacts } from "@/lib/schemas/motion-evidence";
import { loadCalibrationData } from "@/lib/server/evidence/calibration/load-calibration-data";
import { readWindow } from "@/lib/server/governance/motions/case-window";
import type { Gathered, TaskReader } from "@/lib/server/governance/motions/gathered";
import { Prisma } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";

// What people's labels say of the work that the gate allowed.

export type ScopePosition = TaskState["positions"][number];
export type FoundEscape = Pick<Gathered, "gold" | "cases"> & { escape: Escape; window: WindowFacts };
export type AllowedGold = { property: string; design: Design; cases: Cases };

/** Few enough that the embedded database is soon free again. */
const IDS_A_STATEMENT = 1_000;

const rowsOf = (cases: Cases) => cases.map(({ caseId }) => caseId);

/** For each property, the traffic with counted gold that the gate has allowed since the scope last moved. */
export async function allowedGold({ db, task }: TaskReader, { scope, position, since }: ScopePosition) {
  const found: AllowedGold[] = [];
  for (const property of new Set(task.evaluators.map((it) => it.property))) {
    const design = allGold(await loadCalibrationData(db, task, property)).overall;
    const labelled = design.cases.where((it) => isSettled(it) && (scope === null || it.scope === scope));
    const allowed = new Set<number>();
    for (const part of chunks(rowsOf(labelled), IDS_A_STATEMENT)) {
      const rows = await db.query<{ id: number }[]>`
        SELECT id FROM unnest(${arrayOf(part, "int")}) AS wanted(id) WHERE EXISTS (
          SELECT FROM gate_answers a JOIN cases c ON c.id = a.case_id AND c.scenario IS NULL
          WHERE a.case_id = wanted.id AND a.decision = 'allow' AND a.position = ${position}
            AND a.at >= ${new Date(since)} OFFSET 0)`;
      for (const { id } of rows) allowed.add(id);
    }
    if (allowed.size) found.push({ property, design, cases: labelled.filter(({ caseId }) => allowed.has(caseId)) });
  }
  return found;
}

const among = (cases: Cases) => Prisma.sql`c.id = ANY(${arrayOf(rowsOf(cases), "int")})`;

function failsIn(design: Design, cases: Cases) {
  const tally = goldTally(design, cases, "fail");
  const { estimate, lower, upper } = rateOf(tally);
  return { tally, failRate: { estimate, lower, upper } };
}

/** The run of labels that sets off the CUSUM, if there is one. */
export async function goldAlarm(
  reader: TaskReader,
  { property, design, cases }: AllowedGold,
): Promise<FoundEscape | null> {
  const { steps, caseIds } = demotionSteps(design, cases, reader.now);
  const alarm = demotionAlarm(steps, reader.task.state.policy.maxEscapeRate);
  if (!alarm) return null;
  const rows = new Set(caseIds.slice(alarm.from, alarm.to));
  const run = cases.filter(({ caseId }) => rows.has(caseId));
  const { facts, ids } = await readWindow(reader, { kind: "cases", size: run.length }, among(run));
  const observed = { kind: "cusum", steps: steps.slice(alarm.from, alarm.to) } as const;
  const escape = { property, evaluator: null, failRate: failsIn(design, run).failRate, observed };
  return { escape, window: facts, gold: [{ property, cases: run }], cases: ids };
}

/** The declared window of these cases, if it is full. */
export async function goldWindow(
  reader: TaskReader,
  { property, design, cases }: AllowedGold,
): Promise<FoundEscape | null> {
  const { facts, ids, holds } = await readWindow(reader, reader.task.state.declaration.demotion.window, among(cases));
  if (!facts.full) return null;
  const members = cases.filter(holds);
  const { tally, failRate } = failsIn(design, members);
  const escape = { property, evaluator: null, failRate, observed: { kind: "gold_window", tally } as const };
  return { escape, window: facts, gold: [{ property, cases: members }], cases: ids };
}
