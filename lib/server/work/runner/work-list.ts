import { inShare } from "@/lib/rules/runner/schedule";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Db, Tx } from "@/lib/server/platform/db";
import { standsBehindCascade } from "@/lib/server/work/training/cascade-steps";
import { sum } from "@/lib/stats";
import { CaseQueue } from "./case-queue";
import type { Runnable } from "./find-runnable";
import { casesOf, scanPending, type Source } from "./pending-cases";
import type { RunnerLease } from "./runner-lease";
import type { Judged } from "./store-judgements";

const NO_END = 2 ** 31 - 1;

/** Whether a runnable takes new cases in this job. One that is placed offline does so only in the daily one. */
export const takesNewCases = ({ declared, placement }: Runnable, daily?: boolean) =>
  !!declared && (daily || placement !== "offline");

export async function countDraws(db: Tx, runnable: Runnable) {
  const [{ draws }] = await db.query<
    [{ draws: number }]
  >`SELECT count(*)::int AS draws FROM (${casesOf("drawn", runnable)}) d`;
  return draws;
}

/** Whether a cascade waits for its verdict on a case. A kind that only reads another's verdicts follows those instead. */
export async function isWaitedFor(db: Tx, runnable: Runnable) {
  if (!runnable.declared || !["judge", "classifier"].includes(runnable.method.kind)) return false;
  return (await db.query<unknown[]>`${casesOf("passed-on", runnable)} LIMIT 1`).length > 0;
}

export type WorkList = Awaited<ReturnType<typeof openWorkList>>;

/**
 * What a runnable has to do, the most urgent first: what a cascade passed on; new cases; drawn cases, whatever its share, since a missing verdict
 * counts against it; then the run that someone asked for.
 */
export async function openWorkList(db: Db, task: Task, runnable: Runnable, daily?: boolean) {
  const queue = (
    source: Source,
    cursor: number,
    { upTo = NO_END, retryBefore = null as Date | null, share = 1 } = {},
  ) =>
    new CaseQueue(cursor, async (after) => {
      const { last, pending } = await scanPending(db, task, runnable, { source, after, upTo, retryBefore });
      // A release needs a verdict on every trial, so a share thins out only traffic.
      return { last, pending: pending.filter(({ externalId, isTrial }) => isTrial || inShare(externalId, share)) };
    });
  const run = runnable.run?.status === "running" ? runnable.run : undefined;
  const draws = runnable.declared ? await countDraws(db, runnable) : runnable.drawsSeen;
  const passedOn = (await isWaitedFor(db, runnable)) ? queue("passed-on", 0) : undefined;
  const isBehind = !!runnable.declared && (await standsBehindCascade(db, task, runnable.declared));
  const arriving = takesNewCases(runnable, daily)
    ? queue("all", runnable.cursor, { share: runnable.gates ? 1 : isBehind ? 0 : runnable.share })
    : undefined;
  const drawn = draws === runnable.drawsSeen ? undefined : queue("drawn", 0);
  const asked = run && queue(run.over as Source, run.cursor, { upTo: run.lastCaseId, retryBefore: run.createdAt });
  // Most gold lies on drawn cases, and a run over it would otherwise show no progress while they are judged.
  const rest = run?.over === "gold" ? [asked, drawn] : [drawn, asked];

  return {
    // Only the queue of new cases can fill again once it is exhausted.
    queues: () =>
      [passedOn, arriving, ...rest].filter((it): it is CaseQueue => !!it && (it === arriving || !it.exhausted)),

    /** In the transaction that writes these verdicts, so that a restart neither loses nor repeats one. */
    async saveProgress(tx: Tx, lease: RunnerLease, written: (Judged & { queue: CaseQueue; paid: boolean })[]) {
      await lease.save(tx, { cursor: arriving?.cursor, drawsSeen: drawn?.finished ? draws : undefined });
      if (!run || !asked) return;
      const own = written.filter((it) => it.queue === asked);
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
        data: { status: "done", finishedAt: lease.now() },
      });
    },
  };
}
