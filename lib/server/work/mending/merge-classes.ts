import { plural } from "@/lib/common/format";
import { quote } from "@/lib/common/problem";
import { isGoverned } from "@/lib/rules/declaration-change";
import { shownClass } from "@/lib/rules/mending";
import type { ActOf } from "@/lib/schemas/mending";
import { settleDisagreement } from "@/lib/server/evidence/gold/disagreement";
import { bumpGoldRevision } from "@/lib/server/evidence/revisions/gold-revision";
import { Prisma, type Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { PAGE } from "./imported-rows";
import { NO_OBSTACLE, refused, whyBusy, type Plan, type Planner } from "./plan";
import { countCases } from "./plan-task-change";
import { markMended, type Steps } from "./steps";

export async function planMerge(planner: Planner, { from, into }: ActOf<"merge">): Promise<Plan> {
  const { db, task } = planner;
  const summary = `Merge the class ${from} into ${into}`;
  const busy = await whyBusy(planner);
  if (busy) return refused(summary, "task_busy", busy);
  if (from === into) return refused(summary, "same_class", "Choose two different classes.");
  const [cases, joined] = [await countCases(planner, from), await countCases(planner, into)];
  if (!cases || !joined || shownClass(task.state, into) !== into)
    return refused(summary, "unknown_class", `${task.name} has no case of the class ${quote(cases ? into : from)}.`);
  const reserved = await db.orm.classReviewer.count({ where: { taskId: task.id, class: { in: [from, into] } } });
  return {
    ...NO_OBSTACLE,
    summary,
    effects: [
      `${plural(cases, "case")} of ${from} will be shown as ${into}, which has ${plural(joined, "case")} now. So will any that arrive later.`,
      "Rates, samples, queues and the gate treat the two as one class. They cannot be parted again.",
      ...(reserved ? ["Only the reviewers named for either class will be served its cases."] : []),
    ],
    motionBecause: isGoverned(task.state)
      ? "The gate holds a class on which a judge that can stop cases is below its bar or people disagree, and merging could hide one."
      : null,
    event: { type: "classes.merged", from, into, cases },
  };
}

/** Moves the cases a page a step, and then all that is kept by class. Each case keeps the class that it was sent with. */
export const mergeSteps = ({ from, into }: { from: string; into: string }): Steps => [
  async ({ tx, task, cursor }) => {
    const page = await tx.query<{ id: number; moves: boolean }[]>`
      SELECT id, class = ${from} AS moves FROM cases WHERE task_id = ${task.id} AND id > ${cursor} ORDER BY id LIMIT ${2 * PAGE}`;
    const ids = arrayOf(
      page.filter(({ moves }) => moves).map(({ id }) => id),
      "int",
    );
    await tx.execute`UPDATE cases SET sent_class = coalesce(sent_class, class), class = ${into} WHERE id = ANY(${ids})`;
    return page[2 * PAGE - 1]?.id;
  },
  async ({ tx, task }) => {
    await bumpGoldRevision(tx, task.id, []);
    await mergeRollups(tx, task.id, from, into);
    const where = { taskId: task.id, class: from };
    await tx.orm.queueItem.updateMany({ where, data: { class: into } });
    await tx.orm.sample.updateMany({ where, data: { class: into } });
    await tx.execute`UPDATE sample_budgets SET design = jsonb_set(design, '{class}', to_jsonb(${into}::text))
      WHERE task_id = ${task.id} AND design ->> 'class' = ${from}`;
    await tx.execute`
      WITH moved AS (DELETE FROM class_reviewers WHERE task_id = ${task.id} AND class = ${from} RETURNING user_id)
      INSERT INTO class_reviewers (task_id, class, user_id) SELECT ${task.id}::int, ${into}::text, user_id FROM moved
      ON CONFLICT DO NOTHING`;
    const overlapped = await tx.query<{ property: string; caseId: number }[]>`
      WITH moved AS (UPDATE overlapped_cases SET class = ${into} WHERE task_id = ${task.id} AND class = ${from} RETURNING *)
      SELECT property, min(case_id) AS "caseId" FROM moved GROUP BY property`;
    await tx.orm.disagreement.deleteMany({ where });
    // One case of a class is enough to have the class counted again.
    for (const { property, caseId } of overlapped) await settleDisagreement(tx, task.id, property, [caseId]);
    await markMended(tx, task);
  },
];

async function mergeRollups(tx: Tx, taskId: number, from: string, into: string) {
  const merge = (table: string, owner: string, owned: Prisma.Sql, sums: string[]) => {
    const [name, key] = [Prisma.raw(table), Prisma.raw(`${owner}, day, scope, worker`)];
    const added = Prisma.raw(sums.map((it) => `${it} = ${table}.${it} + excluded.${it}`).join());
    return tx.execute`WITH moved AS (DELETE FROM ${name} WHERE ${owned} AND class = ${from} RETURNING *)
      INSERT INTO ${name} (class, ${key}, ${Prisma.raw(sums.join())})
      SELECT ${into}::text, ${key}, ${Prisma.raw(sums.join())} FROM moved ON CONFLICT (class, ${key}) DO UPDATE SET ${added}`;
  };
  await merge("case_days", "task_id", Prisma.sql`task_id = ${taskId}`, ["cases"]);
  const ofTask = Prisma.sql`evaluator_id IN (SELECT id FROM evaluators WHERE task_id = ${taskId})`;
  await merge(
    "verdict_days",
    "evaluator_id",
    ofTask,
    "pass fail abstained error cost_usd costed latency_ms timed".split(" "),
  );
}
