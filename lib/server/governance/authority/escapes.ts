import { chunks } from "@/lib/common/collections";
import { allGold } from "@/lib/rules/calibration/calibrate";
import { isSettled } from "@/lib/rules/calibration/calibration-data";
import { rateOf } from "@/lib/rules/calibration/tally";
import { isPastHitl } from "@/lib/rules/declaration-change";
import { isJudge, placementOf } from "@/lib/rules/evaluators";
import { describeEscape, isEscaping } from "@/lib/rules/governance/eligibility";
import { goldTally } from "@/lib/rules/governance/gold-tallies";
import { inScope } from "@/lib/rules/governance/wording";
import { stepTo, type Finding } from "@/lib/rules/monitors/finding";
import type { TaskState } from "@/lib/rules/task-state";
import type { Rate } from "@/lib/schemas/common";
import type { Escape, WindowFacts } from "@/lib/schemas/motion-evidence";
import type { TaskEvaluator } from "@/lib/server/core/tasks/find-task";
import { calibrateJudge } from "@/lib/server/evidence/calibration/calibrate-judges";
import { loadCalibrationData } from "@/lib/server/evidence/calibration/load-calibration-data";
import { readWindow, sinceLastMove, verdictsIn } from "@/lib/server/governance/motions/case-window";
import type { Gathered, TaskReader } from "@/lib/server/governance/motions/gathered";
import { Prisma } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { clopperPearson, roganGladen } from "@/lib/stats";

type ScopePosition = TaskState["positions"][number];
export type FullWindow = Pick<Gathered, "gold" | "cases"> & { escape: Escape; window: WindowFacts };

/** The first full window in which too much bad work got through a scope, if there is one. */
export async function findEscape(reader: TaskReader, at: ScopePosition): Promise<FullWindow | null> {
  const { evaluators, state } = reader.task;
  const watching = evaluators.filter(
    (it) =>
      it.technique !== "human" &&
      it.authority === "blocking" &&
      placementOf(state.declaration, at.position, it) !== "blocking" &&
      !state.suspended.includes(it.key),
  );
  const windows = [
    ...[...new Set(evaluators.map((it) => it.property))].map((property) => () => allowedWindow(reader, at, property)),
    ...watching.map((evaluator) => () => judgedWindow(reader, at, evaluator)),
  ];
  for (const read of windows) {
    const found = await read();
    if (found && isEscaping(found.escape, state.policy)) return found;
  }
  return null;
}

/** Few enough that the embedded database is soon free again. */
const IDS_A_STATEMENT = 1_000;

/** The latest cases that the gate allowed at this position and that have counted gold. */
async function allowedWindow(
  reader: TaskReader,
  { scope, position, since }: ScopePosition,
  property: string,
): Promise<FullWindow | null> {
  const { db, task } = reader;
  const design = allGold(await loadCalibrationData(db, task, property)).overall;
  const labelled = design.cases.where((it) => isSettled(it) && (scope === null || it.scope === scope));
  const allowedIds: number[] = [];
  for (const part of chunks(
    labelled.map(({ caseId }) => caseId),
    IDS_A_STATEMENT,
  )) {
    const rows = await db.query<{ id: number }[]>`
      SELECT id FROM unnest(${arrayOf(part, "int")}) AS id WHERE EXISTS (SELECT FROM gate_answers a
        WHERE a.case_id = id AND a.decision = 'allow' AND a.position = ${position} AND a.at >= ${new Date(since)} OFFSET 0)`;
    allowedIds.push(...rows.map(({ id }) => id));
  }
  if (!allowedIds.length) return null;
  const allowed = Prisma.sql`c.id = ANY(${arrayOf(allowedIds, "int")})`;
  const { facts, members, ids } = await readWindow(reader, task.state.declaration.demotion.window, allowed);
  if (!facts.full) return null;
  const inWindow = new Set((await db.query<{ id: number }[]>`SELECT id FROM ${members} c`).map(({ id }) => id));
  const cases = labelled.filter(({ caseId }) => inWindow.has(caseId));
  const { estimate, lower, upper } = rateOf(goldTally(design, cases, "fail"));
  const escape = { property, evaluator: null, failRate: { estimate, lower, upper } };
  return { escape, window: facts, gold: [{ property, cases }], cases: ids };
}

/** The latest cases that an evaluator passed or failed. */
async function judgedWindow(
  reader: TaskReader,
  { scope }: ScopePosition,
  evaluator: TaskEvaluator,
  among = Prisma.sql`true`,
): Promise<FullWindow | null> {
  const { task } = reader;
  const judged = Prisma.sql`${sinceLastMove(task, scope)} AND ${among} AND EXISTS (SELECT FROM verdicts v
    WHERE v.case_id = c.id AND v.evaluator_id = ${evaluator.id} AND v.counted AND v.verdict IN ('pass', 'fail'))`;
  const { facts, members, ids } = await readWindow(reader, task.state.declaration.demotion.window, judged);
  if (!facts.full) return null;
  const { fail } = await verdictsIn(reader, members, evaluator.id);
  const failRate = isJudge(evaluator)
    ? await correctedFailRate(reader, evaluator, fail, facts.cases)
    : clopperPearson({ successes: fail, trials: facts.cases });
  return (
    failRate && {
      escape: { property: evaluator.property, evaluator: evaluator.key, failRate },
      window: facts,
      cases: ids,
    }
  );
}

/** A judge's own fail rate is biased by its mistakes. Null where its calibration cannot correct that. */
async function correctedFailRate(
  { db, task, now }: TaskReader,
  judge: TaskEvaluator,
  judgeFails: number,
  judged: number,
): Promise<Rate | null> {
  const { calibration, standing } = (await calibrateJudge(db, task, judge, now))!;
  const { tpr, tnr } = calibration.overall;
  if (standing.status === "uncalibrated" || tpr.estimate === null || tnr.estimate === null) return null;
  const counts = { goldFailCount: tpr.effectiveCount, goldPassCount: tnr.effectiveCount };
  const { passRate } = roganGladen({ judgeFails, judged, tpr: tpr.estimate, tnr: tnr.estimate, ...counts });
  return passRate && { estimate: 1 - passRate.estimate!, lower: 1 - passRate.upper, upper: 1 - passRate.lower };
}

/** The gate allowed it, or was never asked. */
const GOT_THROUGH = Prisma.sql`coalesce((SELECT bool_or(decision = 'allow') FROM gate_answers WHERE case_id = c.id), true)`;

/** An adviser that finds too much bad work among what got through only alerts. */
export async function watchAdvisers(reader: TaskReader): Promise<Finding[]> {
  const { name, evaluators, state } = reader.task;
  const findings: Finding[] = [];
  for (const at of state.positions.filter(({ position }) => isPastHitl(position))) {
    for (const adviser of evaluators.filter((it) => it.technique !== "human" && it.authority === "advisory")) {
      const found = await judgedWindow(reader, at, adviser, GOT_THROUGH);
      if (!found || !isEscaping(found.escape, state.policy)) continue;
      findings.push({
        kind: "escapes",
        severity: "warning",
        evaluator: adviser.key,
        class: null,
        subject: at.scope ?? undefined,
        title: `An adviser finds too much bad work${inScope(at.scope)}`,
        message: `${describeEscape(found.escape, state.policy)} It is advisory, so the task keeps its position.`,
        nextStep: stepTo("Consider a demotion", name, "governance"),
      });
    }
  }
  return findings;
}
