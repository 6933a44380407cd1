import { entry } from "@/lib/common/collections";
import { formatList } from "@/lib/common/format";
import { conflict } from "@/lib/common/problem";
import type { DrawnCase, GoldFacts } from "@/lib/rules/calibration/calibration-data";
import { goldOf } from "@/lib/rules/gold";
import type { NewVoid, VoidPreview, VoidTarget } from "@/lib/schemas/void";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { previewRates } from "@/lib/server/evidence/calibration/preview-rates";
import { selectAsked } from "@/lib/server/evidence/gold/read-gold-inputs";
import {
  applyVoid,
  countCases,
  labelsToVoid,
  planVoid,
  type VoidableLabel,
} from "@/lib/server/evidence/gold/void-labels";
import { bumpGoldRevision } from "@/lib/server/evidence/revisions/gold-revision";
import type { Tx } from "@/lib/server/platform/db";
import { lockLedger } from "@/lib/server/platform/db/locks";
import { decisionsCiting } from "./citations";

const citing = (db: Tx, task: Task, labels: VoidableLabel[]) =>
  decisionsCiting(
    db,
    task.id,
    labels.map(({ id }) => id),
  );

/** An owner voids labels alone, until a decision has cited any of them. */
export const voidLabels = taskOperation("gold.manage", (context, request: NewVoid) =>
  context.db.transaction(async (tx) => {
    const { task } = context;
    await bumpGoldRevision(tx, task.id, []);
    await lockLedger(tx);
    const decisions = await citing(tx, task, await labelsToVoid(tx, task, request.target));
    if (decisions.length) {
      const which = `${decisions.length > 1 ? "Decisions" : "Decision"} ${formatList(decisions.map(String))}`;
      throw conflict("motion_required", `${which} cited these labels, so voiding them takes a motion.`, { decisions });
    }
    return applyVoid(tx, context, task, request);
  }),
);

/** What voiding would do to each judge's rates and status. It only reads. */
export const previewVoid = taskOperation(
  "gold.read",
  async (context, { target }: { target: VoidTarget }): Promise<VoidPreview> => {
    const { db, task } = context;
    const labels = await labelsToVoid(db, task, target);
    const evaluators: VoidPreview["evaluators"] = [];
    for (const [property, changes] of await goldAfterVoid(db, task, target)) {
      const goldAfter = ({ caseId, position, gold }: DrawnCase) => {
        const after = changes.get(caseId);
        if (!after) return gold;
        return after.gold && gold && !(after.undrawn && position === 0) ? { ...gold, ...after.gold } : null;
      };
      evaluators.push(...(await previewRates(context, property, goldAfter)));
    }
    const motionRequired = (await citing(db, task, labels)).length > 0;
    return { labels: labels.length, cases: countCases(labels), motionRequired, evaluators };
  },
);

type GoldAfter = { gold: Pick<GoldFacts, "state" | "labelledAt" | "importId"> | null; undrawn: boolean };

/** The gold of each case that the void changes, by property. */
async function goldAfterVoid(db: Tx, task: Task, target: VoidTarget) {
  const changes = new Map<string, Map<number, GoldAfter>>();
  for await (const { property, left, undrawn } of planVoid(db, task, target)) {
    const after = entry(changes, property, () => new Map<number, GoldAfter>());
    const dropped = new Set(undrawn);
    const askedOf = await db.run(selectAsked(task, property, [...left.keys()]));
    for (const [caseId, live] of left) {
      const asked = askedOf(caseId);
      const state = goldOf(live, asked)?.state ?? "pending";
      const [labelledAt, importId] = [Number(live[0]?.createdAt ?? asked.skippedAt), live[0]?.importId ?? null];
      after.set(caseId, {
        gold: state === "pending" ? null : { state, labelledAt, importId },
        undrawn: dropped.has(caseId),
      });
    }
  }
  return changes;
}
