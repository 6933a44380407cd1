import type { MajorityPreview, MajorityRuling } from "@/lib/schemas/agreement";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { previewRates } from "@/lib/server/evidence/calibration/preview-rates";
import { planMajority } from "@/lib/server/evidence/gold/rule-for-majority";

/** What ruling for the majority would settle, and do to each judge's rates and status. It only reads. */
export const previewMajority = taskOperation(
  "gold.manage",
  async (context, { property }: Pick<MajorityRuling, "property">): Promise<MajorityPreview> => {
    const { rulings, counts } = await planMajority(context.db, context, property);
    const verdicts = new Map(rulings.map(({ caseId, verdict }) => [caseId, verdict]));
    const evaluators = await previewRates(context, property, ({ caseId, gold }) =>
      gold && verdicts.has(caseId) ? { ...gold, state: verdicts.get(caseId)! } : gold,
    );
    return { ...counts, evaluators };
  },
);
