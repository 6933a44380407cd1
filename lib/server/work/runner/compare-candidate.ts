import { allGold } from "@/lib/rules/calibration/calibrate";
import { Cases } from "@/lib/rules/calibration/cases";
import { measureJudge } from "@/lib/rules/calibration/measure";
import { isBlockingJudge, isJudge } from "@/lib/rules/evaluators";
import type { Outcome } from "@/lib/schemas/ingest";
import type { Comparison, Moved } from "@/lib/schemas/runnable";
import { storedString } from "@/lib/schemas/stored";
import { findEvaluator, type Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { toRate } from "@/lib/server/evidence/calibration/get-calibration";
import { loadCalibrationData } from "@/lib/server/evidence/calibration/load-calibration-data";
import { visibilityOf } from "@/lib/server/evidence/cases/visibility";
import { Prisma, type Tx } from "@/lib/server/platform/db";
import { findRunnable, type Runnable } from "./find-runnable";
import { attemptsOf, casesOf } from "./pending-cases";
import { parseJudgement } from "./store-judgements";

const CASES_LISTED = 100;

type Row = { caseId: number; id: string; gold: "pass" | "fail"; candidate: Outcome; incumbent: Outcome | null };

/** The judge that holds authority over the property or, if none does, the last one declared before the candidate. */
function incumbentOf(task: Task, { key, identity }: Runnable) {
  const judges = task.evaluators.filter((it) => isJudge(it) && it.property === identity.property && it.key !== key);
  return judges.find(isBlockingJudge) ?? judges.at(-1);
}

/** A candidate against gold and against the incumbent, on the cases that it has judged so far. */
export const compareCandidate = taskOperation(
  "gold.read",
  async (context, { id, against }: { id: string; against?: string }): Promise<Comparison> => {
    const { db, task } = context;
    const candidate = await findRunnable(db, task, id);
    const { key, identity } = candidate;
    const incumbent = against ? findEvaluator(task, against) : incumbentOf(task, candidate);
    const counted = (attempts: Prisma.Sql) =>
      Prisma.sql`(SELECT verdict::text FROM (${attempts} AND case_id = page.id) a ORDER BY verdict = 'error', attempt LIMIT 1)`;
    const all = await db.query<(Row | { candidate: null })[]>`
      SELECT page.id AS "caseId", (SELECT external_id FROM cases WHERE id = page.id) AS id,
        (SELECT state FROM gold WHERE case_id = page.id AND property = ${identity.property}) AS gold,
        ${counted(attemptsOf(candidate))} AS candidate,
        ${counted(Prisma.sql`SELECT * FROM verdicts WHERE evaluator_id = ${incumbent?.id ?? 0}`)} AS incumbent
      FROM (${casesOf("gold", candidate)}) page ORDER BY page.id`;
    const { held } = await visibilityOf(context);
    const judged = all.filter((row): row is Row => row.candidate !== null && !held.has(row.caseId));
    const compared = judged.filter((row) => row.incumbent !== null);

    // Rates come from the code that calibrates, with the candidate's verdicts laid over the same counted gold.
    const design = allGold(await loadCalibrationData(db, task, identity.property)).overall;
    const outcomes = new Map(judged.map((row) => [row.caseId, row.candidate]));
    const cases = [...design.cases].flatMap((it) => {
      const outcome = outcomes.get(it.caseId);
      return outcome ? { ...it, verdicts: { ...it.verdicts, [key]: { outcome, at: it.occurredAt, score: null } } } : [];
    });
    const rates = (incumbent ? [key, incumbent.key] : [key]).map((evaluator) => {
      const { tpr, tnr } = measureJudge(design, Cases.of(cases), evaluator, task.state.policy);
      return { evaluator, tpr: toRate(tpr), tnr: toRate(tnr) };
    });
    const list = (rows: Row[]) => listCases(db, candidate, rows);
    return {
      incumbent: incumbent?.key ?? null,
      judged: judged.length,
      compared: compared.length,
      fixed: await list(compared.filter((it) => it.candidate === it.gold && it.incumbent !== it.gold)),
      broke: await list(compared.filter((it) => it.candidate !== it.gold && it.incumbent === it.gold)),
      wrong: await list(judged.filter((it) => it.candidate !== it.gold)),
      rates,
    };
  },
);

async function listCases(db: Tx, { id: runnableId, declared }: Runnable, rows: Row[]): Promise<Moved> {
  const listed = rows.slice(0, CASES_LISTED);
  const wanted = { caseId: { in: listed.map((it) => it.caseId) } };
  const orderBy = { attempt: "asc" } as const;
  const reasons = new Map(
    declared
      ? (await db.orm.verdictText.findMany({ where: { ...wanted, evaluatorId: declared.id }, orderBy })).map((it) => [
          it.caseId,
          storedString(it.reason),
        ])
      : (await db.orm.draftVerdictText.findMany({ where: { ...wanted, runnableId }, orderBy })).map((it) => [
          it.caseId,
          parseJudgement(it.judgement).reason ?? null,
        ]),
  );
  return {
    count: rows.length,
    cases: listed.map(({ caseId, ...row }) => ({ ...row, reason: reasons.get(caseId) ?? null })),
  };
}
