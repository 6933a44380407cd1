import { numberReader } from "@/lib/importers/numbers";
import { FileFault } from "@/lib/importers/row";
import { judgementReader } from "@/lib/importers/words";
import type { ColumnProfile, LabelColumn, Mapping } from "@/lib/schemas/import";
import type { VerdictValue } from "@/lib/schemas/ingest";

/** What the import would make of a word in a column: a verdict, null for nothing, or "unknown" if it would stop. */
export function readWord(
  word: string,
  spec: Omit<LabelColumn, "column">,
  profile: ColumnProfile | undefined,
  { decimalMark }: Mapping,
): VerdictValue | null | "unknown" {
  const meaning = profile?.words.find((it) => it.word === word)?.meaning;
  try {
    return judgementReader(spec, numberReader(decimalMark))({ value: word, meaning })?.verdict ?? null;
  } catch (error) {
    if (error instanceof FileFault) return "unknown";
    throw error;
  }
}
