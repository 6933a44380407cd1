import { chunks, groupBy } from "@/lib/collections";
import { Prisma, type Tx } from "@/lib/db";
import { canonicalJson } from "@/lib/json";
import { conflict } from "@/lib/problem";
import type { NewVoid, Voided, VoidTarget } from "@/lib/schemas/void";
import { record } from "../ledger/record";
import type { Context } from "../operation";
import type { Task } from "../tasks/find-task";
import { arrayOf } from "../unnest";
import { labelSources } from "./label-sources";
import { settleGold } from "./settle-gold";
import { touchGold } from "./touch-gold";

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
  return db.$queryRaw<VoidableLabel[]>`
    SELECT id, case_id AS "caseId", property FROM live_labels
    WHERE task_id = ${task.id} AND ${targetCondition(task, target)} ORDER BY id`;
}

export const countCases = (labels: VoidableLabel[]) => new Set(labels.map(({ caseId }) => caseId)).size;

/** Voids the labels, whether or not a decision has cited them: the caller has checked that, or is the motion. */
export async function applyVoid(tx: Tx, context: Context, task: Task, { target, reason }: NewVoid): Promise<Voided> {
  await touchGold(tx, task.id, []);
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
      await tx.$executeRaw`
        INSERT INTO label_voids (label_id, ledger_seq) SELECT unnest(${arrayOf(ids, "int")}), ${seq}::int`;
      await settleGold(tx, task, property, caseIds);
    }
  }
  return { ...counts, ledgerSeq: seq };
}
