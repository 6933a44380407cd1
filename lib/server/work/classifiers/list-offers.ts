import { rankJudges } from "@/lib/rules/dashboards/rank-judges";
import { offerTraining } from "@/lib/rules/runner/training-offer";
import { evaluatorSchema } from "@/lib/schemas/declaration";
import { methodSchema } from "@/lib/schemas/method";
import type { TrainingOffer } from "@/lib/schemas/training";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { calibrateJudges } from "@/lib/server/evidence/calibration/calibrate-judges";
import { toTraining } from "@/lib/server/work/training/training-state";

/** For each labelled property, the next step from an LLM judge toward a cheap one, if one is due. */
export const listOffers = taskOperation(
  "evaluators.run",
  async ({ db, task, now }): Promise<{ offers: TrainingOffer[] }> => {
    const gold = await db.query<{ property: string; passes: number; fails: number }[]>`
      SELECT property, count(*) FILTER (WHERE state = 'pass')::int AS passes, count(*) FILTER (WHERE state = 'fail')::int AS fails
      FROM working_gold WHERE task_id = ${task.id} GROUP BY property ORDER BY property`;
    const rows = await db.orm.training.findMany({
      where: { runnable: { taskId: task.id } },
      include: { runnable: true },
      orderBy: { runnableId: "asc" },
    });
    const ranked = rankJudges(await calibrateJudges(db, task, now), task.state.policy, now);
    const judges = ranked.map(({ judge, status, calibration: { overall } }) => ({
      ...judge,
      status,
      tpr: overall.tpr.estimate,
      tnr: overall.tnr.estimate,
    }));
    const trained = rows.map((row) => ({
      ...toTraining(row),
      key: row.runnable.key,
      property: evaluatorSchema.parse(row.runnable.identity).property,
      method: methodSchema.parse(row.runnable.method),
      status: judges.find(({ key }) => key === row.runnable.key)?.status ?? null,
    }));
    const where = { where: { taskId: task.id }, select: { key: true } };
    const taken = [...(await db.orm.evaluator.findMany(where)), ...(await db.orm.runnable.findMany(where))];
    const offers = gold.flatMap((labels) => {
      const isOwn = ({ property }: { property: string }) => property === labels.property;
      return (
        offerTraining(labels, trained.filter(isOwn), judges.filter(isOwn), new Set(taken.map(({ key }) => key))) ?? []
      );
    });
    return { offers };
  },
);
