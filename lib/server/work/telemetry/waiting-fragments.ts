import { groupBy } from "@/lib/common/collections";
import { stringifyJson } from "@/lib/common/json";
import { LIMITS } from "@/lib/common/limits";
import { assembleCase, fragmentSchema, isResent, isWhole, mergeFragments } from "@/lib/importers/otlp/fragments";
import type { TracedCase } from "@/lib/importers/otlp/read-case";
import type { Telemetry } from "@/lib/importers/otlp/read-telemetry";
import { parseStoredText } from "@/lib/schemas/stored";
import { demand } from "@/lib/server/core/access/operation";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf, insertRows } from "@/lib/server/platform/db/unnest";
import { findSubjects } from "./join-verdicts";

type Held = { span: string; content: string };

/** Gives the cases of the calls that this request makes whole, and keeps the pieces of the others. */
export async function joinFragments(tx: Tx, context: TaskContext, { fragments, cases, receipt }: Telemetry) {
  const { actor, task, now } = context;
  const sent = receipt.sift(fragments, (it) => (demand(actor, "cases.write"), it));
  if (!sent.length) return [];
  const spans = sent.map(({ span }) => span);
  const stored = await findSubjects(tx, task.id, spans);
  const arriving = new Set(cases.flatMap((it) => [it.case.id, ...it.aliases]));
  const rows = await tx.query<Held[]>`
    SELECT span, content FROM waiting_fragments
    WHERE task_id = ${task.id} AND span = ANY(${arrayOf(spans, "text")}) ORDER BY id`;
  const held = groupBy(rows, ({ span }) => span);

  const assembled: TracedCase[] = [];
  const [whole, partial]: [string[], (Held & { hasSpan: boolean })[]] = [[], []];
  for (const { item, span, fragment } of sent) {
    const earlier = (held.get(span) ?? []).map((it) => parseStoredText(fragmentSchema, it.content)!);
    if (stored.has(span) || arriving.has(span) || isResent(fragment, earlier)) continue;
    const merged = mergeFragments([...earlier, fragment]);
    if (!isWhole(merged)) {
      partial.push({ span, content: stringifyJson(fragment), hasSpan: fragment.span !== undefined });
      continue;
    }
    whole.push(span);
    const [found] = receipt.sift([{ item, span, fragment: merged }], (it) => assembleCase(it, receipt));
    if (found) assembled.push(found);
  }
  await forgetFragments(tx, task.id, whole);
  if (!partial.length) return assembled;
  await tx.execute`${insertRows("waiting_fragments", partial, {
    span: ["text", (it) => it.span],
    task_id: ["int", () => task.id],
    has_span: ["bool", (it) => it.hasSpan],
    content: ["text", (it) => it.content],
    received_at: ["timestamptz", () => now],
  })}`;
  if (await dropOldest(tx, task.id)) {
    receipt.warn("Too many calls are waiting for their spans or their messages, so the oldest were dropped.");
  }
  return assembled;
}

export async function forgetFragments(tx: Tx, taskId: number, spans: string[]) {
  if (!spans.length) return;
  await tx.execute`DELETE FROM waiting_fragments WHERE task_id = ${taskId} AND span = ANY(${arrayOf(spans, "text")})`;
}

/** A call goes with all its pieces, or those that stayed could pass for the whole of it. */
const dropOldest = (tx: Tx, taskId: number) => tx.execute`
  DELETE FROM waiting_fragments WHERE task_id = ${taskId} AND span IN (
    SELECT span FROM (
      SELECT span, count(*) OVER newer AS fragments, sum(octet_length(content)) OVER newer AS bytes
      FROM waiting_fragments WHERE task_id = ${taskId} WINDOW newer AS (ORDER BY id DESC)) t
    WHERE fragments > ${LIMITS.waitingVerdicts} OR bytes > ${LIMITS.requestBytes})`;
