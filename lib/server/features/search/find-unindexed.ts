import { Prisma, type Tx } from "@/lib/server/platform/db";
import { widthLimit } from "./block";

const PAGE = 1_000;
const LAST_ID = 2 ** 31 - 1;

/** A full block: up to 4 MB of text, or some thousands of short cases. */
export const BLOCK_COLUMNS = 8_192;

/** The cases of a task with ids above `after` and up to `last`, which are in no block. A task's ids commit in order. */
export type Gap = { taskId: number; after: number; last: number; isNewest: boolean };

/** The gaps of one task, or of all: its newest cases, and those whose block was dropped when some text was erased. */
export function findGaps(db: Tx, taskId?: number) {
  const tasks = Prisma.sql`SELECT id FROM tasks WHERE NOT deleted AND ${taskId ? Prisma.sql`id = ${taskId}` : true}`;
  // The last case before each edge takes one step of the index. Given `task_id = …` too, it starts from the task's end.
  return db.query<Gap[]>`
    SELECT t.id AS "taskId", edge.after, c.id AS last, edge.before = ${LAST_ID}::int AS "isNewest"
    FROM (${tasks}) t,
      LATERAL (SELECT coalesce(lag(last_case) OVER (ORDER BY last_case), 0) AS after, first_case AS before
        FROM (SELECT first_case, last_case FROM search_blocks WHERE task_id = t.id
          UNION ALL SELECT ${LAST_ID}::int, ${LAST_ID}::int) blocks) edge,
      LATERAL (SELECT task_id, id FROM cases WHERE (task_id, id) < (t.id, edge.before)
        ORDER BY task_id DESC, id DESC LIMIT 1) c
    WHERE c.task_id = t.id AND c.id > edge.after`;
}

export type SizedCase = { id: number; bytes: number; maxWidth: number };

/** The first cases of a gap, until they could fill so many columns. Their text is not read. */
export async function sizeCases(db: Tx, { taskId, after, last }: Gap, wanted: number) {
  const cases: SizedCase[] = [];
  let columns = 0;
  while (columns < wanted && after < last) {
    const page = await db.query<{ id: number; bytes: number }[]>`
      SELECT id, octet_length(external_id) + coalesce((
          SELECT octet_length(input) + octet_length(output) + coalesce(octet_length(reference), 0)
          FROM case_texts WHERE case_id = c.id), 0) AS bytes
      FROM (SELECT id, external_id FROM cases WHERE task_id = ${taskId} AND id > ${after} AND id <= ${last}
        ORDER BY id LIMIT ${cases.length ? PAGE : PAGE / 10}) c ORDER BY id`;
    for (const { id, bytes } of page) {
      if (columns >= wanted) break;
      cases.push({ id, bytes, maxWidth: widthLimit(bytes) });
      columns += widthLimit(bytes);
    }
    after = page.at(-1)?.id ?? last;
  }
  return { cases, columns };
}
