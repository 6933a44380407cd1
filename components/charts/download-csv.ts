import { guardFormula } from "@/lib/common/formula-guard";
import type { Figure } from "./figures";

export async function downloadCsv<Row>(name: string, rows: Row[], figures: Figure<Row>[]) {
  const { stringify } = await import("csv-stringify/browser/esm/sync");
  const records = rows.map((row) => Object.assign({}, ...figures.map(({ cells }) => cells(row))));
  const text = stringify(records, { header: true, record_delimiter: "windows", cast: { string: guardFormula } });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  link.download = `${name.replaceAll(/[^\p{L}\p{N}_.]+/gu, "-").toLowerCase()}.csv`;
  link.click();
  URL.revokeObjectURL(link.href);
}
