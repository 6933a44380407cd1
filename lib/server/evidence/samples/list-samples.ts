import { groupBy } from "@/lib/common/collections";
import { allGold } from "@/lib/rules/calibration/calibrate";
import { stillDrawn } from "@/lib/rules/sampling/cover";
import { sampleSchema, type Sample, type Samples } from "@/lib/schemas/sample";
import { summariseTasks } from "@/lib/server/core/tasks/get-task";
import { taskOperation, type TaskContext } from "@/lib/server/core/tasks/task-operation";
import { loadCalibrationData } from "@/lib/server/evidence/calibration/load-calibration-data";
import { sum } from "@/lib/stats";
import { toBudget } from "./budgets";
import { countWaiting } from "./count-waiting";

export const listSamples = taskOperation("read", async (context): Promise<Samples> => {
  const { db, task } = context;
  const [summary] = await summariseTasks(db, [task]);
  const samples: Sample[] = [];
  const properties: Samples["properties"] = [];
  for (const property of new Set(task.evaluators.filter((it) => it.technique === "human").map((it) => it.property))) {
    const own = await samplesOf(context, property);
    const covered = sum(own, (it) => (it.class === null ? it.cases : 0));
    const queued = await countWaiting(db, task.id, property);
    samples.push(...own);
    properties.push({ property, uncovered: Math.max(0, summary!.caseCount - covered), queued });
  }
  const budgets = await db.orm.sampleBudget.findMany({ where: { taskId: task.id }, orderBy: { id: "asc" } });
  return { samples: samples.sort((a, b) => b.id - a.id), properties, budgets: budgets.map(toBudget) };
});

async function samplesOf({ db, task }: TaskContext, property: string): Promise<Sample[]> {
  const data = await loadCalibrationData(db, task, property);
  const rows = await db.orm.sample.findMany({
    where: { id: { in: data.samples.map(({ id }) => id) } },
    omit: { frame: true, rankKey: true },
  });
  const draws = groupBy(data.drawn.filter(stillDrawn), (it) => it.sampleId);
  const designs = allGold(data);
  return rows.map(({ id, class: name, from, to, createdAt, rounds }) => {
    const { leftOut } = name === null ? designs.overall : designs.classes.get(name)!;
    return {
      id,
      property,
      class: name,
      from: from?.toISOString() ?? null,
      // It is stored exclusive, and was given inclusive.
      to: to && new Date(to.getTime() - 1).toISOString(),
      createdAt: createdAt.toISOString(),
      cases: sum(data.samples.find((it) => it.id === id)!.strata, ({ size }) => size),
      drawn: draws.get(id)?.length ?? 0,
      labelled: draws.get(id)?.filter(({ gold }) => gold).length ?? 0,
      emptyStrata: leftOut.find(({ sample }) => sample === id)?.emptyStrata ?? 0,
      rounds: sampleSchema.shape.rounds.parse(rounds),
    };
  });
}
