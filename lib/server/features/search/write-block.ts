import { giveWay } from "@/lib/common/give-way";
import type { Db } from "@/lib/server/platform/db";
import { lockSearchBlocks } from "@/lib/server/platform/db/locks";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { BlockBuilder } from "./block";
import type { SizedCase } from "./find-unindexed";

/** How long it indexes between two turns of the requests. */
const SLICE_MS = 2;
/** What one statement reads. */
const PAGE = { cases: 500, bytes: 256 * 1024 };

type Row = { externalId: string; input: string | null; output: string | null; reference: string | null };

/** Indexes cases that follow one another. False if some text was erased meanwhile, or another process came first. */
export async function writeBlock(db: Db, taskId: number, cases: SizedCase[]): Promise<boolean> {
  const builder = new BlockBuilder(cases.reduce((sum, { maxWidth }) => sum + maxWidth, 0));
  const withText: number[] = [];
  let sliceEnds = 0;
  for (const page of pagesOf(cases)) {
    const ids = page.map(({ id }) => id);
    const rows = await db.query<Row[]>`
      SELECT (SELECT external_id FROM cases WHERE id = wanted.id) AS "externalId", t.input, t.output, t.reference
      FROM unnest(${arrayOf(ids, "int")}) WITH ORDINALITY AS wanted(id, place)
        LEFT JOIN LATERAL (SELECT * FROM case_texts WHERE case_id = wanted.id OFFSET 0) t ON true ORDER BY place`;
    for (const [at, { externalId, input, output, reference }] of rows.entries()) {
      const { id, maxWidth } = page[at]!;
      // The id is written as JSON, like the rest, so that one form of a search finds both.
      builder.add(id, [JSON.stringify(externalId), input, output, reference].join(""), maxWidth);
      if (input !== null) withText.push(id);
      if (performance.now() < sliceEnds) continue;
      await giveWay();
      sliceEnds = performance.now() + SLICE_MS;
    }
  }
  const { layout, bits } = builder.finish();
  const [first, last] = [cases[0]!.id, cases.at(-1)!.id];
  return db.transaction(async (tx) => {
    await lockSearchBlocks(tx, taskId);
    const stored = await tx.execute`
      INSERT INTO search_blocks (task_id, first_case, last_case, layout, bits)
      SELECT id, ${first}::int, ${last}::int, ${layout}::bytea, ${bits}::bytea FROM tasks
      WHERE id = ${taskId} AND NOT deleted
        AND NOT EXISTS (SELECT FROM search_blocks WHERE task_id = ${taskId} AND last_case >= ${first} AND first_case <= ${last})
        AND (SELECT count(*) FROM case_texts WHERE case_id = ANY(${arrayOf(withText, "int")})) = ${withText.length}`;
    return stored > 0;
  });
}

function* pagesOf(cases: SizedCase[]) {
  let [page, bytes] = [[] as SizedCase[], 0];
  for (const it of cases) {
    bytes += it.bytes;
    if (page.push(it) < PAGE.cases && bytes < PAGE.bytes) continue;
    yield page;
    [page, bytes] = [[], 0];
  }
  if (page.length) yield page;
}
