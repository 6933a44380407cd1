import { structuredPatch } from "diff";
import { DiffView } from "@/components/case-content/diff-view";

/** The lines that differ, among enough of their neighbours to tell what they belong to. */
export function TextDiff({ before, after, context = 7 }: { before: string; after: string; context?: number }) {
  const { hunks } = structuredPatch("", "", before, after, "", "", { context });
  if (!hunks.length) return <p className="text-muted">No line differs.</p>;
  return <DiffView text={hunks.flatMap(({ newStart, lines }) => [`@@ line ${newStart}`, ...lines]).join("\n")} />;
}
