import { workingGold } from "@/lib/rules/calibration/calibrate";
import { isSettled, type CalibrationData } from "@/lib/rules/calibration/calibration-data";
import { indexOf } from "@/lib/rules/calibration/frame";
import type { Answers, SampledInput } from "@/lib/rules/workers/compare-workers";
import { weightOf } from "@/lib/rules/workers/worker-rate";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { loadSamples } from "@/lib/server/evidence/samples/store";
import { Prisma } from "@/lib/server/platform/db";

/** Of each worker, this many of the newest cases are read. */
const LATEST_CASES = 100_000;

/** A `b` of null is the unnamed worker. */
type Pair = { property: string; a: string; b: string | null };

/** The inputs that two workers both answered, with the working labels of those answers. */
export async function loadSharedInputs({ db, task }: TaskContext, data: CalibrationData, { property, a, b }: Pair) {
  const answersOf = (worker: string | null) => Prisma.sql`
    SELECT input_digest, array_agg(id) AS ids FROM (
      SELECT id, input_digest FROM cases WHERE task_id = ${task.id} AND ${worker === null ? Prisma.sql`worker IS NULL` : Prisma.sql`worker = ${worker}`}
      ORDER BY id DESC LIMIT ${LATEST_CASES}) latest GROUP BY input_digest`;
  const [{ inputs }] = await db.query<[{ inputs: string }]>`
    SELECT coalesce(json_agg(json_build_array(a.ids, b.ids)), '[]')::text AS inputs
    FROM (${answersOf(a)}) a JOIN (${answersOf(b)}) b USING (input_digest)`;
  const shared = JSON.parse(inputs) as [a: number[], b: number[]][];

  const design = workingGold(data).overall;
  const samples = (shared.length ? await loadSamples(db, task, [property]) : []).flatMap(({ id, frame }) => {
    const strata = design.strata.get(id);
    // A sample that was extended a moment ago has other strata than the design knows.
    return strata?.length === frame.strata.length ? { frame, weights: strata.map(weightOf) } : [];
  });
  const labels = new Map(design.cases.where(isSettled).map((it) => [it.caseId, it]));
  const answersAmong = (ids: number[]): Answers => {
    const answers: Answers = { weights: [], labels: [] };
    for (const id of ids) {
      const sample = samples.find(({ frame }) => indexOf(frame.ids, id) >= 0);
      if (!sample) continue;
      answers.weights.push(sample.weights[sample.frame.stratumOf[indexOf(sample.frame.ids, id)]!]!);
      if (labels.has(id)) answers.labels.push(labels.get(id)!);
    }
    return answers;
  };
  const sampled: SampledInput[] = shared
    .map(([own, its]) => ({ a: answersAmong(own), b: answersAmong(its) }))
    .filter((input) => input.a.weights.length && input.b.weights.length);
  const withGold = new Set(data.drawn.filter(({ gold }) => gold).map(({ caseId }) => caseId));
  const unlabelled = shared.flat(2).filter((id) => !withGold.has(id)).length;
  const hasLabel = (side: 0 | 1) => shared.some((ids) => ids[side].some((id) => labels.has(id)));
  return { design, sampled, isLabelled: { a: hasLabel(0), b: hasLabel(1) }, sharedInputs: shared.length, unlabelled };
}
