import { formatList, plural } from "@/lib/common/format";
import type { ImportCounts } from "../schemas/import";

export const KINDS = ["cases", "verdicts", "labels"] as const;

/** "1,490 cases and 4,470 verdicts", or "nothing new". */
export const describeCounts = (counts: ImportCounts) =>
  formatList(KINDS.filter((kind) => counts[kind]).map((kind) => plural(counts[kind], kind.slice(0, -1)))) ||
  "nothing new";
