import type { Judgement } from "@/lib/rules/paa/records";
import { storedDeclarationSchema, type Declaration } from "@/lib/schemas/declaration";
import { keyOf } from "@/lib/schemas/evaluator-key";
import { toVerdictValue, type Outcome } from "@/lib/schemas/ingest";
import { readRecord } from "@/lib/rules/ledger/upgrade";
import { entriesOf } from "@/lib/server/core/ledger/read-records";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { isSealed } from "@/lib/server/evidence/holdout/seals";
import { Prisma, type Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";

const { sql } = Prisma;

/** Every version of a task's declaration, oldest first. */
export async function declarationsOf(db: Tx, task: Task) {
  const rows = await db.orm.declaration.findMany({ where: { taskId: task.id }, orderBy: { version: "asc" } });
  return new Map(rows.map(({ version, body }) => [version, storedDeclarationSchema.parse(body)]));
}

type Shared = Pick<Judgement, "case" | "evaluator" | "at"> & { score: number | null };
type VerdictRow = Shared &
  Pick<Judgement, "receivedAt" | "costUsd" | "latencyMs"> & {
    version: number;
    verdict: Outcome;
    attempt: number;
    counted: boolean;
  };
type LabelRow = Shared & {
  id: number;
  verdict: string;
  tags: string[];
  rater: string;
  adjudication: boolean;
  imported: boolean;
};

const SHARED = sql`(SELECT key FROM evaluators WHERE id = j.evaluator_id) AS evaluator, j.score, j.verdict::text,
  (SELECT json_build_object('id', external_id, 'class', class, 'scope', scope, 'worker', worker,
    'subjectDigest', encode(subject_digest, 'hex')) FROM cases WHERE id = j.case_id) AS "case"`;

const rowsOf = (table: string, column: string, ids: number[]) => sql`unnest(${arrayOf(ids, "int")}) AS wanted(id),
  LATERAL (SELECT * FROM ${Prisma.raw(table)} WHERE ${Prisma.raw(column)} = wanted.id OFFSET 0) j`;

const labelName = (id: number) => `labels/${id}`;

/** Reads a task's verdicts and labels, each under the declaration that was in force when it was given. */
export async function judgementReader(db: Tx, task: Task) {
  const declarations = await declarationsOf(db, task);
  const history = await declarationHistory(db, task);
  const inForce = ({ evaluator, at }: Shared) => {
    const declares = (it: Declaration) => it.evaluators.some((declared) => keyOf(declared) === evaluator);
    const then = history.findLast((it) => it.at <= at && declares(it.declaration))?.declaration;
    return then ?? [...declarations.values()].find(declares)!;
  };

  async function verdicts(caseIds: number[]): Promise<Judgement[]> {
    const rows = await db.query<VerdictRow[]>`
      SELECT ${SHARED}, j.declaration_version AS version, j.attempt, j.counted, j.at, j.received_at AS "receivedAt",
        j.cost_usd AS "costUsd", j.latency_ms AS "latencyMs"
      FROM ${rowsOf("verdicts", "case_id", caseIds)} ORDER BY j.case_id, j.evaluator_id, j.attempt`;
    return rows.map(({ version, verdict, attempt, counted, score, ...row }) => ({
      ...row,
      declaration: declarations.get(version)!,
      name: `verdicts/${encodeURIComponent(row.evaluator)}/${attempt}`,
      value: toVerdictValue(verdict),
      tags: [],
      producer: "touchstone",
      details: { score, attempt, counted },
    }));
  }

  async function labels(source: Prisma.Sql): Promise<Judgement[]> {
    const rows = await db.query<LabelRow[]>`
      SELECT ${SHARED}, j.id, j.tags, j.rater, j.adjudication, j.import_id IS NOT NULL AS imported, j.created_at AS at
      FROM ${source} ORDER BY j.id`;
    return rows.map((row) => ({
      ...row,
      declaration: inForce(row),
      name: labelName(row.id),
      value: row.verdict,
      producer: row.rater.replace(/^column:/, ""),
      receivedAt: row.at,
      costUsd: null,
      latencyMs: null,
      details: { score: row.score, adjudication: row.adjudication, imported: row.imported },
    }));
  }

  return {
    declarations,
    verdicts,
    liveLabels: (caseIds: number[]) => labels(rowsOf("working_labels", "case_id", caseIds)),
    /** Those of these labels that the caller may not see: the sealed ones, and those of the cases in `held`. */
    async withheld(ids: number[], held: Set<number>) {
      const rows = await db.query<{ id: number }[]>`
        SELECT j.id FROM ${rowsOf("labels", "id", ids)}
        WHERE j.case_id = ANY(${arrayOf([...held], "int")}) OR ${isSealed(sql`j.case_id`, sql`j.property`)}`;
      return new Set(rows.map(({ id }) => labelName(id)));
    },
    /** Whether or not they still count, and whether or not they are withheld. */
    labelsById: (ids: number[]) => labels(rowsOf("labels", "id", ids)),
  };
}
export type JudgementReader = Awaited<ReturnType<typeof judgementReader>>;

/** The declarations that took effect, each with its time. One that was only offered is not among them. */
async function declarationHistory(db: Tx, task: Task) {
  const entries = await db.orm.ledgerEntry.findMany({
    where: {
      ...(await entriesOf(db, task.name)),
      type: { not: "task.offered" },
      body: { contains: '"declaration":{' },
    },
    orderBy: { seq: "asc" },
  });
  return entries.flatMap(({ at, body }) => {
    const { event } = readRecord(body);
    return "declaration" in event && event.declaration ? { at, declaration: event.declaration } : [];
  });
}
