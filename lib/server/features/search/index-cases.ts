import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { entry } from "@/lib/common/collections";
import type { SearchIndex } from "@/lib/schemas/case-list";
import type { Listener } from "@/lib/server/core/events/events";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import type { Db } from "@/lib/server/platform/db";
import { defineJob, noPayload } from "@/lib/server/platform/jobs/define-job";
import { enqueue } from "@/lib/server/platform/jobs/enqueue";
import { BYTES_PER_COLUMN } from "./block";
import { BLOCK_COLUMNS, findGaps, sizeCases, type Gap } from "./find-unindexed";
import { writeBlock } from "./write-block";

/** A task with a long backlog lets the others have a turn after so many blocks. */
const BLOCKS_PER_TURN = 8;

/** Builds blocks until all that is left of each task is its newest cases, too few to fill one and quick to scan. */
export async function buildIndex(db: Db, signal: AbortSignal, blockColumns = BLOCK_COLUMNS): Promise<void> {
  for (let built = true; built;) {
    built = false;
    for (let gap of await findGaps(db)) {
      if (gap.isNewest && !(await couldFillBlock(db, gap, blockColumns))) continue;
      for (let turn = 0; turn < BLOCKS_PER_TURN && !signal.aborted; turn++) {
        await waitForLull(signal);
        const { cases, columns } = await sizeCases(db, gap, blockColumns);
        if (!cases.length || (gap.isNewest && columns < blockColumns)) break;
        if (!(await writeBlock(db, gap.taskId, cases))) break;
        built = true;
        gap = { ...gap, after: cases.at(-1)!.id };
      }
    }
  }
}

/** Indexing beside a flood of batches would slow it by a third, so a block waits for a pause in it, though not for ever. */
const LULL = { ms: 1_500, mostWaitMs: 30_000 };
let queuedAt = -Infinity;

async function waitForLull(signal: AbortSignal) {
  const until = performance.now() + LULL.mostWaitMs;
  while (!signal.aborted && performance.now() < Math.min(until, queuedAt + LULL.ms)) await sleep(100);
}

type Measured = { after: number; upTo: number; columns: number };
const measuredOf = new WeakMap<Db, LRUCache<number, Measured>>();

/** Remembers how far each task's newest cases have been sized, so that a check costs only what has come since. */
async function couldFillBlock(db: Db, gap: Gap, blockColumns: number): Promise<boolean> {
  const measured = entry(measuredOf, db, () => new LRUCache<number, Measured>({ max: 10_000 }));
  const known = measured.get(gap.taskId);
  const { upTo, columns } = known?.after === gap.after ? known : { upTo: gap.after, columns: 0 };
  const total = columns + (await sizeCases(db, { ...gap, after: upTo }, blockColumns - columns)).columns;
  if (total >= blockColumns) measured.delete(gap.taskId);
  else measured.set(gap.taskId, { after: gap.after, upTo: gap.last, columns: total });
  return total >= blockColumns;
}

/** Its schedule picks up after an erasure, an upgrade, a restore or a stop. */
export const indexCases = defineJob({
  name: "index-cases",
  lane: "upkeep",
  payload: noPayload,
  cron: "* * * * *",
  run: ({ db, signal }) => buildIndex(db, signal),
});

let columnsSinceQueued = 0;

/** Queues the job each time that this process has stored about half a block, so single cases pay nothing for it. */
export const queueIndexing: Listener<"cases.stored"> = async (tx, { texts }) => {
  for (const { input, output, reference } of texts) {
    columnsSinceQueued += 1 + (input.length + output.length + (reference?.length ?? 0)) / BYTES_PER_COLUMN;
  }
  if (columnsSinceQueued < BLOCK_COLUMNS / 2) return;
  [columnsSinceQueued, queuedAt] = [0, performance.now()];
  await enqueue(tx, indexCases, undefined, { singletonKey: "all" });
};

export const getSearchIndex = taskOperation("cases.read", async ({ db, task }): Promise<SearchIndex> => {
  const [{ bytes }] = await db.query<[{ bytes: number }]>`
    SELECT coalesce(sum(octet_length(bits) + octet_length(layout)), 0)::float8 AS bytes
    FROM search_blocks WHERE task_id = ${task.id}`;
  let room = 2 * BLOCK_COLUMNS;
  for (const gap of await findGaps(db, task.id)) room -= (await sizeCases(db, gap, room)).columns;
  return { caughtUp: room > 0, bytes };
});
