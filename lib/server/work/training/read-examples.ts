import { chunks } from "@/lib/common/collections";
import { conflict } from "@/lib/common/problem";
import { textToRead } from "@/lib/rules/runner/training";
import { caseContent, type StoredText } from "@/lib/server/evidence/cases/find-case";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import type { ExampleEmbedder } from "./embed-examples";
import type { TrainingCase } from "./training-gold";

const PAGE = 250;
/** A page ends with the case that takes its text past this. */
const PAGE_BYTES = 8 * 1024 * 1024;

/** The text of as many of these cases as fit in a page, in their order. */
async function readPage(db: Tx, caseIds: number[]) {
  const rows = await db.query<(StoredText & { id: number })[]>`
    SELECT id, input, output, reference, evidence, NULL AS intent, NULL AS metadata
    FROM (SELECT wanted.*, t.*, sum(coalesce(octet_length(input), 0) + coalesce(octet_length(output), 0)
          + coalesce(octet_length(reference), 0) + coalesce(octet_length(evidence), 0))
        OVER (ORDER BY place ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS before
      FROM unnest(${arrayOf(caseIds, "int")}) WITH ORDINALITY AS wanted(id, place),
        LATERAL (SELECT input, output, reference, evidence FROM case_texts WHERE case_id = wanted.id OFFSET 0) t) texts
    WHERE coalesce(before, 0) < ${PAGE_BYTES} ORDER BY place`;
  if (!rows.length || rows.some(({ id }, at) => id !== caseIds[at]))
    throw conflict("text_erased", "The text of a labelled case was erased during training. Train it again.");
  return rows.map(caseContent);
}

/** Pages of examples. A case for which the endpoint gives no embedding is in none, and is added to `refused`. */
export async function* readExamples(
  db: Tx,
  cases: (TrainingCase & { taught?: boolean })[],
  embedder: ExampleEmbedder | undefined,
  refused: Set<number>,
) {
  for (const left of chunks(cases, embedder?.casesAtOnce ?? PAGE)) {
    while (left.length) {
      const ids = left.map(({ id }) => id);
      const subjects = await readPage(db, ids);
      const embeddings = await embedder?.embed(subjects);
      yield left.splice(0, subjects.length).flatMap(({ id, group, pass, weight, taught }, at) => {
        const embedding = embeddings?.[at];
        if (embedder && !embedding) return (refused.add(id), []);
        return { group, pass, weight, taught, embedding, text: textToRead(subjects[at]!) };
      });
    }
  }
}
