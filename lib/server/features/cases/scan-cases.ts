import { giveWay } from "@/lib/common/give-way";
import { Prisma, type Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { queryNumbers, type Selection } from "./filter-cases";

const { sql } = Prisma;

/** Steps are sized to take about this long, so that other requests get the embedded connection in between. */
const STEP_MS = 40;
const [MIN_STEP, MAX_STEP] = [100, 5_000];
/** A case that the search index rules out costs about this share of one that is tested. */
const RULED_OUT_SHARE = 0.125;

export type Step = {
  /** The cases of this step that match, newest first. */
  ids: number[];
  /** How many cases have been looked at so far. Those that were ruled out unread count for less. */
  scanned: number;
  /** Where to go on from, or null at the end. */
  cursor: number | null;
};

/** Walks a selection from its newest case, or from the one after `cursor`, in short statements. */
export async function* scanCases(db: Tx, selection: Selection, cursor?: number): AsyncGenerator<Step> {
  const { test, sieve } = selection;
  const next = await candidates(db, selection, cursor);
  let scanned = 0;
  for (let size = MIN_STEP; ;) {
    await giveWay();
    let started = performance.now();
    const step = await next(size);
    const last = step.length < size ? null : step.at(-1)!;
    let untested = sieve ? await sieve(step) : step;
    scanned += (step.length - untested.length) * RULED_OUT_SHARE;
    let [spentMs, part] = [0, untested];
    do {
      const { ids, tested } = test && part.length ? await passing(db, part, test) : { ids: part, tested: part.length };
      spentMs += performance.now() - started;
      untested = untested.slice(tested);
      yield { ids, scanned: (scanned += tested), cursor: untested.length ? part[tested - 1]! : last };
      [started, part] = [performance.now(), untested.slice(0, 2 * tested)];
    } while (untested.length);
    if (last === null) return;
    size = Math.min(MAX_STEP, Math.max(MIN_STEP, Math.round(size * Math.min(4, STEP_MS / spentMs))));
  }
}

/** Every match of a selection. */
export async function allMatches(db: Tx, selection: Selection): Promise<number[]> {
  const steps: number[][] = [];
  for await (const { ids } of scanCases(db, selection)) steps.push(ids);
  return steps.flat();
}

const byId = (ids: number[]) => sql`unnest(${arrayOf(ids, "int")}) WITH ORDINALITY AS wanted(id, place),
  LATERAL (SELECT * FROM cases WHERE id = wanted.id OFFSET 0) c`;

/**
 * Tests cases from the first on, until the statement has taken its time. Cases differ a thousandfold in size, so no
 * count of them keeps it short. One that comes too late is given as its place, with a minus.
 */
async function passing(db: Tx, ids: number[], test: Prisma.Sql) {
  const isLate = sql`place > 1 AND clock_timestamp() > statement_timestamp() + ${`${1.5 * STEP_MS} ms`}::interval`;
  const found = await queryNumbers(
    db,
    sql`SELECT answer FROM (SELECT place, CASE WHEN ${isLate} THEN -place WHEN ${test} THEN c.id END AS answer
      FROM ${byId(ids)} OFFSET 0) answers WHERE answer IS NOT NULL ORDER BY place`,
  );
  const late = found.findIndex((answer) => answer < 0);
  return late < 0 ? { ids: found, tested: ids.length } : { ids: found.slice(0, late), tested: -found[late]! - 1 };
}

/** A function that gives the next so many cases to be tested. */
async function candidates(db: Tx, { range, among }: Selection, cursor: number | undefined) {
  const newest = (source: Prisma.Sql) => {
    const older = sql`(c.occurred_at, c.id) < ((SELECT occurred_at FROM cases WHERE id = ${cursor}), ${cursor})`;
    return sql`SELECT c.id FROM ${source} WHERE ${range} AND ${cursor ? older : true} ORDER BY c.occurred_at DESC, c.id DESC`;
  };
  if (among) {
    const ids = await queryNumbers(db, newest(byId([...new Set(among)])));
    return async (size: number) => ids.splice(0, size);
  }
  return async (size: number) => {
    const ids = await queryNumbers(db, sql`${newest(sql`cases c`)} LIMIT ${size}`);
    cursor = ids.at(-1);
    return ids;
  };
}
