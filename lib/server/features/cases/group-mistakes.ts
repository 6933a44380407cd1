import { chunks } from "@/lib/common/collections";
import type { MistakeQuery, Mistakes } from "@/lib/schemas/case-list";
import { taskOperation, type TaskContext } from "@/lib/server/core/tasks/task-operation";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { selectCases } from "./filter-cases";
import { allMatches } from "./scan-cases";

/** An evaluator's misses and false alarms, by the tags that people gave those cases. The counts are plain. */
export const groupMistakes = taskOperation("gold.read", async (context, filter: MistakeQuery): Promise<Mistakes> => ({
  misses: await byTag(context, filter, "fail", "pass"),
  falseAlarms: await byTag(context, filter, "pass", "fail"),
}));

async function byTag(context: TaskContext, filter: MistakeQuery, gold: "pass" | "fail", verdict: "pass" | "fail") {
  const selection = await selectCases(context, { ...filter, gold, verdict });
  const ids = await allMatches(context.db, selection);
  const counts = new Map<string | null, number>();
  for (const part of chunks(ids, 2_000)) {
    const rows = await context.db.query<{ tag: string | null; cases: number }[]>`
      SELECT tag, count(*)::int AS cases FROM unnest(${arrayOf(part, "int")}) AS wanted(id)
        LEFT JOIN LATERAL (SELECT DISTINCT tag FROM working_tags
          WHERE case_id = wanted.id AND property = ${selection.property}) tagged ON true
      GROUP BY tag`;
    for (const { tag, cases } of rows) counts.set(tag, (counts.get(tag) ?? 0) + cases);
  }
  const tags = [...counts].flatMap(([tag, cases]) => (tag === null ? [] : { tag, cases }));
  return {
    cases: ids.length,
    untagged: counts.get(null) ?? 0,
    tags: tags.sort((a, b) => b.cases - a.cases || a.tag.localeCompare(b.tag)),
  };
}
