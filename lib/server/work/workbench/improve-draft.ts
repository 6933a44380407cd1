// "Improve it" runs as a chain of short jobs. Each works out what is due from what is stored, so a restart repeats
// at most one step, and other jobs get their turn in between.

import { z } from "zod";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { plural } from "@/lib/common/format";
import { conflict, isProblem } from "@/lib/common/problem";
import { bestOf, chooseMistakes, isBetter, scoreOf } from "@/lib/rules/runner/improvement";
import { storedRoundSchema } from "@/lib/schemas/workbench";
import { loadTask, refuseIfArchived } from "@/lib/server/core/tasks/find-task";
import type { Db } from "@/lib/server/platform/db";
import { defineJob, type Job } from "@/lib/server/platform/jobs/define-job";
import { enqueue } from "@/lib/server/platform/jobs/enqueue";
import { findRunnable, type Runnable } from "@/lib/server/work/runner/find-runnable";
import { improvableMethod, withText, type Step, type StepResult } from "./improvement-step";
import { judgeDueCases } from "./judge-due-cases";
import { draftOutcomes, readWorkingGold, type GoldByCase, type Judged } from "./read-trial";
import { rewriteDraft } from "./rewrite-draft";

const POLL_MS = 500;

type Turn = { improvementId: number; step: number };

export const improveDraft: Job<Turn> = defineJob({
  name: "improve-draft",
  lane: "judges",
  payload: z.object({ improvementId: z.int(), step: z.int() }),
  async run({ db, now, signal }, { improvementId: id, step: number }) {
    const turn = { id, step: number, status: "running" };
    const improvement = await db.orm.improvement.findFirst({ where: turn });
    const task = improvement && (await taskOf(db, improvement.runnableId));
    if (!improvement || !task) return;

    const stopped = new AbortController();
    const checkStopped = async () => (await db.orm.improvement.count({ where: turn })) || stopped.abort();
    // A look that fails is made again, and the step itself reports a database that is gone.
    const watch = setInterval(() => void checkStopped().catch(() => {}), POLL_MS);
    const budget = { leftUsd: improvement.capUsd - improvement.costUsd };
    const caller = { db, now: () => now, signal, halt: stopped.signal, budget };
    const rounds = storedRoundSchema.array().parse(improvement.rounds);
    try {
      const { done, commit } = await takeStep({ db, task, now, improvement, rounds, caller });
      if (!commit) signal.throwIfAborted();
      await db.transaction(async (tx) => {
        const data = done ? { status: "done", ending: done } : { step: number + 1 };
        if (!(await tx.orm.improvement.updateMany({ where: turn, data })).count) return;
        if (commit) await tx.orm.improvement.update({ where: { id }, data: { rounds: await commit(tx) } });
        if (!done) await enqueue(tx, improveDraft, { improvementId: id, step: number + 1 });
      });
    } catch (error) {
      if (!isProblem(error)) throw error;
      await db.orm.improvement.updateMany({ where: turn, data: { status: "stopped", ending: error.message } });
    } finally {
      clearInterval(watch);
    }
  },
});

async function taskOf(db: Db, runnableId: number) {
  const [row] = await db.query<{ name: string }[]>`
    SELECT t.name FROM runnables r JOIN tasks t ON t.id = r.task_id WHERE r.id = ${runnableId} AND NOT t.deleted`;
  return row && loadTask(db, row.name);
}

async function takeStep(step: Step): Promise<StepResult> {
  const { db, task, improvement, rounds } = step;
  refuseIfArchived(task);
  const first = await findRunnable(db, task, improvement.runnableId);
  const best = await findRunnable(db, task, bestOf(first.id, rounds));
  improvableMethod(task, best);
  if (best.status === "archived" || best.paused)
    throw conflict("not_running", `${evaluatorName(best.key)} was ${best.paused ? "paused" : "archived"}.`);

  // The gold is read again in each step, since a label may have been corrected or a case erased.
  const gold = await readWorkingGold(db, task, first.identity.property);
  const stillLabelled = (caseIds: number[]) =>
    withText(
      db,
      caseIds.filter((id) => gold.has(id)),
    );
  const [study, check] = [await stillLabelled(improvement.studyCases), await stillLabelled(improvement.checkCases)];
  if (await judgeDueCases(step, best, [...study, ...check], "judging")) return {};

  // An error of the draft to beat may be the endpoint's, and must not hand a proposal the win.
  const toBeat = (await verdictsOn(db, best, check, gold)).filter(({ verdict }) => verdict !== "error");
  const last = rounds.at(-1);
  if (last?.outcome === "untried") {
    const proposal = await findRunnable(db, task, last.draft!);
    improvableMethod(task, proposal);
    const cases = toBeat.map((it) => it.caseId);
    if (await judgeDueCases(step, proposal, cases, "checking")) return {};
    return decide(step, best, proposal, toBeat, await verdictsOn(db, proposal, cases, gold));
  }

  if (!toBeat.length) throw conflict("no_answer", `${evaluatorName(best.key)} gave only errors. Its mistakes say why.`);
  if (toBeat.every((it) => it.verdict === it.gold))
    return { done: "It gets every case right that new prompts are checked on, so none could do better." };
  if (rounds.length >= improvement.maxRounds) return { done: `It has had its ${plural(rounds.length, "round")}.` };
  const attempts = rounds.filter(({ from }) => from === best.id).length;
  const mistakes = chooseMistakes(await verdictsOn(db, best, study, gold), attempts);
  if (!mistakes.length) return { done: "It makes no mistake on the cases that the rewriting may read." };
  return rewriteDraft(step, first, best, mistakes);
}

async function verdictsOn(db: Db, draft: Runnable, caseIds: number[], gold: GoldByCase): Promise<Judged[]> {
  const outcomes = await draftOutcomes(db, draft.id);
  return caseIds.map((caseId) => ({ caseId, gold: gold.get(caseId)!, verdict: outcomes.get(caseId) ?? "error" }));
}

/** A proposal that is kept becomes a draft at once, in place of the one kept before, so stopping loses nothing. */
function decide({ improvement, rounds }: Step, best: Runnable, proposal: Runnable, old: Judged[], own: Judged[]) {
  const [before, after] = [scoreOf(old), scoreOf(own)];
  const kept = isBetter(after, before);
  return {
    async commit(tx) {
      const move = (id: number, from: string, status: string) =>
        tx.orm.runnable.updateMany({ where: { id, status: from }, data: { status } });
      if (kept) await move(proposal.id, "archived", "draft");
      if (kept && best.id !== improvement.runnableId) await move(best.id, "draft", "archived");
      return rounds.with(-1, { ...rounds.at(-1)!, before, after, outcome: kept ? "kept" : "dropped" });
    },
  } satisfies StepResult;
}
