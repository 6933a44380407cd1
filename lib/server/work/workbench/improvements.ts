import { z } from "zod";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { plural } from "@/lib/common/format";
import { conflict, invalid } from "@/lib/common/problem";
import { bestOf, FEWEST_IN_A_CLASS, splitCases } from "@/lib/rules/runner/improvement";
import {
  improvementProgressSchema,
  improvementSchema,
  storedRoundSchema,
  type ImprovementView,
  type NewImprovement,
} from "@/lib/schemas/workbench";
import { governTask } from "@/lib/server/core/ledger/record";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { groupsBuiltFrom } from "@/lib/server/evidence/holdout/built-from";
import { groupsOfCases } from "@/lib/server/evidence/holdout/case-groups";
import type { Tx } from "@/lib/server/platform/db";
import { enqueue } from "@/lib/server/platform/jobs/enqueue";
import { findRunnable, type Runnable } from "@/lib/server/work/runner/find-runnable";
import { loadJudge } from "@/lib/server/work/runner/llm-judge";
import { improveDraft } from "./improve-draft";
import { improvableMethod, withText } from "./improvement-step";
import { readWorkingGold } from "./read-trial";
import { findWriter } from "./rewrite-draft";

type Wanted = { id: string };

async function chooseCases(db: Tx, task: Task, { id, identity: { property } }: Runnable) {
  const gold = await readWorkingGold(db, task, property);
  const groups = await groupsOfCases(db, task, await withText(db, [...gold.keys()]));
  const labelled = [...groups].map(([caseId, group]) => ({ caseId, group, gold: gold.get(caseId)! }));
  const { study, check } = splitCases(labelled, `${task.name} ${property}`, await groupsBuiltFrom(db, [id]));
  const failures = check.filter((it) => it.gold === "fail").length;
  const passes = check.length - failures;
  if (Math.min(failures, passes) < FEWEST_IN_A_CLASS) {
    throw invalid(
      "too_few_labels",
      `Half of the working labels are kept from the rewriting, to tell whether it helped. That half needs ` +
        `${FEWEST_IN_A_CLASS} failures and ${FEWEST_IN_A_CLASS} passes, and has ${plural(failures, "failure")} and ` +
        `${plural(passes, "pass", "passes")}. Label more cases first.`,
    );
  }
  return { studyCases: study.map((it) => it.caseId), checkCases: check.map((it) => it.caseId) };
}

/** Starts "Improve it" on a draft of an LLM judge. */
export const startImprovement = taskOperation(
  "evaluators.run",
  async (context, { id, rounds, capUsd, writer }: NewImprovement & Wanted) => {
    const { db, now } = context;
    const draft = await findRunnable(db, context.task, id);
    const method = improvableMethod(context.task, draft);
    if (draft.status === "archived")
      throw conflict("not_a_draft", `${evaluatorName(draft.key)} is archived. Restore it first.`);
    await loadJudge(db, context.task, draft, method);
    const { endpoint, model } = await findWriter(db, writer ?? method);
    const cases = await chooseCases(db, context.task, draft);
    return governTask(context, async (tx, task) => {
      if (await tx.orm.improvement.count({ where: { runnableId: draft.id, status: "running" } }))
        throw conflict(
          "run_in_progress",
          `${evaluatorName(draft.key)} is being improved already. Wait for that, or stop it.`,
        );
      if (draft.run?.status === "running")
        throw conflict(
          "run_in_progress",
          `${evaluatorName(draft.key)} is being tried on gold. Wait for that, or cancel it.`,
        );
      const settings = { writerEndpoint: endpoint.name, writerModel: model.name, maxRounds: rounds, capUsd };
      const row = await tx.orm.improvement.create({
        data: { runnableId: draft.id, ...settings, ...cases, status: "running", rounds: [], createdAt: now },
      });
      await enqueue(tx, improveDraft, { improvementId: row.id, step: 0 });
      return { improvement: await readImprovement(tx, task, draft) };
    });
  },
);

/** What it has kept so far stays, as a draft. */
export const stopImprovement = taskOperation("evaluators.run", async ({ db, task }, { id }: Wanted) => {
  await db.orm.improvement.updateMany({
    where: { runnableId: (await findRunnable(db, task, id)).id, status: "running" },
    data: { status: "stopped", ending: "It was stopped by hand." },
  });
});

export const getImprovement = taskOperation("gold.read", async ({ db, task }, { id }: Wanted) => ({
  improvement: await readImprovement(db, task, await findRunnable(db, task, id)),
}));

const promptSchema = z.object({ prompt: z.string() });

/** The latest that began from this draft. */
async function readImprovement(db: Tx, task: Task, first: Runnable): Promise<ImprovementView | null> {
  const row = await db.orm.improvement.findFirst({ where: { runnableId: first.id }, orderBy: { id: "desc" } });
  if (!row) return null;
  const rounds = storedRoundSchema.array().parse(row.rounds);
  const ids = [first.id, ...rounds.flatMap(({ draft }) => draft ?? [])];
  const drafts = await db.orm.runnable.findMany({ where: { id: { in: ids }, taskId: task.id } });
  const draftOf = (id: number) => drafts.find((it) => it.id === id)!;
  const promptOf = (id: number) => promptSchema.parse(draftOf(id).method).prompt;
  const best = draftOf(bestOf(first.id, rounds));
  return {
    status: improvementSchema.shape.status.parse(row.status),
    ending: row.ending,
    writer: { endpoint: row.writerEndpoint, model: row.writerModel },
    maxRounds: row.maxRounds,
    capUsd: row.capUsd,
    costUsd: row.costUsd,
    studyCases: row.studyCases.length,
    checkCases: row.checkCases.length,
    progress: row.status === "running" ? improvementProgressSchema.nullable().parse(row.progress) : null,
    rounds: rounds.map((round) => ({
      ...round,
      promptBefore: promptOf(round.from),
      prompt: round.draft === null ? null : promptOf(round.draft),
    })),
    best: { id: best.id, key: best.key },
    createdAt: row.createdAt.toISOString(),
  };
}
