import { z } from "zod";
import { stringifyJson } from "@/lib/common/json";
import { isProblem } from "@/lib/common/problem";
import { MOST_PROBLEMS } from "@/lib/importers/read-entries";
import type { ImportProblem } from "@/lib/schemas/import";
import { record } from "@/lib/server/core/ledger/record";
import type { Tx } from "@/lib/server/platform/db";
import { defineJob, type JobContext } from "@/lib/server/platform/jobs/define-job";
import { enqueue } from "@/lib/server/platform/jobs/enqueue";
import { checkImport } from "./check-import";
import { declareMissing } from "./declare-missing";
import { claimImport, RunReplaced, type ImportRun } from "./import-run";
import { storeImport } from "./store-import";
import { deleteUpload } from "./upload";
import { answeringOwner } from "./write-entries";

/** An import that is started this many times without storing a chunk fails. */
const MAX_STALLS = 6;
const PROGRESS_EVERY_MS = 300;
/** A larger file would slow the gate for seconds, and is worth the second that another process takes to start. */
const CHILD_PROCESS_BYTES = 4 * 2 ** 20;
/** A compressed file may hold this many times its size. */
const COMPRESSION = 10;

export const queueImport = (db: Tx, id: string, startAfter?: Date): Promise<void> =>
  enqueue(db, runImport, { id }, { singletonKey: id, startAfter });

export const runImport = defineJob({
  name: "run-import",
  lane: "imports",
  payload: z.object({ id: z.string() }),
  async run(job, { id }) {
    const { db, now } = job;
    // Imports into one task take turns, so that each is checked against all that the earlier ones stored.
    // The lock waits for one that is just ending, which may have looked for the next before this one was there.
    const [ahead] = await db.query<{ status: string }[]>`
      SELECT other.status FROM imports own JOIN imports other ON other.task = own.task
      WHERE own.id = ${id} AND (other.status = 'undoing' OR (other.status = 'running' AND other.seq < own.seq))
      ORDER BY other.status = 'undoing', other.seq DESC LIMIT 1 FOR SHARE OF other`;
    // An import that ends queues the next, so that hundreds in line need not keep asking.
    if (ahead?.status === "running") return;
    if (ahead) return queueImport(db, id, new Date(now.getTime() + 1_000));
    if (await runInChildProcess(job, id)) return;
    const run = await claimImport(job, id);
    try {
      if (run) await advance(run);
    } catch (error) {
      if (error instanceof RunReplaced) return;
      if (!isProblem(error)) throw error;
      await fail(run!, [stoppedBy(run!, error.message)]);
    }
    await deleteUpload(db, id);
  },
});

/** Hands a large import to a process of its own, which runs this same job. False if it is to run here. */
async function runInChildProcess({ db, signal, fork }: JobContext, id: string): Promise<boolean> {
  const where = { id, status: "running", stalls: { lt: MAX_STALLS } } as const;
  const row =
    fork && (await db.orm.import.findFirst({ where, select: { run: true, compressed: true, fileBytes: true } }));
  if (!row) return false;
  if (Number(row.fileBytes) * (row.compressed ? COMPRESSION : 1) <= CHILD_PROCESS_BYTES) return false;
  await fork({ name: runImport.name, data: { id } }, signal).catch(async (error: unknown) => {
    // Claiming an import counts a stall. A process that died before it could claim is counted here.
    await db.orm.import.updateMany({ where: { id, run: row.run }, data: { stalls: { increment: 1 } } });
    throw error;
  });
  return true;
}

async function advance(run: ImportRun) {
  if (run.row.stalls > MAX_STALLS) {
    return fail(run, [stoppedBy(run, "The import was interrupted again and again. The server's log says why.")]);
  }
  if (run.row.step !== "writing" && !(await checkAndDeclare(run))) return;
  await storeImport(run);
  await finish(run);
}

/** Checks the whole file and, if it is sound, declares what it needs. */
async function checkAndDeclare(run: ImportRun) {
  const { context, source, mapping } = run;
  await run.save(context.db, { step: "checking", progress: 0 });
  let reported = performance.now();
  const { findings, needs, chunks } = await checkImport(context, source, mapping, async ({ rows }) => {
    run.signal.throwIfAborted();
    if (performance.now() - reported < PROGRESS_EVERY_MS) return;
    await run.save(context.db, { rows, progress: source.position / source.size });
    reported = performance.now();
  });
  run.chunks = chunks;
  const { rows, problems, notes } = findings;
  if (problems.length) {
    await fail(run, problems, rows);
    return false;
  }
  await context.db.transaction(async (tx) => {
    await declareMissing(tx, context, run.row.id, mapping, needs);
    await run.save(tx, { step: "writing", progress: 0, rows, notes: stringifyJson(notes) });
  });
  return true;
}

function stoppedBy({ row }: ImportRun, cause: string): ImportProblem {
  const kept = row.written ? " Part of the file is stored. Import it again to add the rest." : "";
  return { row: null, column: null, message: cause + kept };
}

function fail(run: ImportRun, problems: ImportProblem[], rows?: number) {
  const inOrder = problems.toSorted((a, b) => (a.row ?? 0) - (b.row ?? 0)).slice(0, MOST_PROBLEMS);
  return run.context.db.transaction(async (tx) => {
    await run.save(tx, { status: "failed", rows, problems: stringifyJson(inOrder) });
    await queueNext(tx, run.row.task);
  });
}

async function queueNext(tx: Tx, task: string) {
  const where = { task, status: "running" } as const;
  const next = await tx.orm.import.findFirst({ where, orderBy: { seq: "asc" }, select: { id: true } });
  if (next) await queueImport(tx, next.id);
}

async function finish({ context, mapping, row, save }: ImportRun) {
  const { cases, verdicts, labels } = row;
  await context.db.transaction(async (tx) => {
    if (cases + verdicts + labels > 0) {
      await record(tx, context, row.task, {
        type: "import.finished",
        import: row.id,
        file: row.fileName,
        sha256: row.sha256,
        format: mapping.format,
        cases,
        verdicts,
        labels,
        labelColumns: mapping.labels?.map(({ column }) => column) ?? [],
        selection: mapping.labels?.length ? mapping.selection! : null,
        answeredBy: mapping.labels?.length ? answeringOwner(context.actor) : null,
      });
    }
    await save(tx, { status: "done" });
    await queueNext(tx, row.task);
  });
}
