import { chunks, entry, groupBy } from "@/lib/common/collections";
import { agreementOfPairs, altTestsOf, summariseAgreement, type Pattern } from "@/lib/rules/agreement";
import { isJudge } from "@/lib/rules/evaluators";
import { largestClasses } from "@/lib/rules/largest-classes";
import type { Agreement, AgreementQuery } from "@/lib/schemas/agreement";
import type { Task, TaskEvaluator } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { loadCalibrationData } from "@/lib/server/evidence/calibration/load-calibration-data";
import { mainProperty } from "@/lib/server/evidence/gold/label-sources";
import { isColumn, raterNames } from "@/lib/server/evidence/gold/rater-names";
import { casesInGroups } from "@/lib/server/evidence/holdout/built-from";
import { propertyOf, queryNumbers } from "@/lib/server/features/cases/filter-cases";
import { Prisma, type Tx } from "@/lib/server/platform/db";
import { arrayOf, unnest } from "@/lib/server/platform/db/unnest";
import { ALT_TEST, sum } from "@/lib/stats";
import { reviewerProgress } from "./reviewer-progress";

const STEP = 2_000;
/** Every pair of 45 people. */
const LISTED_PAIRS = 1_000;

/** How well people agree on the cases that several of them labelled, beside how well each judge agrees with them. */
export const getAgreement = taskOperation("read", async (context, query: AgreementQuery): Promise<Agreement> => {
  const { db, task } = context;
  const { epsilon = ALT_TEST.epsilon } = query;
  const property = propertyOf(task, query) ?? (await mainProperty(db, task)) ?? null;
  const judges = task.evaluators.filter((it) => isJudge(it) && it.property === property);
  const everyClass = property === null ? [] : await readPatterns(db, task, property, judges);
  const inClass = (it: { class: string | null }) => !query.class || it.class === query.class;
  const patterns = everyClass.filter(inClass);
  const byClass = groupBy(patterns, (it) => it.class);
  const disputes = (await disputesByClass(db, task, property ?? "")).filter(inClass);
  const reviewers = await reviewerProgress(context, property ?? "", query.class);
  const { pairs, otherPairs } = agreementOfPairs(patterns, query.pairs ?? LISTED_PAIRS);
  const nameOf = await raterNames(db);
  const held = await db.orm.disagreement.findMany({
    where: { taskId: task.id, property: property ?? "", persistent: true },
  });
  const persistent = new Set(held.map((it) => it.class || null));
  const disputed = new Map(disputes.map((it) => [it.class, it.cases]));
  const { listed, rest } = largestClasses([...new Set([...byClass.keys(), ...disputed.keys()])], {
    sizeOf: (name) => sum(byClass.get(name) ?? [], ({ cases }) => cases),
    isInTrouble: (name) => name === null || persistent.has(name),
  });
  const summariseClasses = (names: (string | null)[]) => ({
    ...summariseAgreement(
      names.flatMap((name) => byClass.get(name) ?? []),
      judges,
    ),
    disputed: sum(names, (name) => disputed.get(name) ?? 0),
  });
  return {
    property,
    ...summariseAgreement(patterns, judges),
    disputed: sum(disputes, ({ cases }) => cases),
    pairs: pairs.map((pair) => ({ ...pair, a: nameOf(pair.a), b: nameOf(pair.b) })),
    otherPairs,
    classes: listed
      .map((name) => ({ class: name, persistent: persistent.has(name), ...summariseClasses([name]) }))
      .sort((a, b) => b.overlapped - a.overlapped),
    otherClasses: rest.length ? { classes: rest.length, ...summariseClasses(rest) } : null,
    reviewers: reviewers.map(({ rater, lastAt, ...progress }) => ({
      name: nameOf(rater),
      imported: isColumn(rater),
      ...progress,
      lastAt: lastAt?.toISOString() ?? null,
    })),
    epsilon,
    altTest: altTestsOf(patterns, judges, epsilon),
  };
});

async function readPatterns(db: Tx, task: Task, property: string, judges: TaskEvaluator[]): Promise<Pattern[]> {
  const overlapped = await queryNumbers(
    db,
    Prisma.sql`SELECT case_id FROM overlapped_cases WHERE task_id = ${task.id} AND property = ${property}`,
  );
  const judgeIds = arrayOf(
    judges.map(({ id }) => id),
    "int",
  );
  const patterns = new Map<string, Pattern>();
  const { sources } = overlapped.length ? await loadCalibrationData(db, task, property) : {};
  for (const ids of chunks(overlapped, STEP)) {
    // What a version was built from measures nothing about it.
    const builtFrom: { judge: number; caseId: number }[] = [];
    for (const { id: judge, key } of judges)
      for (const caseId of await casesInGroups(db, task, ids, sources?.get(key)?.groups ?? new Set()))
        builtFrom.push({ judge, caseId });
    const hidden = unnest(builtFrom, { judge: ["int", (it) => it.judge], seen: ["int", (it) => it.caseId] });
    const rows = await db.query<Pattern[]>`
      SELECT (SELECT class FROM cases WHERE id = wanted.id) AS class,
        (SELECT coalesce(jsonb_agg(jsonb_build_array(rater, verdict) ORDER BY rater), '[]') FROM working_labels
          WHERE case_id = wanted.id AND property = ${property} AND NOT adjudication AND NOT follow_up) AS labels,
        (SELECT jsonb_object_agg(evaluator_id, verdict) FROM verdicts WHERE case_id = wanted.id
          AND evaluator_id = ANY(${judgeIds}) AND counted AND verdict <> 'abstained'
          AND (evaluator_id, case_id) NOT IN (SELECT judge, seen FROM ${hidden})) AS verdicts,
        count(*)::int AS cases
      FROM unnest(${arrayOf(ids, "int")}) AS wanted(id) GROUP BY 1, 2, 3`;
    for (const { cases, ...row } of rows.filter(({ labels }) => labels.length > 1)) {
      entry(patterns, JSON.stringify(row), () => ({ ...row, cases: 0 })).cases += cases;
    }
  }
  return [...patterns.values()];
}

/** Every open dispute, whether or not its case has several labels. */
async function disputesByClass(db: Tx, task: Task, property: string) {
  return db.query<{ class: string | null; cases: number }[]>`
    SELECT (SELECT class FROM cases WHERE id = g.case_id) AS class, count(*)::int AS cases FROM gold g
    WHERE g.task_id = ${task.id} AND g.property = ${property} AND g.state = 'disputed' GROUP BY 1`;
}
