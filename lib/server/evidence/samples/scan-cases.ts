import { indexOf, type Side } from "@/lib/rules/calibration/frame";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { Prisma, type Tx } from "@/lib/server/platform/db";

// Both scans go through the ids a window at a time, so that no statement holds the embedded database for long.
const WINDOW = 25_000;

export type CaseFilter = { class?: string; from?: Date; to?: Date; readable?: boolean };

const numbersIn = (list: string | null) => list?.split(",").map(Number) ?? [];

/** The ids of a task's cases, ascending. `readable` leaves out those whose text was erased. */
export async function scanCaseIds(db: Tx, task: Task, filter: CaseFilter, among?: Int32Array): Promise<Int32Array> {
  const [all] = await db.query<[{ last: number | null }]>`SELECT max(id) AS last FROM cases`;
  const [first, last] = among ? [among[0]!, among.at(-1)!] : [1, all.last ?? 0];
  const ids: Int32Array[] = [];
  for (let start = first; start <= last; start += WINDOW) {
    const end = Math.min(last, start + WINDOW - 1);
    // OFFSET 0 keeps the planner on the primary key: any other index would be read again for each window.
    const [{ list }] = await db.query<[{ list: string | null }]>`
      SELECT string_agg(id::text, ',') AS list
      FROM (SELECT id, task_id, class, occurred_at FROM cases WHERE id BETWEEN ${start} AND ${end} OFFSET 0) c
      WHERE task_id = ${task.id}
        ${filter.class === undefined ? Prisma.empty : Prisma.sql`AND class = ${filter.class}`}
        ${filter.from ? Prisma.sql`AND occurred_at >= ${filter.from}` : Prisma.empty}
        ${filter.to ? Prisma.sql`AND occurred_at < ${filter.to}` : Prisma.empty}`;
    const readable = filter.readable && list ? await withText(db, start, end) : null;
    ids.push(Int32Array.from(numbersIn(list).filter((id) => readable?.has(id) ?? true)).sort());
  }
  return new Int32Array(new Uint8Array(Buffer.concat(ids.map((part) => new Uint8Array(part.buffer)))).buffer);
}

async function withText(db: Tx, start: number, end: number) {
  const [{ list }] = await db.query<[{ list: string | null }]>`
    SELECT string_agg(case_id::text, ',') AS list FROM case_texts WHERE case_id BETWEEN ${start} AND ${end}`;
  return new Set(numbersIn(list));
}

/** What an evaluator said of each of these cases; undefined where it has not been run. */
export async function scanSides(db: Tx, evaluatorId: number, ids: Int32Array): Promise<(Side | undefined)[]> {
  const sides = new Array<Side | undefined>(ids.length).fill(undefined);
  for (let start = ids[0] ?? 1; start <= (ids.at(-1) ?? 0); start += WINDOW) {
    const [lists] = await db.query<[Record<Side, string | null>]>`
      SELECT string_agg(case_id::text, ',') FILTER (WHERE verdict IN ('abstained', 'error')) AS none,
        string_agg(case_id::text, ',') FILTER (WHERE counted AND verdict = 'pass') AS pass,
        string_agg(case_id::text, ',') FILTER (WHERE counted AND verdict = 'fail') AS fail
      FROM verdicts WHERE case_id BETWEEN ${start} AND ${start + WINDOW - 1} AND evaluator_id = ${evaluatorId}`;
    // In this order, a verdict that counts replaces any other attempt.
    for (const side of ["none", "pass", "fail"] as const) {
      for (const index of numbersIn(lists[side]).map((id) => indexOf(ids, id))) if (index >= 0) sides[index] = side;
    }
  }
  return sides;
}
