import { invalid, quote } from "@/lib/common/problem";
import { goldStatesOf, outcomesOf, type VerdictFilter } from "@/lib/rules/case-sets";
import { can } from "@/lib/rules/permissions";
import type { CaseFilter } from "@/lib/schemas/case-list";
import { demand } from "@/lib/server/core/access/operation";
import { findEvaluator, type Task } from "@/lib/server/core/tasks/find-task";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { visibilityOf, type Visibility } from "@/lib/server/evidence/cases/visibility";
import { IS_UNDRAWN } from "@/lib/server/evidence/gold/hand-picked";
import { ALL_NOTES } from "@/lib/server/evidence/notes/all-notes";
import { within } from "@/lib/server/evidence/traffic/sum-verdicts";
import { sieveFor, type Sieve } from "@/lib/server/features/search/sift-cases";
import { Prisma, type Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { countedCaseIds } from "./counted-cases";
import { pairedCaseIds } from "./paired-cases";

const { sql } = Prisma;

/** A filter, ready to be scanned for. Both conditions are on `cases c`. */
export type Selection = {
  /** What the index of a task's cases by time can answer. */
  range: Prisma.Sql;
  /** The rest, or null if there is none. */
  test: Prisma.Sql | null;
  /** The only cases that can match, where those are known and few enough to start from. */
  among: number[] | null;
  /** Spares the test those cases that the search index rules out. */
  sieve: Sieve | null;
  property: string | undefined;
  visibility: Visibility;
};

/** With more gold than this, the task's newest cases fill a page sooner than its gold could be sorted. */
const MAX_GOLD_TO_START_FROM = 30_000;

export async function selectCases(context: TaskContext, filter: CaseFilter): Promise<Selection> {
  const { db, actor, task } = context;
  const { gold, tag, note, untagged, from, to } = filter;
  const counted = filter.counted || filter.pairedWith !== undefined;
  if (filter.handPicked && (!gold || gold === "none"))
    throw invalid("invalid_input", "handPicked needs gold, such as gold=any.");
  if (filter.pairedResult && !filter.pairedWith)
    throw invalid("invalid_input", "pairedResult needs the other worker: name it with pairedWith.");
  const readsGold = gold || tag || note || untagged || counted;
  if (readsGold) demand(actor, "gold.read");
  const property = propertyOf(task, filter);
  const visibility = await visibilityOf(context);

  const revealing = [
    ...verdictTests(task, filter),
    ...scoreTests(task, filter),
    ...goldTests(filter, property, can(actor, "gold.manage")),
  ];
  const tests = [...revealing];
  // A held case's presence in such a list would tell its verdict or its gold, so it is in none of them.
  if ((revealing.length || counted) && visibility.held.size)
    tests.push(sql`c.id <> ALL(${arrayOf([...visibility.held], "int")})`);
  if (filter.class || filter.scope || filter.worker) tests.push(within(filter));
  if (filter.unclassed) tests.push(sql`c.class IS NULL`);
  if (filter.q) tests.push(textTest(filter.q));

  const range = [sql`c.task_id = ${task.id}`];
  if (from) range.push(sql`c.occurred_at >= ${from}`);
  if (to) range.push(sql`c.occurred_at < ${to}`);

  let among: number[] | null = null;
  if (filter.pairedWith) among = await pairedCaseIds(context, filter, property, visibility.held);
  else if (counted) among = await countedCaseIds(context, filter, property);
  else if (tag) among = await fewIn(db, task, sql`working_tags`, sql`${ofProperty(property)} AND tag = ${tag}`);
  else if (note) among = await fewIn(db, task, ALL_NOTES, sql`${ofProperty(property)} AND ${noteTest(note)}`);
  else if (gold && gold !== "none") among = await fewIn(db, task, sql`gold g`, goldOfKind(filter, property));
  if (filter.latest) {
    const newest = sql`SELECT id FROM cases c WHERE ${all(range)} ORDER BY occurred_at DESC, id DESC`;
    const latest = new Set(await queryNumbers(db, sql`${newest} LIMIT ${filter.latest}`));
    among = among?.filter((id) => latest.has(id)) ?? [...latest];
  }
  const sieve = filter.q ? await sieveFor(db, task.id, asStored(filter.q)) : null;
  return { range: all(range), test: tests.length ? all(tests) : null, among, sieve, property, visibility };
}

const all = (conditions: Prisma.Sql[]) => Prisma.join(conditions, " AND ");

/** OFFSET 0 keeps the planner to one index probe for each case, where it might read a whole table to hash it. */
const exists = (rows: Prisma.Sql) => sql`EXISTS (SELECT FROM ${rows} OFFSET 0)`;

export function propertyOf(task: Task, { property, evaluator }: Pick<CaseFilter, "property" | "evaluator">) {
  if (!property) return evaluator && findEvaluator(task, evaluator).property;
  if (task.evaluators.some((it) => it.property === property)) return property;
  const declared = [...new Set(task.evaluators.map((it) => it.property))].join(", ");
  throw invalid("unknown_property", `${task.name} declares no property ${quote(property)}. It has ${declared}.`);
}

function* verdictTests(task: Task, filter: CaseFilter) {
  const { evaluator, verdict, differsFrom, alsoJudgedBy, alsoVerdict, criterion } = filter;
  if (criterion && !evaluator) throw invalid("invalid_input", "criterion needs an evaluator: name it with evaluator.");
  const said = criterion
    ? sql`replace(v.criteria ->> ${criterion}::text, 'insufficient-evidence', 'abstained')`
    : sql`v.verdict::text`;
  const verdictOf = (key: string) => sql`(SELECT ${said} FROM effective_verdicts v
    WHERE v.case_id = c.id AND v.evaluator_id = ${findEvaluator(task, key).id})`;
  const oneOf = (wanted?: VerdictFilter) => sql`ANY(${arrayOf([...outcomesOf(wanted)], "text")})`;
  if (alsoJudgedBy) yield sql`${verdictOf(alsoJudgedBy)} = ${oneOf(alsoVerdict)}`;
  else if (alsoVerdict)
    throw invalid("invalid_input", "alsoVerdict is a second evaluator's: name it with alsoJudgedBy.");
  if (evaluator) {
    yield sql`${verdictOf(evaluator)} = ${oneOf(verdict)}`;
    if (differsFrom) yield sql`${verdictOf(evaluator)} <> ${verdictOf(differsFrom)}`;
  } else if (differsFrom) {
    throw invalid("invalid_input", "differsFrom compares two evaluators: name the first with evaluator.");
  } else if (verdict) {
    yield exists(sql`effective_verdicts v WHERE v.case_id = c.id AND v.verdict::text = ${oneOf(verdict)}`);
  }
}

function* scoreTests(task: Task, { evaluator, scoreFrom, scoreBelow }: CaseFilter) {
  if (scoreFrom === undefined && scoreBelow === undefined) return;
  if (!evaluator) throw invalid("invalid_input", "A score is an evaluator's: name it with evaluator.");
  const score = sql`(SELECT v.score FROM effective_verdicts v
    WHERE v.case_id = c.id AND v.evaluator_id = ${findEvaluator(task, evaluator).id})`;
  if (scoreFrom !== undefined) yield sql`${score} >= ${scoreFrom}::float8`;
  if (scoreBelow !== undefined) yield sql`${score} < ${scoreBelow}::float8`;
}

const ofProperty = (property: string | undefined) => (property ? sql`property = ${property}` : sql`true`);

function goldOfKind({ gold = "any", criterion }: CaseFilter, property: string | undefined) {
  if (gold === "any" || gold === "none") return ofProperty(property);
  // Where people differ on a criterion it has no gold.
  const state = criterion
    ? sql`(SELECT min(answer) FROM working_labels l, LATERAL (SELECT l.criteria ->> ${criterion}::text AS answer) a
        WHERE (l.case_id, l.property) = (g.case_id, g.property) HAVING count(DISTINCT answer) = 1)`
    : sql`state`;
  return sql`${ofProperty(property)} AND ${state} = ANY(${arrayOf([...goldStatesOf(gold)], "text")})`;
}

function* goldTests(filter: CaseFilter, property: string | undefined, mayRule: boolean) {
  // It is no secret that a sealed case has labels, and whoever can rule on its dispute must be able to find it.
  const withSealed = filter.gold === "none" || (filter.gold === "disputed" && mayRule && !filter.criterion);
  const hasGold = exists(
    sql`${Prisma.raw(withSealed ? "gold" : "working_gold")} g WHERE case_id = c.id AND ${goldOfKind(filter, property)}
      AND ${filter.handPicked ? IS_UNDRAWN : sql`true`}`,
  );
  const ofCase = sql`case_id = c.id AND ${ofProperty(property)}`;
  if (filter.gold) yield filter.gold === "none" ? sql`NOT ${hasGold}` : hasGold;
  if (filter.tag) yield exists(sql`working_tags WHERE ${ofCase} AND tag = ${filter.tag}`);
  if (filter.untagged) yield sql`NOT ${exists(sql`working_tags WHERE ${ofCase}`)}`;
  if (filter.note) yield exists(sql`${ALL_NOTES} WHERE ${ofCase} AND ${noteTest(filter.note)}`);
}

/** Text is stored as JSON text, so what is sought is escaped in the same way. */
const asStored = (text: string) => JSON.stringify(text).slice(1, -1);

/** A search holds no wildcard. */
function textTest(text: string) {
  const fold = caseFolder(text);
  const holds = (column: string, part: string) => sql`strpos(${fold(Prisma.raw(column))}, ${fold(sql`${part}`)}) > 0`;
  const inTexts = ["input", "output", "reference"].map((column) => holds(column, asStored(text)));
  return sql`(${holds("c.external_id", text)}
    OR ${exists(sql`case_texts WHERE case_id = c.id AND (${Prisma.join(inTexts, " OR ")})`)})`;
}

function noteTest(text: string) {
  const fold = caseFolder(text);
  return sql`strpos(${fold(sql`note`)}, ${fold(sql`${asStored(text)}`)}) > 0`;
}

/** In a database with the C locale, lower() knows only A to Z, so the other letters of a search are mapped by name. */
function caseFolder(text: string) {
  const letters = [...new Set(text.toLowerCase().match(/(?![a-z])\p{Ll}/gu))];
  const paired = letters.filter((it) => it.toUpperCase().length === it.length).join("");
  return (value: Prisma.Sql) =>
    paired ? sql`translate(lower(${value}), ${paired.toUpperCase()}, ${paired})` : sql`lower(${value})`;
}

/** The cases of those rows of a table that are of a kind, or null if there are too many to start from. */
async function fewIn(db: Tx, task: Task, table: Prisma.Sql, kind: Prisma.Sql) {
  const ids = await queryNumbers(
    db,
    sql`SELECT case_id AS id FROM ${table} WHERE task_id = ${task.id} AND ${kind} LIMIT ${MAX_GOLD_TO_START_FROM + 1}`,
  );
  return ids.length > MAX_GOLD_TO_START_FROM ? null : ids;
}

/** The one column of a query, in its order. It comes as one value, which is several times quicker than a row each. */
export async function queryNumbers(db: Tx, query: Prisma.Sql): Promise<number[]> {
  const [{ ids }] = await db.query<[{ ids: string }]>`SELECT to_json(ARRAY(${query}))::text AS ids`;
  return JSON.parse(ids) as number[];
}
