import type { DraftMistakeQuery, MistakeKind, Trial } from "@/lib/schemas/workbench";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { groupsBuiltFrom } from "@/lib/server/evidence/holdout/built-from";
import { Prisma } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { findRunnable } from "@/lib/server/work/runner/find-runnable";
import { describeMistakes } from "./describe-cases";
import { mistakeKind, readTrial } from "./read-trial";

const CASES_TIMED = 1_000;

/** How a draft has done on the working labels: its mistakes, rates, cost and latency. */
export const getTrial = taskOperation("gold.read", async (context, { id }: { id: string }): Promise<Trial> => {
  const { db, task } = context;
  const runnable = await findRunnable(db, task, id);
  const { judged, outcomes, ratesOf } = await readTrial(context, runnable);
  const count = (kind: MistakeKind) => judged.filter((it) => mistakeKind(it) === kind).length;
  const attempts = runnable.declared
    ? Prisma.sql`verdicts WHERE evaluator_id = ${runnable.declared.id}`
    : Prisma.sql`draft_verdicts WHERE runnable_id = ${runnable.id}`;
  const newest = judged.slice(-CASES_TIMED).map((it) => it.caseId);
  const [spent] = await db.query<[Pick<Trial, "costUsd" | "latencyMs">]>`
    SELECT avg(cost_usd) AS "costUsd", percentile_cont(0.5) WITHIN GROUP (ORDER BY latency_ms) AS "latencyMs"
    FROM ${attempts} AND case_id = ANY(${arrayOf(newest, "int")}) AND verdict <> 'error'`;
  return {
    judged: judged.length,
    missed: count("missed"),
    falseAlarms: count("falseAlarms"),
    undecided: count("undecided"),
    ...ratesOf(runnable.key, outcomes, await groupsBuiltFrom(db, [runnable.id])),
    ...spent,
  };
});

/** The cases with working gold that it did not get right, the oldest first. */
export const listDraftMistakes = taskOperation(
  "gold.read",
  async (context, { id, kind, cursor, limit }: DraftMistakeQuery & { id: string }) => {
    const runnable = await findRunnable(context.db, context.task, id);
    const { judged } = await readTrial(context, runnable);
    const left = judged.filter((it) => it.caseId > cursor && (kind ? mistakeKind(it) === kind : mistakeKind(it)));
    const page = left.slice(0, limit);
    return {
      mistakes: await describeMistakes(context.db, runnable, page),
      nextCursor: left.length > limit ? String(page.at(-1)!.caseId) : null,
    };
  },
);
