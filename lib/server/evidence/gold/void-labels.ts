import { chunks, groupBy } from "@/lib/common/collections";
import { canonicalJson } from "@/lib/common/json";
import { conflict } from "@/lib/common/problem";
import type { NewVoid, Voided, VoidTarget } from "@/lib/schemas/void";
import type { Context } from "@/lib/server/core/access/operation";
import { record } from "@/lib/server/core/ledger/record";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { bumpGoldRevision } from "@/lib/server/evidence/revisions/gold-revision";
import { Prisma, type Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { labelSources } from "./label-sources";
import { settleGold } from "./settle-gold";

export type VoidableLabel = { id: number; caseId: number; property: string };

/** A person's labels and rulings are those that they gave, not those of a file that they imported. */
function targetCondition(task: Task, target: VoidTarget) {
  if (target.kind === "import") return Prisma.sql`import_id = ${target.id}`;
  if (target.kind === "person") return Prisma.sql`rater = ${`user:${target.id}`}`;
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
  for (const [property, ofProperty] of groupBy(labels, (it) => it.property)) {
    for (const part of chunks(ofProperty, 5_000)) {
      const [ids, caseIds] = [part.map(({ id }) => id), part.map(({ caseId }) => caseId)];
      await tx.execute`
        INSERT INTO label_voids (label_id, ledger_seq) SELECT unnest(${arrayOf(ids, "int")}), ${seq}::int`;
      await settleGold(tx, task, property, caseIds);
    }
  }
  return { ...counts, ledgerSeq: seq };
}
