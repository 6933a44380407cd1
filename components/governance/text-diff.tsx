import { structuredPatch } from "diff";
import { DiffView } from "@/components/case-content/diff-view";

/** The lines that differ, among enough of their neighbours to tell what they belong to. */
export function TextDiff({ before, after }: { before: string; after: string }) {
  const { hunks } = structuredPatch("", "", before, after, "", "", { context: 4 });
  if (!hunks.length) return <p className="text-muted">No line differs.</p>;
  return <DiffView text={hunks.flatMap(({ newStart, lines }) => [`@@ line ${newStart}`, ...lines]).join("\n")} />;
}
