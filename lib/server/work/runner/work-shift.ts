import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Db } from "@/lib/server/platform/db";
import type { Evaluation } from "./evaluation";
import type { Feed } from "./feed";
import { findRunnable, type Runnable } from "./find-runnable";
import type { Pending } from "./pending-cases";
import { readSubjects } from "./read-subjects";
import type { Shift } from "./shift";
import { draftJudgements, storeJudgements, type Judged } from "./store-judgements";
import type { WorkList } from "./work-list";

const POLL_MS = 250;
const CHECK_IN_MS = 1_000;

type Work = { db: Db; task: Task; runnable: Runnable; shift: Shift; evaluation: Evaluation; list: WorkList };

/** Judges until nothing is due or the shift ends. Calls stay in flight while earlier ones are written. */
export async function workShift(work: Work) {
  const { db, task, runnable, shift, evaluation, list } = work;
  const taken = new Set<number>();
  const inFlight = new Set<Promise<void>>();
  const finished: (Judged & { feed: Feed; paid: boolean })[] = [];
  const failures: unknown[] = [];
  let nudge = () => {};
  let checkedIn = performance.now();

  async function launch(feed: Feed, batch: Pending[]) {
    const ids = batch.map(({ id }) => id);
    const subjects = await readSubjects(db, ids);
    const drafted = runnable.declared && runnable.run ? await draftJudgements(db, runnable.id, ids) : undefined;
    for (const pending of batch) {
      const [subject, draft] = [subjects.get(pending.id), drafted?.get(pending.id)];
      // A case that two feeds hold is the first one's to finish.
      if (!subject || taken.has(pending.id)) feed.settle(pending.id);
      else if (draft) finished.push({ ...pending, ...draft, feed, paid: false });
      else {
        const call: Promise<void> = evaluation
          .judge(subject)
          .then(
            (judgement) =>
              void (judgement && finished.push({ ...pending, judgement, at: shift.now(), feed, paid: true })),
          )
          .catch((error) => (failures.push(error), shift.halt()))
          .finally(() => (inFlight.delete(call), nudge()));
        inFlight.add(call);
      }
      taken.add(pending.id);
    }
  }

  /** False once every feed is exhausted. */
  async function takeMore() {
    for (const feed of list.feeds()) {
      const batch = await feed.take(evaluation.batch);
      if (batch.length) await launch(feed, batch);
      if (batch.length || !feed.exhausted) return true;
    }
    return false;
  }

  async function write() {
    const written = finished.splice(0);
    for (const { feed, id } of written) feed.settle(id);
    await db.transaction(async (tx) => {
      await storeJudgements(tx, task, runnable, written, shift.now());
      await list.saveProgress(tx, shift, written);
    });
  }

  try {
    for (;;) {
      let more = !shift.ending;
      if (more && inFlight.size <= 2 * evaluation.batch) more = await takeMore();
      if (!more && !inFlight.size) break;
      const due = performance.now() - checkedIn > CHECK_IN_MS;
      if (due) {
        checkedIn = performance.now();
        if (ordersOf(await findRunnable(db, task, runnable.id)) !== ordersOf(runnable)) shift.halt();
      }
      // Fill the window before spending time on a write.
      if (more && inFlight.size && inFlight.size <= 2 * evaluation.batch && finished.length < evaluation.batch && !due)
        continue;
      if (finished.length || due) await write();
      else if (inFlight.size)
        await new Promise<void>((resolve) => ((nudge = resolve), setTimeout(resolve, POLL_MS).unref()));
    }
    await write();
  } finally {
    if (inFlight.size) shift.halt();
    await Promise.all(inFlight);
  }
  if (failures.length) throw failures[0];
}

/** What, once an owner changes it, calls for a new shift. A run that has just finished is no such change. */
const ordersOf = ({ status, paused, share, run }: Runnable) =>
  [status, paused, share, run?.id, run?.status === "cancelled"].join();
