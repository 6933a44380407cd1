import { entry } from "@/lib/common/collections";
import { formatList } from "@/lib/common/format";
import { conflict } from "@/lib/common/problem";
import { calibrate, type Calibration } from "@/lib/rules/calibration/calibrate";
import type { CalibrationData, GoldFacts } from "@/lib/rules/calibration/calibration-data";
import { statusOf } from "@/lib/rules/calibration/status";
import { goldOf } from "@/lib/rules/gold";
import type { NewVoid, VoidPreview, VoidTarget } from "@/lib/schemas/void";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { calibrateJudges } from "@/lib/server/evidence/calibration/calibrate-judges";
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
  async ({ db, task, now }, { target }: { target: VoidTarget }): Promise<VoidPreview> => {
    const { policy } = task.state;
    const labels = await labelsToVoid(db, task, target);
    const judges = await calibrateJudges(db, task, now);
    const standing = ({ overall, drift }: Calibration) => ({
      status: statusOf(overall, policy, now, drift.standingAlarm !== null).status,
      pairs: overall.pairs,
      tpr: overall.tpr,
      tnr: overall.tnr,
    });
    const evaluators: VoidPreview["evaluators"] = [];
    for (const [property, changed] of await goldAfterVoid(db, task, target)) {
      const affected = judges.filter(({ judge }) => judge.property === property);
      if (!affected.length) continue;
      const left = calibrationDataWith(affected[0]!.calibrationData, changed);
      for (const { judge, calibration } of affected) {
        const after = standing(calibrate(left, judge, policy, now));
        evaluators.push({ key: judge.key, before: standing(calibration), after });
      }
    }
    const motionRequired = (await citing(db, task, labels)).length > 0;
    return { labels: labels.length, cases: countCases(labels), motionRequired, evaluators };
  },
);

type GoldAfter = Pick<GoldFacts, "state" | "labelledAt" | "importId"> | null;

/** The gold of each case that the void changes, by property. */
async function goldAfterVoid(db: Tx, task: Task, target: VoidTarget) {
  const changes = new Map<string, Map<number, GoldAfter>>();
  for await (const { property, left } of planVoid(db, task, target)) {
    const after = entry(changes, property, () => new Map<number, GoldAfter>());
    const askedOf = await db.run(selectAsked(task, property, [...left.keys()]));
    for (const [caseId, live] of left) {
      const asked = askedOf(caseId);
      const state = goldOf(live, asked)?.state ?? "pending";
      const [labelledAt, importId] = [Number(live[0]?.createdAt ?? asked.skippedAt), live[0]?.importId ?? null];
      after.set(caseId, state === "pending" ? null : { state, labelledAt, importId });
    }
  }
  return changes;
}

function calibrationDataWith(calibrationData: CalibrationData, after: Map<number, GoldAfter>) {
  const drawn = calibrationData.drawn.map((it) => {
    const gold = after.get(it.caseId);
    return gold === undefined ? it : { ...it, gold: gold && it.gold && { ...it.gold, ...gold } };
  });
  return { ...calibrationData, drawn };
}
