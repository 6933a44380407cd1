import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Db } from "@/lib/server/platform/db";
import type { CaseQueue } from "./case-queue";
import { findRunnable, type Runnable } from "./find-runnable";
import { judgeAtOnce } from "./judge-at-once";
import type { Evaluation } from "./method-handler";
import type { Pending } from "./pending-cases";
import { readSubjects } from "./read-subjects";
import type { RunnerLease } from "./runner-lease";
import { draftJudgements, storeJudgements, type Judged } from "./store-judgements";
import type { WorkList } from "./work-list";

const POLL_MS = 250;
const HEARTBEAT_MS = 1_000;

type Work = { db: Db; task: Task; runnable: Runnable; lease: RunnerLease; evaluation: Evaluation; list: WorkList };

/** Judges until nothing is due or the lease is ending. Calls stay in flight while earlier ones are written. */
export async function judgePending(work: Work) {
  const { db, task, runnable, lease, evaluation, list } = work;
  const taken = new Set<number>();
  const inFlight = new Set<Promise<void>>();
  const finished: (Judged & { queue: CaseQueue; paid: boolean })[] = [];
  const waiting: { id: number; queue: CaseQueue }[] = [];
  const failures: unknown[] = [];
  let wake = () => {};
  let lastHeartbeat = performance.now();

  async function launch(queue: CaseQueue, batch: Pending[]) {
    const ids = batch.map(({ id }) => id);
    const subjects = await readSubjects(db, ids);
    const drafted = runnable.declared && runnable.run ? await draftJudgements(db, runnable.id, ids) : undefined;
    await evaluation.load?.(db, ids);
    for (const pending of batch) {
      const [subject, draft] = [subjects.get(pending.id), drafted?.get(pending.id)];
      // A case that is in two queues is judged once, for the queue that gave it first.
      if (!subject || taken.has(pending.id)) queue.settle(pending.id);
      else if (draft) finished.push({ ...pending, ...draft, queue, paid: false });
      else {
        const call: Promise<void> = evaluation
          .judge(subject, pending.id)
          .then((judgement) => {
            if (judgement === "later") waiting.push({ id: pending.id, queue });
            else if (judgement) finished.push({ ...pending, judgement, at: lease.now(), queue, paid: true });
          })
          .catch((error) => (failures.push(error), lease.halt()))
          .finally(() => (inFlight.delete(call), wake()));
        inFlight.add(call);
      }
      taken.add(pending.id);
    }
  }

  /** False once every queue is exhausted. */
  async function takeMore() {
    for (const queue of list.queues()) {
      const batch = await queue.take(evaluation.batch);
      if (batch.length) await launch(queue, batch);
      if (batch.length || !queue.exhausted) return true;
    }
    return false;
  }

  async function write() {
    const [written, later] = [finished.splice(0), waiting.splice(0)];
    for (const { queue, id } of [...written, ...later]) queue.settle(id);
    await db.transaction(async (tx) => {
      await storeJudgements(tx, task, runnable, written, lease.now());
      // The verdicts that they wait for may have come since, so they are looked at again under the task's lock.
      const laterIds = later.map(({ id }) => id);
      if (later.length) await judgeAtOnce(tx, { task, runnable, evaluation, now: lease.now() }, laterIds);
      else await evaluation.save?.(tx);
      await list.saveProgress(tx, lease, written);
    });
  }

  try {
    for (;;) {
      let more = !lease.ending;
      if (more && inFlight.size <= 2 * evaluation.batch) more = await takeMore();
      if (!more && !inFlight.size) break;
      const due = performance.now() - lastHeartbeat > HEARTBEAT_MS;
      if (due) {
        lastHeartbeat = performance.now();
        if (settingsOf(await findRunnable(db, task, runnable.id)) !== settingsOf(runnable)) lease.halt();
      }
      // Start more calls before spending time on a write.
      if (more && inFlight.size && inFlight.size <= 2 * evaluation.batch && finished.length < evaluation.batch && !due)
        continue;
      if (finished.length || waiting.length || due) await write();
      else if (inFlight.size)
        await new Promise<void>((resolve) => ((wake = resolve), setTimeout(resolve, POLL_MS).unref()));
    }
    await write();
  } finally {
    if (inFlight.size) lease.halt();
    await Promise.all(inFlight);
  }
  if (failures.length) throw failures[0];
}

/** The settings whose change makes the job stop, so that the next one reads them. A run that finishes is no change. */
const settingsOf = ({ status, paused, share, run }: Runnable) =>
  [status, paused, share, run?.id, run?.status === "cancelled"].join();
