import { chunks, groupBy } from "@/lib/common/collections";
import { canonicalJson } from "@/lib/common/json";
import { conflict } from "@/lib/common/problem";
import { lapsedRulings, liveOf } from "@/lib/rules/gold";
import type { NewVoid, Voided, VoidTarget } from "@/lib/schemas/void";
import type { Context } from "@/lib/server/core/access/operation";
import { record } from "@/lib/server/core/ledger/record";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { bumpGoldRevision } from "@/lib/server/evidence/revisions/gold-revision";
import { Prisma, type Tx } from "@/lib/server/platform/db";
import { arrayOf, insertRows } from "@/lib/server/platform/db/unnest";
import { dropImportedDraws, randomDrawTest } from "./imported-draws";
import { labelSources } from "./label-sources";
import { selectUnvoidedLabels, type LabelRow } from "./read-gold-inputs";
import { raterOf } from "./readers";
import { settleGold } from "./settle-gold";

export type VoidableLabel = { id: number; caseId: number; property: string };

/** A person's labels and rulings are those that they gave, not those of a file that they imported. */
function targetCondition(task: Task, target: VoidTarget) {
  if (target.kind === "import") return Prisma.sql`import_id = ${target.id}`;
  if (target.kind === "person") return Prisma.sql`rater = ${raterOf(target.id)}`;
  const evaluators = task.evaluators.filter((it) => it.evaluation_basis.ref === target.ref).map(({ id }) => id);
  return Prisma.sql`rubric_version = ${target.version} AND evaluator_id = ANY(${arrayOf(evaluators, "int")})`;
}

/** The labels of an import, a person or a rubric version that still count. */
export function labelsToVoid(db: Tx, task: Task, target: VoidTarget) {
  return db.query<VoidableLabel[]>`
    SELECT id, case_id AS "caseId", property FROM live_labels
    WHERE task_id = ${task.id} AND ${targetCondition(task, target)} ORDER BY id`;
}

export const countCases = (labels: VoidableLabel[]) => new Set(labels.map(({ caseId }) => caseId)).size;

/** Some cases of one property, with the labels and rulings that a void takes and those that count afterwards. */
export type VoidStep = {
  property: string;
  voided: LabelRow[];
  left: Map<number, LabelRow[]>;
  /** Those that are no longer a random draw of an import. */
  undrawn: number[];
};

/**
 * What a void does, a few thousand cases at a time. It takes the source's superseded labels too, so that they cannot
 * count again, and the rulings that rested on its labels.
 */
export async function* planVoid(db: Tx, task: Task, target: VoidTarget): AsyncGenerator<VoidStep> {
  const own = await db.query<VoidableLabel[]>`
    SELECT id, case_id AS "caseId", property FROM labels
    WHERE task_id = ${task.id} AND ${targetCondition(task, target)} AND verdict <> 'withdrawn'`;
  const losesDraw = await randomDrawTest(db, task);
  const ids = new Set(own.map(({ id }) => id));
  for (const [property, labels] of groupBy(own, (it) => it.property)) {
    for (const caseIds of chunks([...new Set(labels.map(({ caseId }) => caseId))], 2_000)) {
      const step: VoidStep = { property, voided: [], left: new Map(), undrawn: [] };
      for (const [caseId, stored] of groupBy(
        await db.run(selectUnvoidedLabels(property, caseIds)),
        (it) => it.caseId,
      )) {
        const voided = [...stored.filter(({ id }) => ids.has(id)), ...lapsedRulings(stored, ids)];
        if (!voided.length) continue;
        const left = liveOf(stored.filter((it) => !voided.includes(it)));
        step.voided.push(...voided);
        step.left.set(caseId, left);
        if (losesDraw(voided, left)) step.undrawn.push(caseId);
      }
      yield step;
    }
  }
}

/** Voids the labels, whether or not a decision has cited them: the caller has checked that, or is the motion. */
export async function applyVoid(tx: Tx, context: Context, task: Task, { target, reason }: NewVoid): Promise<Voided> {
  await bumpGoldRevision(tx, task.id, []);
  const labels = await labelsToVoid(tx, task, target);
  const source = (await labelSources(tx, task)).find((it) => canonicalJson(it.target) === canonicalJson(target));
  if (!source) {
    throw conflict("nothing_to_void", `No label of this ${target.kind} counts in ${task.name}, so none can be voided.`);
  }
  const counts = { labels: labels.length, cases: countCases(labels) };
  const event = { type: "labels.voided", target, source: source.name, reason, ...counts } as const;
  const { seq } = await record(tx, context, task.name, event);
  const counted = new Set(labels.map(({ id }) => id));
  for await (const { property, voided, left, undrawn } of planVoid(tx, task, target)) {
    await tx.execute(
      insertRows("label_voids", voided, {
        label_id: ["int", (it) => it.id],
        ledger_seq: ["int", () => seq],
        implied: ["bool", (it) => !counted.has(it.id)],
      }),
    );
    await settleGold(tx, task, property, [...left.keys()]);
    await dropImportedDraws(tx, task, property, undrawn);
  }
  return { ...counts, ledgerSeq: seq };
}
