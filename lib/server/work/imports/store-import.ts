import { Readable } from "node:stream";
import { entry } from "@/lib/common/collections";
import { stringifyJson } from "@/lib/common/json";
import { isProblem } from "@/lib/common/problem";
import type { Entry } from "@/lib/importers/map-row";
import { Findings, MOST_PROBLEMS, readEntries } from "@/lib/importers/read-entries";
import { NOW_COUNTED } from "@/lib/rules/import-counts";
import { loadTask, type Task } from "@/lib/server/core/tasks/find-task";
import { refreshStandings, throttleStandings } from "@/lib/server/evidence/calibration/standings";
import { storedCases } from "@/lib/server/evidence/cases/stored-cases";
import { drawImported } from "@/lib/server/evidence/samples/draw-imported";
import { hasLiveTraffic } from "@/lib/server/platform/db/priority";
import { analyze } from "@/lib/server/platform/maintenance/maintain-database";
import { sum } from "@/lib/stats";
import { attestColumns } from "./attest-columns";
import { checkEntries } from "./check-entries";
import { notesOf, problemsOf } from "./find-imports";
import type { ImportRun } from "./import-run";
import { joinByText } from "./join-by-text";
import { keepTestSet } from "./keep-test-set";
import { writeEntries } from "./write-entries";

/** Entries written in one transaction while the gate or reviewers may be waiting behind it. */
const LIVE_STEP = 100;

/** Writes a checked file, from where an earlier run stopped. Random labels then become a sample of its cases. */
export async function storeImport(run: ImportRun) {
  const { context, mapping } = run;
  await keepTestSet(run);
  const task = (await loadTask(context.db, mapping.task))!;
  const findings = new Findings();
  const drawn = mapping.selection === "random" && mapping.labels?.length ? new DrawnCases() : null;
  let position = 0;
  // A stream reads the next chunk while the database writes this one.
  const readAhead = (): AsyncIterable<Entry[]> =>
    Readable.from(joinByText(context.db, task.id, mapping, readEntries(run.source, mapping, findings), findings), {
      highWaterMark: 1,
    });
  /** A step never spans the place at which an earlier run stopped. */
  async function* steps() {
    for await (const chunk of run.chunks ?? readAhead()) {
      for (let from = 0, size; from < chunk.length; from += size) {
        const stored = run.row.written - position;
        size = stored > 0 ? stored : hasLiveTraffic() ? LIVE_STEP : chunk.length;
        yield chunk.slice(from, from + size);
      }
    }
  }
  for await (const entries of steps()) {
    run.signal.throwIfAborted();
    position += entries.length;
    if (position > run.row.written) {
      const rowIds = await storeChunk(run, task, entries, {
        written: position,
        progress: (run.chunks ? position : findings.rows) / run.row.rows,
      });
      drawn?.add(entries, (id) => rowIds.get(id));
    } else if (drawn) {
      const ids = entries.map(({ id }) => id);
      const stored = await storedCases(context.db, task.id, ids);
      drawn.add(entries, (id) => stored.get(id)?.id);
    }
  }
  if (findings.problems.length) throw new Error("A file that passed its check read differently the second time.");
  // Tables under 1 MB keep their old statistics, since no plan is slow on so little.
  await analyze(context.db, 1);
  await attestColumns(run, task);
  if (drawn) await addLabelsToSamples(run, drawn);
}

/** An import is not done until its labels are in the samples, and the gate has the statuses that follow. */
async function addLabelsToSamples({ context, mapping, row, clock, save }: ImportRun, { all, labelled }: DrawnCases) {
  const current = async () => ({ ...context, now: clock(), task: (await loadTask(context.db, mapping.task))! });
  const before = await current();
  await throttleStandings(
    before,
    sum([...labelled.values()], ({ length }) => length),
  );
  let drawn = 0;
  for (const [property, labelledIds] of labelled) {
    drawn += await drawImported(context, before.task, { property, importId: row.id, caseIds: all, labelledIds });
  }
  if (drawn > row.labels) {
    await save(context.db, {
      notes: stringifyJson([...notesOf(row), { message: NOW_COUNTED, count: drawn - row.labels }]),
    });
  }
  await refreshStandings(await current());
}

async function storeChunk(run: ImportRun, task: Task, entries: Entry[], place: { written: number; progress: number }) {
  const { context, mapping } = run;
  const write = (kept: Entry[], problems?: string) =>
    context.db.transaction(async (tx) => {
      const { rowIds, cases, verdicts, labels } = await writeEntries(tx, context, task, run.row, kept);
      await run.save(tx, {
        ...place,
        problems,
        stalls: 0,
        cases: { increment: cases.created },
        verdicts: { increment: verdicts.created },
        labels: { increment: labels.created },
        unchangedCases: { increment: cases.unchanged },
        unchangedVerdicts: { increment: verdicts.unchanged },
        unchangedLabels: { increment: labels.unchanged },
      });
      return rowIds;
    });
  try {
    return await write(entries);
  } catch (error) {
    if (!isProblem(error)) throw error;
    // Something sent since the check contradicts these rows. Earlier chunks cannot be taken back, so only they are left out.
    const current = (await loadTask(context.db, task.name))!;
    const { problems } = await checkEntries(context.db, current, mapping, entries, context.now);
    const refused = new Set(problems.map(({ row }) => row));
    const late = problems.map((it) => ({
      ...it,
      message: `Left out, after a change during the import. ${it.message}`,
    }));
    return write(
      entries.filter(({ row }) => !refused.has(row)),
      stringifyJson([...problemsOf(run.row), ...late].slice(0, MOST_PROBLEMS)),
    );
  }
}

/** The rows of a file's cases, and of those that it labels, by property. */
class DrawnCases {
  readonly all: number[] = [];
  readonly labelled = new Map<string, number[]>();

  add(entries: Entry[], rowIdOf: (id: string) => number | undefined) {
    for (const { id, labels } of entries) {
      const rowId = rowIdOf(id);
      if (!rowId) continue;
      this.all.push(rowId);
      for (const property of new Set(labels.map((it) => it.property)))
        entry(this.labelled, property, () => []).push(rowId);
    }
  }
}
