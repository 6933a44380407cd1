import type { Entry } from "@/lib/importers/map-row";
import type { Source } from "@/lib/importers/row";
import type { Mapping } from "@/lib/schemas/import";
import type { Context } from "@/lib/server/core/access/operation";
import type { Db, Prisma, Tx } from "@/lib/server/platform/db";
import type { JobContext } from "@/lib/server/platform/jobs/define-job";
import { mappingOf, type ImportRow } from "./find-imports";
import { storedActorSchema } from "./stored-actor";
import { openUpload } from "./upload";

/** Thrown in a run that a later one has replaced, as when its process was presumed dead. */
export class RunReplaced extends Error {}

/** One process's attempt at an import. */
export type ImportRun = {
  /** The import as this run last saved it. */
  row: ImportRow;
  mapping: Mapping;
  source: Source & { position: number };
  /** A small file's entries, if this run checked it. */
  chunks?: Entry[][];
  context: Context;
  /** The context's time, moved on by as long as the run has taken. */
  clock(): Date;
  signal: AbortSignal;
  /** Changes the import's row. In a transaction, it also keeps a replaced run from committing. */
  save(db: Tx | Db, data: Prisma.ImportUpdateManyMutationInput): Promise<void>;
};

/** Takes over a running import, or gives null if it has ended. */
export async function claimImport({ db, now, signal }: JobContext, id: string): Promise<ImportRun | null> {
  const [claimed] = await db.orm.import.updateManyAndReturn({
    where: { id, status: "running" },
    data: { run: { increment: 1 }, stalls: { increment: 1 } },
  });
  if (!claimed) return null;
  const started = performance.now();
  const run: ImportRun = {
    row: claimed,
    mapping: mappingOf(claimed),
    source: openUpload(db, { id, name: claimed.fileName, size: Number(claimed.fileBytes) }),
    context: { db, now, actor: storedActorSchema.parse(claimed.actor) },
    clock: () => new Date(now.getTime() + performance.now() - started),
    signal,
    async save(tx, data) {
      const [row] = await tx.orm.import.updateManyAndReturn({
        where: { id, run: claimed.run, status: "running" },
        data,
      });
      if (!row) throw new RunReplaced();
      run.row = row;
    },
  };
  return run;
}
