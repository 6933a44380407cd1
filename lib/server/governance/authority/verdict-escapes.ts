import { groupBy } from "@/lib/common/collections";
import { groupOf } from "@/lib/rules/calibration/groups";
import { isJudge } from "@/lib/rules/evaluators";
import { judgedFailRate, LATEST_VERDICTS } from "@/lib/rules/governance/demotion";
import { guardsAt } from "@/lib/rules/governance/pass-rate-test";
import type { JudgedCounts } from "@/lib/schemas/motion-evidence";
import type { Task, TaskEvaluator } from "@/lib/server/core/tasks/find-task";
import { calibrateJudge } from "@/lib/server/evidence/calibration/calibrate-judges";
import { readWindow, sinceLastMove, verdictsIn } from "@/lib/server/governance/motions/case-window";
import type { TaskReader } from "@/lib/server/governance/motions/gathered";
import { Prisma } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { designEffect } from "@/lib/stats";
import type { FoundEscape, ScopePosition } from "./gold-escapes";

// What an evaluator that does not gate says of the work that got through.

/** A condition on `cases c`: the gate allowed it or, if it was never asked, no gating evaluator failed it. */
function gotThrough({ state, evaluators }: Task, { position }: ScopePosition) {
  const keys = guardsAt(state.declaration, position);
  const guards = evaluators.filter(({ key }) => keys.includes(key)).map(({ id }) => id);
  return Prisma.sql`coalesce((SELECT bool_or(decision = 'allow') FROM gate_answers WHERE case_id = c.id),
    NOT EXISTS (SELECT FROM verdicts WHERE case_id = c.id AND evaluator_id = ANY(${arrayOf(guards, "int")})
      AND counted AND verdict = 'fail' OFFSET 0))`;
}

/**
 * The latest cases that got through and that an evaluator passed or failed: the declared window, once it is full, or
 * up to the latest thousand. Null too for a judge whose calibration cannot correct its share of fails.
 */
export async function judgedCases(
  reader: TaskReader,
  at: ScopePosition,
  evaluator: TaskEvaluator,
  kind: "verdict_window" | "latest_verdicts",
): Promise<FoundEscape | null> {
  const { task } = reader;
  const correction = isJudge(evaluator) ? await correctionOf(reader, evaluator) : null;
  if (isJudge(evaluator) && !correction) return null;
  const judged = Prisma.sql`${sinceLastMove(task, at.scope)} AND ${gotThrough(task, at)} AND EXISTS (SELECT FROM verdicts v
    WHERE v.case_id = c.id AND v.evaluator_id = ${evaluator.id} AND v.counted AND v.verdict IN ('pass', 'fail'))`;
  const isDeclared = kind === "verdict_window";
  const span = isDeclared
    ? task.state.declaration.demotion.window
    : ({ kind: "cases", size: LATEST_VERDICTS } as const);
  const { facts, members, ids } = await readWindow(reader, span, judged);
  if (isDeclared ? !facts.full : !facts.cases) return null;
  // Of a declared window only the share is used, and groups do not move that.
  const counts = isDeclared
    ? { fails: (await verdictsIn(reader, members, evaluator.id)).fail, judged: facts.cases, designEffect: 1 }
    : await countByGroup(reader, members, evaluator);
  const observed = { kind, ...counts, correction };
  const escape = {
    property: evaluator.property,
    evaluator: evaluator.key,
    failRate: judgedFailRate(observed),
    observed,
  };
  return { escape, window: facts, cases: ids };
}

async function correctionOf({ db, task, now }: TaskReader, judge: TaskEvaluator): Promise<JudgedCounts["correction"]> {
  const { calibration, standing } = (await calibrateJudge(db, task, judge, now))!;
  const { tpr, tnr } = calibration.overall;
  if (standing.status === "uncalibrated" || tpr.estimate === null || tnr.estimate === null) return null;
  return { tpr: tpr.estimate, tnr: tnr.estimate, goldFailCount: tpr.effectiveCount, goldPassCount: tnr.effectiveCount };
}

async function countByGroup({ db, task }: TaskReader, members: Prisma.Sql, { id }: TaskEvaluator) {
  const rows = await db.query<(Parameters<typeof groupOf>[0] & { failed: boolean })[]>`
    SELECT c.group_name AS "group", c.scenario, encode(c.input_digest, 'hex') AS "inputDigest",
      encode(c.subject_digest, 'hex') AS "subjectDigest", v.verdict = 'fail' AS failed
    FROM ${members} c JOIN verdicts v ON v.case_id = c.id AND v.evaluator_id = ${id} AND v.counted`;
  const { variedInputs } = await db.orm.taskRevision.findUniqueOrThrow({ where: { taskId: task.id } });
  const byInput = variedInputs && task.state.policy.groupBy === "input";
  const failsIn = (cases: typeof rows) => cases.filter(({ failed }) => failed).length;
  const groups = [...groupBy(rows, (it) => groupOf(it, byInput)).values()];
  return {
    fails: failsIn(rows),
    judged: rows.length,
    ...designEffect({ groups: groups.map((cases) => ({ hits: failsIn(cases), size: cases.length })) }),
  };
}
