import { sum } from "./interval";

/** Agreement of two raters beyond chance; null where chance alone gives full agreement. */
export function cohenKappa({ matrix }: { matrix: number[][] }): { kappa: number | null } {
  const rows = matrix.map((row) => sum(row, (count) => count));
  const total = sum(rows, (count) => count);
  const categories = [...matrix.keys()];
  const observed = sum(categories, (at) => matrix[at]![at]!) / total;
  const chance = sum(categories, (at) => rows[at]! * sum(matrix, (row) => row[at]!)) / total ** 2;
  return { kappa: total === 0 || chance >= 1 ? null : (observed - chance) / (1 - chance) };
}

/** Agreement of any number of raters, with gaps, on unordered categories. */
export function krippendorffNominal({ ratingsByCase }: { ratingsByCase: (string | null)[][] }): {
  alpha: number | null;
} {
  const totals = new Map<string, number>();
  let observed = 0;
  for (const row of ratingsByCase) {
    const ratings = row.filter((rating) => rating !== null);
    if (ratings.length < 2) continue;
    const counts = new Map<string, number>();
    for (const rating of ratings) {
      counts.set(rating, (counts.get(rating) ?? 0) + 1);
      totals.set(rating, (totals.get(rating) ?? 0) + 1);
    }
    observed += unlikePairs(counts) / (ratings.length - 1);
  }
  const expected = unlikePairs(totals);
  return {
    alpha: expected === 0 ? null : 1 - ((sum([...totals.values()], (count) => count) - 1) * observed) / expected,
  };
}

function unlikePairs(counts: Map<string, number>) {
  const values = [...counts.values()];
  return sum(values, (count) => count) ** 2 - sum(values, (count) => count ** 2);
}
