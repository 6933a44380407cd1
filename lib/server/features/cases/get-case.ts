import { toHex } from "@/lib/common/digest";
import type { CaseDetail } from "@/lib/schemas/case";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { caseContent, findCase } from "@/lib/server/evidence/cases/find-case";
import { visibilityOf } from "@/lib/server/evidence/cases/visibility";
import { visibleGold } from "@/lib/server/evidence/gold/visible-gold";
import { caseVerdicts } from "./case-verdicts";

export const getCase = taskOperation("cases.read", async (context, { id }: { id: string }): Promise<CaseDetail> => {
  const { db, task } = context;
  const found = await findCase(db, task, id);
  const visibility = await visibilityOf(context);
  const blind = visibility.held.has(found.id);
  const seesGold = visibility.gold && !blind;
  return {
    id,
    ...caseContent(await db.orm.caseText.findUnique({ where: { caseId: found.id } })),
    ...(blind && { metadata: null }),
    blind,
    class: found.class,
    scope: found.scope,
    worker: found.worker,
    group: found.group,
    scenario: found.scenario,
    trial: found.trial,
    occurredAt: found.occurredAt.toISOString(),
    subjectDigest: toHex(found.subjectDigest),
    verdicts: blind ? [] : await caseVerdicts(db, task, found.id),
    ...(seesGold && (await visibleGold(context, found.id))),
  };
});
