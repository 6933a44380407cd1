import type { Tx } from "@/lib/db";
import { toHex } from "@/lib/digest";
import { can } from "@/lib/rules/permissions";
import type { CaseDetail } from "@/lib/schemas/case";
import type { GoldState } from "@/lib/schemas/evidence";
import { taskOperation } from "../operation";
import { caseVerdicts } from "./case-verdicts";
import { caseContent, findCase } from "./find-case";

export const getCase = taskOperation(
  "cases.read",
  async ({ db, actor, task }, { id }: { id: string }): Promise<CaseDetail> => {
    const found = await findCase(db, task, id);
    return {
      id,
      ...caseContent(await db.caseText.findUnique({ where: { caseId: found.id } })),
      class: found.class,
      scope: found.scope,
      worker: found.worker,
      scenario: found.scenario,
      trial: found.trial,
      occurredAt: found.occurredAt.toISOString(),
      subjectDigest: toHex(found.subjectDigest),
      verdicts: await caseVerdicts(db, task, found.id),
      gold: can(actor, "gold.read") ? await caseGold(db, found.id) : undefined,
    };
  },
);

async function caseGold(db: Tx, caseId: number) {
  const rows = await db.gold.findMany({ where: { caseId }, orderBy: { property: "asc" } });
  return rows.map(({ property, state, settledAt }) => ({
    property,
    verdict: state as GoldState,
    settledAt: settledAt.toISOString(),
  }));
}
