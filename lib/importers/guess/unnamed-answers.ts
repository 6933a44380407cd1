import { groupBy } from "@/lib/common/collections";
import type { ColumnProfile } from "@/lib/schemas/import";
import { numberIn } from "../numbers";
import { hints } from "./column-names";
import { findColumn, wordReader } from "./column-values";
import { answerColumns } from "./edit-mapping";
import type { Asking } from "./question";

/** A column goes with the verdicts if it explains this share of their variance, which is a correlation of 0.4. */
const LEAST_EXPLAINED = 0.16;
/** χ² at one degree of freedom passes this by luck once in a thousand. */
const BEYOND_LUCK = 10.8;

/**
 * Finds judgements whatever their column is called and whatever their words are, as "gut" and "schlecht" under
 * "Bewertung": they go with the verdicts or the labels that are known.
 */
export function unnamedAnswerTest({ columns, mapping }: Asking) {
  const known = answerColumns(mapping).flatMap((spec) => {
    const profile = findColumn(columns, spec.column);
    return profile ? [profile.cells.map(wordReader(spec, profile, mapping))] : [];
  });
  // Where a judge or the labels seem to be missing, a few rows are reason enough to ask.
  const lacksOne = !mapping.verdicts?.length || !mapping.labels?.length;
  return (profile: ColumnProfile) => {
    const sides = sidesOf(profile);
    const count = new Set(sides).size;
    if (count < 2 || count > 5) return false;
    if (!known.length) return !profile.range && profile.distinct === 2 && profile.filled > 4;
    return known.some((said) => {
      const rows = said.flatMap((it, at) =>
        (it === "pass" || it === "fail") && at < sides.length ? { side: sides[at], fails: it === "fail" } : [],
      );
      const explained = shareExplained(rows);
      const isSure = explained * rows.length >= BEYOND_LUCK * (count - 1);
      return explained >= LEAST_EXPLAINED && (isSure || (lacksOne && count <= 3 && rows.length > 2 * count));
    });
  };
}

/** Each row's word or, for numbers, whether it lies above their mean. An empty cell is a side too, as beside an x. */
function sidesOf({ name, nested, range, meanLength, filled, cells }: ColumnProfile): unknown[] {
  // Notes are often written only on failures.
  const isNotes = hints(name, "reason") && filled < 0.9 * cells.length;
  if (nested || meanLength >= 40 || isNotes || (range && hints(name, "incidental"))) return [];
  if (!range) return cells;
  const numbers = cells.flatMap((cell) => numberIn(cell) ?? []);
  const mean = numbers.reduce((sum, it) => sum + it, 0) / numbers.length;
  return cells.map((cell) => (numberIn(cell) ?? -Infinity) > mean);
}

function shareExplained(rows: { side: unknown; fails: boolean }[]) {
  const spread = (some: typeof rows) => {
    const failing = some.filter(({ fails }) => fails).length;
    return (failing * (some.length - failing)) / some.length;
  };
  const within = [...groupBy(rows, ({ side }) => side).values()].reduce((sum, some) => sum + spread(some), 0);
  return 1 - within / spread(rows) || 0;
}
