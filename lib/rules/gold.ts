import type { GoldState } from "@/lib/schemas/ingest";

type LiveLabel = { verdict: string; adjudication: boolean };

/** What a case's live labels, oldest first, add up to. Disagreement is never out-voted: only a ruling ends it. */
export function goldOf(live: LiveLabel[], needed: number) {
  const labels = live.filter(({ adjudication }) => !adjudication);
  if (!labels.length) return null;
  const ruling = live.findLast(({ adjudication }) => adjudication);
  const differed = labels.some(({ verdict }) => verdict !== labels[0]!.verdict);
  const complete = ruling !== undefined || labels.length >= needed;
  const state = ruling?.verdict ?? (differed ? "disputed" : complete ? labels[0]!.verdict : "pending");
  return { state: state as GoldState, labels: labels.length, differed, complete };
}
