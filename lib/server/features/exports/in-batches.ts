import { giveWay } from "@/lib/common/give-way";
import { queryNumbers } from "@/lib/server/features/cases/filter-cases";
import { Prisma, type Tx } from "@/lib/server/platform/db";
import { hasLiveTraffic } from "@/lib/server/platform/db/priority";
import { arrayOf } from "@/lib/server/platform/db/unnest";

const MOST = { cases: 1_000, bytes: 4_000_000 };
/** While the gate or reviewers may be waiting behind a batch. */
const MOST_WHEN_LIVE = { cases: 100, bytes: 500_000 };

/** Splits cases into batches that are small both in number and in text, since one case may hold a megabyte. */
export async function* inBatches(db: Tx, ids: number[]) {
  for (let from = 0; from < ids.length;) {
    const most = hasLiveTraffic() ? MOST_WHEN_LIVE : MOST;
    const part = ids.slice(from, (from += most.cases));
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
      if ((bytes += size) < most.bytes && at < part.length - 1) continue;
      await giveWay();
      yield part.slice(start, at + 1);
      [start, bytes] = [at + 1, 0];
    }
  }
}
