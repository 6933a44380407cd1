// A spreadsheet runs a CSV cell that starts with one of these as a formula, and takes one that starts with an
// apostrophe as text. Text that already looks guarded gains one more apostrophe, so that the guard always comes off exactly.
const FORMULA = /^'*[=+\-@\t\r]/;

export const guardFormula = (cell: string) => (FORMULA.test(cell) ? `'${cell}` : cell);

export const unguardFormula = (cell: string) => (cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell);
