import { invalid } from "@/lib/common/problem";
import type { Drawn, DrawSample } from "@/lib/schemas/sample";
import { emit } from "@/lib/server/core/events/events";
import { record } from "@/lib/server/core/ledger/record";
import { findEvaluator, type Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation, type TaskContext } from "@/lib/server/core/tasks/task-operation";
import { findHumanEvaluator } from "@/lib/server/evidence/gold/write-labels";
import type { Tx } from "@/lib/server/platform/db";
import { planRound, type PlannedRound } from "./plan-round";
import { queueDraws } from "./queue-draws";
import { loadSamples, planThenSave, rankKeyOf, saveRound } from "./store";

/** Draws cases for people to label. Each property has a sample of its own; drawn together, they share their cases. */
export const drawSample = taskOperation("samples.draw", async (context, request: DrawSample): Promise<Drawn> => {
  const { db, task } = context;
  checkDesign(task, request);
  const plan = async () => {
    const samples = await loadSamples(db, task, request.properties);
    const roundContext = { db, task, request, rankKey: await rankKeyOf(db, task) };
    const rounds: PlannedRound[] = [];
    for (const property of request.properties) {
      rounds.push(
        await planRound(
          roundContext,
          property,
          samples.filter((it) => it.property === property),
        ),
      );
    }
    return rounds;
  };
  return planThenSave(context, task, plan, (tx, rounds, revision) =>
    saveRounds(tx, context, request, rounds, revision),
  );
});

export function checkDesign(task: Task, { properties, by }: Pick<DrawSample, "properties" | "by">) {
  for (const property of properties) findHumanEvaluator(task, property);
  const person = by.find((key) => findEvaluator(task, key).technique === "human");
  if (person) throw invalid("not_a_judge", `${person} is a person's evaluator. Stratify on a judge or an exact check.`);
}

async function saveRounds(tx: Tx, context: TaskContext, request: DrawSample, rounds: PlannedRound[], revision: number) {
  const { task, now } = context;
  const { by, overlap } = request;
  const [drawn, queued] = [new Set<number>(), new Set<number>()];
  let first: number | null = null;
  for (const { sample, added, inherited } of rounds) {
    let { id } = sample;
    if (added.length || inherited.length) {
      const round = { at: now.toISOString(), by, drawn: added.length, overlap, imported: false };
      id = await saveRound(tx, task, { ...sample, siblingOf: first }, round, [...inherited, ...added], revision);
      for (const { caseId } of added) drawn.add(caseId);
      for (const caseId of await queueDraws(tx, task, { ...sample, id }, added, request)) queued.add(caseId);
      const what = { sample: id, property: sample.property, class: sample.class, extended: sample.id !== 0 };
      await record(tx, context, task.name, { type: "sample.drawn", ...what, by, drawn: added.length, overlap });
    }
    first ??= id;
  }
  await emit(tx, "sample.drawn", { task });
  return { id: first!, drawn: drawn.size, extended: rounds[0]!.sample.id !== 0, queued: queued.size };
}
