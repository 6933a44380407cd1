import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { groupCalls } from "@/lib/server/platform/db/group-calls";
import { sum } from "@/lib/stats";
import type { PlannedCase } from "./plan-cases";
import { type Batch, writeBatch, type WrittenBatch } from "./write-batch";

/** A batch past either of these gains little from company, and would keep it waiting. */
const SMALL = { rows: 50, bytes: 100_000 };

type DigestedBatch = Batch & { digested: PlannedCase[] };
export type Receipt = Pick<WrittenBatch, "cases" | "verdicts"> & { receivedAt: Date };

const verdictsIn = ({ cases = [], verdicts = [] }: Batch) => [...cases.flatMap((it) => it.verdicts ?? []), ...verdicts];

export function isSmall(batch: DigestedBatch) {
  if (batch.digested.length + (batch.verdicts?.length ?? 0) > SMALL.rows) return false;
  const verdicts = verdictsIn(batch);
  if (verdicts.length > SMALL.rows) return false;
  return sum(batch.digested, ({ size }) => size) + JSON.stringify(verdicts).length <= SMALL.bytes;
}

/**
 * Writes a task's concurrent small batches as one, in the order of their arrival. Of two that send the same case, the
 * first creates it. If the group is refused, `groupCalls` finds the batch at fault, which then gets its own refusal.
 */
export const commitInGroup = groupCalls<{ context: TaskContext; batch: DigestedBatch }, Receipt>({
  keyOf: ({ context }) => context.task.id,
  inTransaction: true,
  async run(tx, calls) {
    const batches = calls.map(({ batch }) => batch);
    const joined = {
      cases: batches.flatMap(({ cases = [] }) => cases),
      verdicts: batches.flatMap(({ verdicts = [] }) => verdicts),
      // Copies, since a write gives each its row, and one that is rolled back must leave no trace for the next try.
      digested: batches.flatMap(({ digested }) => digested.map((it) => ({ ...it }))),
    };
    // The latest time, so that no verdict is dated before it came, and so before a hold ran out.
    const receivedAt = new Date(Math.max(...calls.map(({ context }) => context.now.getTime())));
    const { created } = await writeBatch(tx, calls[0].context.task, joined, receivedAt);

    const newCases = new Set(created.cases.map(({ externalId }) => externalId));
    const newVerdicts = new Set(created.verdicts.map(({ given }) => given));
    return batches.map((batch) => ({
      receivedAt,
      cases: tally(batch.cases ?? [], ({ id }) => newCases.delete(id)),
      verdicts: tally(verdictsIn(batch), (given) => newVerdicts.delete(given)),
    }));
  },
});

function tally<Sent>(sent: Sent[], isNew: (it: Sent) => boolean) {
  const created = sent.filter(isNew).length;
  return { created, unchanged: sent.length - created };
}
