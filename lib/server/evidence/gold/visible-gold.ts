import { can } from "@/lib/rules/permissions";
import type { CaseDetail } from "@/lib/schemas/case";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { sealedProperties } from "@/lib/server/evidence/holdout/seals";
import { caseGold } from "./case-gold";
import { caseLabels } from "./case-labels";

/**
 * A case's gold and labels as the caller may see them. Of a sealed property that is their own labels, or everything
 * while they may rule on its dispute and once they have.
 */
export async function visibleGold(
  context: TaskContext,
  caseId: number,
): Promise<Pick<CaseDetail, "gold" | "labels" | "sealed">> {
  const { db, actor } = context;
  const [gold, labels] = [await caseGold(context, caseId), await caseLabels(db, actor, caseId)];
  const sealed = await sealedProperties(db, caseId);
  const rulesOn = (property: string) =>
    can(actor, "gold.manage") &&
    (gold.some((it) => it.property === property && it.dispute && it.ruling !== "barred") ||
      labels.some((it) => it.property === property && it.adjudication && it.own && !it.byMajority));
  const hidden = sealed.filter((property) => !rulesOn(property));
  return {
    gold: gold.filter(({ property }) => !hidden.includes(property)),
    labels: labels.filter(({ property, own, byMajority }) => (own && !byMajority) || !hidden.includes(property)),
    sealed,
  };
}
