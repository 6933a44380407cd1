import { inShare } from "@/lib/rules/runner/schedule";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Db, Tx } from "@/lib/server/platform/db";
import { sum } from "@/lib/stats";
import { Feed } from "./feed";
import type { Runnable } from "./find-runnable";
import { casesOf, scanPending, type Source } from "./pending-cases";
import type { Shift } from "./shift";
import type { Judged } from "./store-judgements";

const NO_END = 2 ** 31 - 1;

/** Whether a runnable takes new cases in this shift. */
export const followsNow = ({ declared, placement }: Runnable, daily?: boolean) =>
  !!declared && (daily || placement !== "offline");

export async function countDraws(db: Tx, runnable: Runnable) {
  const [{ draws }] = await db.query<
    [{ draws: number }]
  >`SELECT count(*)::int AS draws FROM (${casesOf("drawn", runnable)}) d`;
  return draws;
}

export type WorkList = Awaited<ReturnType<typeof openWorkList>>;

/**
 * What a runnable has to do, the most urgent first: new cases; drawn cases, whatever its share, since a missing verdict
 * counts against it; then the run that someone asked for.
 */
export async function openWorkList(db: Db, task: Task, runnable: Runnable, daily?: boolean) {
  const feed = (source: Source, cursor: number, { upTo = NO_END, retryBefore = null as Date | null, share = 1 } = {}) =>
    new Feed(cursor, async (after) => {
      const { last, pending } = await scanPending(db, task, runnable, { source, after, upTo, retryBefore });
      return { last, pending: pending.filter(({ externalId }) => inShare(externalId, share)) };
    });
  const run = runnable.run?.status === "running" ? runnable.run : undefined;
  const draws = runnable.declared ? await countDraws(db, runnable) : runnable.drawsSeen;
  const arriving = followsNow(runnable, daily)
    ? feed("all", runnable.cursor, { share: runnable.gates ? 1 : runnable.share })
    : undefined;
  const drawn = draws === runnable.drawsSeen ? undefined : feed("drawn", 0);
  const asked = run && feed(run.over as Source, run.cursor, { upTo: run.lastCaseId, retryBefore: run.createdAt });
  // Most gold lies on drawn cases, and a run over it would otherwise show no progress while they are judged.
  const rest = run?.over === "gold" ? [asked, drawn] : [drawn, asked];

  return {
    // Only new cases can come once a feed has run dry.
    feeds: () => [arriving, ...rest.filter((it) => !it?.exhausted)].filter((it) => it !== undefined),

    /** In the transaction that writes these verdicts, so that a restart neither loses nor repeats one. */
    async saveProgress(tx: Tx, shift: Shift, written: (Judged & { feed: Feed; paid: boolean })[]) {
      await shift.save(tx, { cursor: arriving?.cursor, drawsSeen: drawn?.finished ? draws : undefined });
      if (!run || !asked) return;
      const own = written.filter((it) => it.feed === asked);
      await tx.orm.run.updateMany({
        where: { id: run.id },
        data: {
          cursor: asked.cursor,
          done: { increment: own.length },
          errors: { increment: own.filter((it) => it.judgement.verdict === "error").length },
          costUsd: { increment: sum(own, (it) => (it.paid && it.judgement.costUsd) || 0) },
        },
      });
      if (!asked.finished) return;
      await tx.orm.run.updateMany({
        where: { id: run.id, status: "running" },
        data: { status: "done", finishedAt: shift.now() },
      });
    },
  };
}
