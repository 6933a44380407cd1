import { notFound, quote } from "@/lib/common/problem";
import { reaches, type Actor } from "@/lib/rules/permissions";
import { importSchema, type Import } from "@/lib/schemas/import";
import { operation } from "@/lib/server/core/access/operation";
import type { Prisma } from "@/lib/server/platform/db";
import { storedActorSchema } from "./stored-actor";

export type ImportRow = Prisma.ImportGetPayload<object>;

export const mappingOf = (row: Pick<ImportRow, "mapping">) => importSchema.shape.mapping.parse(JSON.parse(row.mapping));
export const notesOf = (row: Pick<ImportRow, "notes">) => importSchema.shape.notes.parse(JSON.parse(row.notes));

export const problemsOf = (row: Pick<ImportRow, "problems">) =>
  importSchema.shape.problems.parse(JSON.parse(row.problems));

/** The condition that keeps a list of imports to an actor's tasks. */
export const withinReach = ({ tasks }: Actor): Prisma.ImportWhereInput => (tasks ? { task: { in: tasks } } : {});

function present(row: ImportRow): Import {
  const running = row.status === "running";
  return {
    id: row.id,
    status: row.status as Import["status"],
    step: running ? (row.step as Import["step"]) : null,
    progress: running ? row.progress : 1,
    task: row.task,
    undoable: row.undoable,
    file: { name: row.fileName, bytes: Number(row.fileBytes), sha256: row.sha256 },
    rows: row.rows,
    cases: row.cases,
    verdicts: row.verdicts,
    labels: row.labels,
    unchanged: { cases: row.unchangedCases, verdicts: row.unchangedVerdicts, labels: row.unchangedLabels },
    problems: problemsOf(row),
    notes: notesOf(row),
    mapping: mappingOf(row),
    by: storedActorSchema.parse(row.actor).name,
    createdAt: row.createdAt.toISOString(),
  };
}

export const getImport = operation("imports.read", async ({ db, actor }, { id }: { id: string }) => {
  const row = await db.orm.import.findUnique({ where: { id } });
  if (!row || !reaches(actor, row.task)) throw notFound(`There is no import ${quote(id)}.`);
  return present(row);
});

/** Newest first. */
export const listImports = operation(
  "imports.read",
  async ({ db, actor }, { task, cursor, limit }: { task?: string; cursor?: number; limit: number }) => {
    const rows = await db.orm.import.findMany({
      where: { AND: [withinReach(actor), { task, seq: { lt: cursor } }] },
      orderBy: { seq: "desc" },
      take: limit + 1,
    });
    const page = rows.slice(0, limit);
    return { imports: page.map(present), nextCursor: rows.length > limit ? String(page.at(-1)!.seq) : null };
  },
);
