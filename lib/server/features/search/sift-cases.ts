import { firstWhere } from "@/lib/common/binary-search";
import { chunks } from "@/lib/common/collections";
import { giveWay } from "@/lib/common/give-way";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { isOn, probesFor, readLayout, rowOf, ROWS, type Filter, type Probe } from "./block";

/** Most blocks are ruled out by their first rows, so rows are read in rounds. */
const PROBES_PER_ROUND = 12;
const MAX_ROUNDS = 12;
/** Below this many columns, reading the text of the cases that are left costs less than another round. */
const WORTH_A_ROUND = 8;
const BLOCKS_PER_STATEMENT = 16;

type Span = { id: number; first: number; last: number };

/** Leaves out of a list of cases those that cannot match. It keeps their order. */
export type Sieve = (caseIds: number[]) => Promise<number[]>;

/**
 * A sieve for a search, given as it is written in JSON. It takes out only cases that a block names and rules out, so a
 * case that is not indexed stays in. Each block is read once, when the first of its cases comes.
 */
export async function sieveFor(db: Tx, taskId: number, sought: string): Promise<Sieve | null> {
  const rounds = [...chunks(probesFor(sought), PROBES_PER_ROUND)].slice(0, MAX_ROUNDS);
  if (!rounds.length) return null;
  const spans = await db.query<Span[]>`
    SELECT id, first_case AS first, last_case AS last FROM search_blocks WHERE task_id = ${taskId} ORDER BY last_case`;
  const unread = new Set(spans);
  const ruledOut = new Set<number>();
  return async (caseIds) => {
    const needed = caseIds.flatMap((id) => {
      const span = spanOf(spans, id);
      return span && unread.delete(span) ? span.id : [];
    });
    for (const blockIds of chunks(needed, BLOCKS_PER_STATEMENT)) await ruleOut(db, blockIds, rounds, ruledOut);
    return caseIds.filter((id) => !ruledOut.delete(id));
  };
}

function spanOf(spans: Span[], caseId: number): Span | undefined {
  const span = spans[firstWhere(spans.length, (at) => spans[at]!.last >= caseId)];
  return span && span.first <= caseId ? span : undefined;
}

/** Adds to `ruledOut` the cases of these blocks that lack one of the probes. A block may be dropped at any moment. */
async function ruleOut(db: Tx, blockIds: number[], rounds: Probe[][], ruledOut: Set<number>) {
  const left = new Map<number, Filter[]>();
  for (const probes of rounds) {
    const blocks = await db.query<{ id: number; layout: Buffer | null; rows: Buffer }[]>`
      SELECT id, CASE WHEN ${probes === rounds[0]}::bool THEN layout END AS layout,
        (SELECT string_agg(substring(bits FROM nth * (octet_length(bits) / ${ROWS}::int) + 1
            FOR octet_length(bits) / ${ROWS}::int), ''::bytea ORDER BY place)
          FROM unnest(${arrayOf(probes.map(rowOf), "int")}) WITH ORDINALITY AS wanted(nth, place)) AS rows
      FROM search_blocks WHERE id = ANY(${arrayOf(blockIds, "int")})`;
    blockIds = [];
    for (const { id, layout, rows } of blocks) {
      if (layout) await giveWay();
      const rowBytes = rows.length / probes.length;
      let filters = layout ? readLayout(layout) : left.get(id)!;
      probes.forEach((probe, at) => {
        const row = rows.subarray(at * rowBytes);
        filters = filters.filter((filter) => isOn(row, probe, filter) || !ruledOut.add(filter.caseId));
      });
      left.set(id, filters);
      if (filters.reduce((sum, { width }) => sum + width, 0) >= WORTH_A_ROUND) blockIds.push(id);
    }
    if (!blockIds.length) return;
  }
}
