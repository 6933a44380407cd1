import { disputeCause, goldOf } from "@/lib/rules/gold";
import { can } from "@/lib/rules/permissions";
import type { CaseGold } from "@/lib/schemas/case";
import { goldStateSchema } from "@/lib/schemas/ingest";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { selectAsked, selectLiveLabels } from "./read-gold-inputs";
import { rulingRights } from "./who-may-rule";

/** A case's gold for each property, with why it is disputed and whether the caller may rule on it. */
export async function caseGold({ db, actor, task }: TaskContext, caseId: number): Promise<CaseGold[]> {
  const rows = await db.orm.gold.findMany({ where: { caseId }, orderBy: { property: "asc" } });
  const described = rows.map(async ({ property, state, settledAt }) => {
    const live = await db.run(selectLiveLabels(property, [caseId]));
    const asked = (await db.run(selectAsked(task, property, [caseId])))(caseId);
    const rightOf = can(actor, "gold.manage") ? await rulingRights(db, task, actor.id, property, [caseId]) : undefined;
    return {
      property,
      verdict: goldStateSchema.parse(state),
      settledAt: settledAt.toISOString(),
      dispute: state === "disputed" ? disputeCause(live, asked) : null,
      unconfirmed: goldOf(live, asked)?.followUp === "confirmation",
      ruling: rightOf?.(caseId),
    };
  });
  return Promise.all(described);
}
