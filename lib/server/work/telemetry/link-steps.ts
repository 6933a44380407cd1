import type { SpanLink } from "@/lib/importers/otlp/read-telemetry";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf, insertRows } from "@/lib/server/platform/db/unnest";
import { findSubjects } from "./join-verdicts";

export async function storeAliases(tx: Tx, taskId: number, aliases: { alias: string; caseId: number }[]) {
  if (!aliases.length) return;
  await tx.execute`${insertRows("case_aliases", aliases, {
    alias: ["text", (it) => it.alias],
    task_id: ["int", () => taskId],
    case_id: ["int", (it) => it.caseId],
  })} ON CONFLICT DO NOTHING`;
}

/**
 * Makes the steps of a run into aliases of its case, and gives those aliases. A step ends before its run and may come
 * in an earlier request, so its link is kept until then. `arrived` names the cases that have just been stored.
 */
export async function linkSteps(tx: Tx, taskId: number, links: SpanLink[], arrived: string[], now: Date) {
  if (links.length) {
    await tx.execute`${insertRows("span_links", links, {
      name: ["text", (it) => it.name],
      parent: ["text", (it) => it.parent],
      task_id: ["int", () => taskId],
      received_at: ["timestamptz", () => now],
    })} ON CONFLICT DO NOTHING`;
  }
  const linked: string[][] = [];
  let parents = [...new Set([...arrived, ...links.map(({ parent }) => parent)])];
  while (parents.length) {
    const waiting = await tx.query<SpanLink[]>`
      SELECT name, parent FROM span_links WHERE parent = ANY(${arrayOf(parents, "text")}) AND task_id = ${taskId}`;
    if (!waiting.length) break;
    const known = await findSubjects(tx, taskId, [...new Set(waiting.map(({ parent }) => parent))]);
    const ready = waiting.filter(({ parent }) => known.has(parent));
    await storeAliases(
      tx,
      taskId,
      ready.map(({ name, parent }) => ({ alias: name, caseId: known.get(parent)!.id })),
    );
    await tx.execute`
      DELETE FROM span_links WHERE parent = ANY(${arrayOf([...known.keys()], "text")}) AND task_id = ${taskId}`;
    parents = ready.map(({ name }) => name);
    linked.push(parents);
  }
  return linked.flat();
}
