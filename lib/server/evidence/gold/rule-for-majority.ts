import { chunks, groupBy } from "@/lib/common/collections";
import { goldOf, majorityOf } from "@/lib/rules/gold";
import type { MajorityRuled, MajorityRuling } from "@/lib/schemas/agreement";
import { personOf } from "@/lib/server/core/access/operation";
import { record } from "@/lib/server/core/ledger/record";
import { taskOperation, type TaskContext } from "@/lib/server/core/tasks/task-operation";
import { visibilityOf } from "@/lib/server/evidence/cases/visibility";
import { bumpGoldRevision } from "@/lib/server/evidence/revisions/gold-revision";
import type { Tx } from "@/lib/server/platform/db";
import { selectAsked, selectLiveLabels } from "./read-gold-inputs";
import { raterOf } from "./readers";
import { rulingRights } from "./who-may-rule";
import { findHumanEvaluator, writeLabels } from "./write-labels";

const STEP = 2_000;

type Ruling = NonNullable<ReturnType<typeof majorityOf>> & { caseId: number; selfRuled: boolean };

/**
 * The disputes that a majority settles. It leaves ties, cases that still wait for a reviewer, and those on which this
 * owner may not rule. A challenged ruling is left too, since an owner already weighed its labels and chose.
 */
export async function planMajority(db: Tx, context: TaskContext, property: string) {
  const { task, actor } = context;
  findHumanEvaluator(task, property);
  const where = { taskId: task.id, property, state: "disputed" };
  const disputes = await db.orm.gold.findMany({ where, select: { caseId: true }, orderBy: { caseId: "asc" } });
  const { held } = await visibilityOf({ ...context, db });
  const rulings: Ruling[] = [];
  for (const caseIds of chunks(
    disputes.map(({ caseId }) => caseId),
    STEP,
  )) {
    const askedOf = await db.run(selectAsked(task, property, caseIds));
    const rightOf = await rulingRights(db, task, actor.id, property, caseIds);
    for (const [caseId, live] of groupBy(await db.run(selectLiveLabels(property, caseIds)), (it) => it.caseId)) {
      const [majority, right] = [majorityOf(live), rightOf(caseId)];
      const isLeft = goldOf(live, askedOf(caseId))?.open || live.some((it) => it.adjudication) || held.has(caseId);
      if (majority && !isLeft && right !== "barred") rulings.push({ ...majority, caseId, selfRuled: right === "own" });
    }
  }
  const fails = rulings.filter(({ verdict }) => verdict === "fail").length;
  return { rulings, counts: { settled: rulings.length, fails, left: disputes.length - rulings.length } };
}

/** Rules every dispute of a property for its majority, as one act. With none to settle, it records nothing. */
export const ruleForMajority = taskOperation("gold.manage", (context, { property, reason }: MajorityRuling) =>
  context.db.transaction(async (tx): Promise<MajorityRuled> => {
    const { task, now } = context;
    const owner = personOf(context);
    await bumpGoldRevision(tx, task.id, []);
    const { rulings, counts } = await planMajority(tx, context, property);
    if (!rulings.length) return counts;
    const author = { userId: owner.id, rater: raterOf(owner.id), sighted: true, adjudication: true, byMajority: true };
    for (const part of chunks(rulings, STEP)) {
      const labels = part.map(({ votes, of, ...ruling }) => ({
        ...author,
        ...ruling,
        reason: `${votes} of ${of} said so.`,
      }));
      await writeLabels(tx, task, property, labels, now);
    }
    await record(tx, context, task.name, { type: "majority.ruled", property, reason, ...counts });
    return counts;
  }),
);
