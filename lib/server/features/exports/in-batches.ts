import { chunks } from "@/lib/common/collections";
import { queryNumbers } from "@/lib/server/features/cases/filter-cases";
import { Prisma, type Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";

const MAX_CASES = 1_000;
const MAX_BYTES = 4_000_000;

/** Splits cases into batches that are small both in number and in text, since one case may hold a megabyte. */
export async function* inBatches(db: Tx, ids: number[]) {
  for (const part of chunks(ids, MAX_CASES)) {
    const sizes = await queryNumbers(
      db,
      Prisma.sql`SELECT coalesce((SELECT octet_length(input) + octet_length(output)
          + coalesce(octet_length(reference), 0) + coalesce(octet_length(metadata), 0)
          + coalesce(octet_length(evidence), 0)
        FROM case_texts WHERE case_id = wanted.id), 0)
      FROM unnest(${arrayOf(part, "int")}) WITH ORDINALITY AS wanted(id, place) ORDER BY place`,
    );
    let [start, bytes] = [0, 0];
    for (const [at, size] of sizes.entries()) {
      if ((bytes += size) < MAX_BYTES && at < part.length - 1) continue;
      yield part.slice(start, at + 1);
      [start, bytes] = [at + 1, 0];
    }
  }
}
