import { chunks, entry, groupBy } from "@/lib/common/collections";
import { agreementOfPairs, summariseAgreement, type Pattern } from "@/lib/rules/agreement";
import { isJudge } from "@/lib/rules/evaluators";
import type { Agreement, AgreementQuery } from "@/lib/schemas/agreement";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { mainProperty, raterName } from "@/lib/server/evidence/gold/label-sources";
import { propertyOf, queryNumbers } from "@/lib/server/features/cases/filter-cases";
import { Prisma, type Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";

const STEP = 2_000;

/** How well people agree on the cases that several of them labelled, beside how well each judge agrees with them. */
export const getAgreement = taskOperation("read", async ({ db, task }, query: AgreementQuery): Promise<Agreement> => {
  const property = propertyOf(task, query) ?? (await mainProperty(db, task)) ?? null;
  const judges = task.evaluators.filter((it) => isJudge(it) && it.property === property);
  const everyClass = property === null ? [] : await readPatterns(db, task, property, judges);
  const patterns = everyClass.filter((it) => !query.class || it.class === query.class);
  const pairs = agreementOfPairs(patterns);
  const nameOf = await namesOf(db, new Set(pairs.flatMap(({ a, b }) => [a, b])));
  const held = await db.orm.disagreement.findMany({
    where: { taskId: task.id, property: property ?? "", persistent: true },
  });
  return {
    property,
    ...summariseAgreement(patterns, judges),
    pairs: pairs.map((pair) => ({ ...pair, a: nameOf(pair.a), b: nameOf(pair.b) })),
    classes: [...groupBy(patterns, (it) => it.class)]
      .map(([name, own]) => ({
        class: name,
        persistent: held.some((it) => it.class === (name ?? "")),
        ...summariseAgreement(own, judges),
      }))
      .sort((a, b) => b.overlapped - a.overlapped),
  };
});

async function readPatterns(db: Tx, task: Task, property: string, judges: { id: number }[]): Promise<Pattern[]> {
  const overlapped = await queryNumbers(
    db,
    Prisma.sql`SELECT case_id FROM overlapped_cases WHERE task_id = ${task.id} AND property = ${property}`,
  );
  const judgeIds = arrayOf(
    judges.map(({ id }) => id),
    "int",
  );
  const patterns = new Map<string, Pattern>();
  for (const ids of chunks(overlapped, STEP)) {
    const rows = await db.query<Pattern[]>`
      SELECT (SELECT class FROM cases WHERE id = wanted.id) AS class,
        (SELECT state = 'disputed' FROM gold WHERE case_id = wanted.id AND property = ${property}) AS disputed,
        (SELECT coalesce(jsonb_agg(jsonb_build_array(rater, verdict) ORDER BY rater), '[]') FROM live_labels
          WHERE case_id = wanted.id AND property = ${property} AND NOT adjudication AND NOT follow_up) AS labels,
        (SELECT jsonb_object_agg(evaluator_id, verdict) FROM verdicts WHERE case_id = wanted.id
          AND evaluator_id = ANY(${judgeIds}) AND counted AND verdict <> 'abstained') AS verdicts,
        count(*)::int AS cases
      FROM unnest(${arrayOf(ids, "int")}) AS wanted(id) GROUP BY 1, 2, 3, 4`;
    for (const { cases, ...row } of rows.filter(({ labels }) => labels.length > 1)) {
      entry(patterns, JSON.stringify(row), () => ({ ...row, cases: 0 })).cases += cases;
    }
  }
  return [...patterns.values()];
}

async function namesOf(db: Tx, raters: Set<string>) {
  const ids = [...raters].map((rater) => rater.replace(/^user:/, ""));
  const users = await db.orm.user.findMany({ where: { id: { in: ids } }, select: { id: true, name: true } });
  const names = new Map(users.map(({ id, name }) => [`user:${id}`, name]));
  return (rater: string) => raterName(rater, names.get(rater) ?? rater);
}
