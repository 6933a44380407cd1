import type { Tx } from "@/lib/db";
import { toHex } from "@/lib/digest";
import type { CaseDetail } from "@/lib/schemas/case";
import type { GoldState } from "@/lib/schemas/evidence";
import { taskOperation } from "../operation";
import { caseLabels } from "./case-labels";
import { caseVerdicts } from "./case-verdicts";
import { caseContent, findCase } from "./find-case";
import { sightOf } from "./sight";

export const getCase = taskOperation("cases.read", async (context, { id }: { id: string }): Promise<CaseDetail> => {
  const { db, actor, task } = context;
  const found = await findCase(db, task, id);
  const sight = await sightOf(context);
  const blind = sight.held.has(found.id);
  const seesGold = sight.gold && !blind;
  return {
    id,
    ...caseContent(await db.caseText.findUnique({ where: { caseId: found.id } })),
    ...(blind && { metadata: null }),
    blind,
    class: found.class,
    scope: found.scope,
    worker: found.worker,
    scenario: found.scenario,
    trial: found.trial,
    occurredAt: found.occurredAt.toISOString(),
    subjectDigest: toHex(found.subjectDigest),
    verdicts: blind ? [] : await caseVerdicts(db, task, found.id),
    gold: seesGold ? await caseGold(db, found.id) : undefined,
    labels: seesGold ? await caseLabels(db, actor, found.id) : undefined,
  };
});

async function caseGold(db: Tx, caseId: number) {
  const rows = await db.gold.findMany({ where: { caseId }, orderBy: { property: "asc" } });
  return rows.map(({ property, state, settledAt }) => ({
    property,
    verdict: state as GoldState,
    settledAt: settledAt.toISOString(),
  }));
}
