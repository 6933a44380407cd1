import { looseName } from "./columns";
import type { Row } from "./row";

/** What pandas, R, spreadsheets and databases write for a missing value. None of them is also an ordinary word. */
const WRITTEN_BY_PROGRAMS = /^(-?nan|nat|#?n\/a|<na>|null|\\n|undefined)$/i;
/** These may be real words, as NA is for North America, but never a verdict or a number. */
const TYPED_BY_PEOPLE = /^(na|n\.a\.?|none|nil|[-–—]{1,3})$/i;

const matches = (pattern: RegExp, value: unknown) =>
  typeof value === "string" && value.length < 20 && pattern.test(value.trim());

/** Whether a cell that should hold a verdict, a number or a time says that it has none. */
export const isMissingWord = (value: unknown) => matches(WRITTEN_BY_PROGRAMS, value) || matches(TYPED_BY_PEOPLE, value);

export const isQuotedNa = ({ quotedNa }: Row, column: string) =>
  quotedNa?.some((name) => looseName(name) === looseName(column));

/** The same as `isMissingWord`, for a cell of free text. R writes a missing value as NA, and the word as "NA". */
export const isMissingText = (value: unknown, row: Row, column: string) =>
  value === "NA" ? isQuotedNa(row, column) === false : matches(WRITTEN_BY_PROGRAMS, value);

export const missingNote = (word: unknown, column: string) =>
  `"${String(word).trim()}" in the column ${column} was read as an empty cell.`;
