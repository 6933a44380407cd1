import { Prisma, type Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { queryNumbers, type Selection } from "./filter-cases";

const { sql } = Prisma;

/** Steps are sized to take about this long, so that other requests get the embedded connection in between. */
const STEP_MS = 40;
const [MIN_STEP, MAX_STEP] = [100, 20_000];

export type Step = {
  /** The cases of this step that match, newest first. */
  ids: number[];
  /** How many cases have been looked at so far. */
  scanned: number;
  /** Where to go on from, or null at the end. */
  cursor: number | null;
};

/** Walks a selection from its newest case, or from the one after `cursor`, in short statements. */
export async function* scanCases(db: Tx, selection: Selection, cursor?: number): AsyncGenerator<Step> {
  const next = await candidates(db, selection, cursor);
  for (let size = MIN_STEP, scanned = 0; ;) {
    const started = performance.now();
    const step = await next(size);
    const ids = selection.test && step.length ? await passing(db, step, selection.test) : step;
    const growth = Math.min(4, STEP_MS / (performance.now() - started));
    const last = step.length < size ? null : step.at(-1)!;
    yield { ids, scanned: (scanned += step.length), cursor: last };
    if (last === null) return;
    size = Math.min(MAX_STEP, Math.max(MIN_STEP, Math.round(size * growth)));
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

const passing = (db: Tx, ids: number[], test: Prisma.Sql) =>
  queryNumbers(db, sql`SELECT c.id FROM ${byId(ids)} WHERE ${test} ORDER BY place`);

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
