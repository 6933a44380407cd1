import { formatList, plural } from "@/lib/common/format";
import type { Import, ImportCounts } from "../schemas/import";

export const KINDS = ["cases", "verdicts", "labels"] as const;

/** The note of an import that says, of labels stored earlier, that they were chosen at random. */
export const NOW_COUNTED = "Labels that were already stored now count toward the rates, as a random sample.";

/** "1,490 cases and 4,470 verdicts", or "nothing new" if the import changed nothing. */
export function describeCounts(counts: ImportCounts & Partial<Pick<Import, "notes">>) {
  const added = KINDS.filter((kind) => counts[kind]).map((kind) => plural(counts[kind], kind.slice(0, -1)));
  const sampled = counts.notes?.find(({ message }) => message === NOW_COUNTED);
  if (sampled) added.push(`a random sample of ${plural(sampled.count, "stored label")}`);
  return formatList(added) || "nothing new";
}
