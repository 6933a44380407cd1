import { stringify } from "csv-stringify/sync";
import { guardFormula } from "@/lib/common/formula-guard";
import { stringifyJson } from "@/lib/common/json";
import { writeXlsx } from "./write-xlsx";

/** Rows in batches. A cell is text, any other JSON value, or null for none. */
export type Table = { headers: string[]; batches: AsyncIterable<unknown[][]> };

export type Download = { name: string; mediaType: string; chunks: AsyncIterable<string | Uint8Array> };

type Format = { mediaType: string; write: (table: Table, options: { bom?: boolean }) => Download["chunks"] };

/** Text is escaped so that no spreadsheet runs it. Any other value is its JSON, so a negative number stays a number. */
function csvCell(value: unknown) {
  if (value === null) return "";
  return typeof value === "string" ? guardFormula(value) : stringifyJson(value);
}

const csvLines = (rows: unknown[][]) =>
  stringify(
    rows.map((row) => row.map(csvCell)),
    { record_delimiter: "windows", quoted_match: /[\r\n;\t]|^\s|\s$/ },
  );

export const FORMATS = {
  csv: {
    mediaType: "text/csv; charset=utf-8",
    async *write({ headers, batches }, { bom }) {
      yield (bom ? "\uFEFF" : "") + csvLines([headers]);
      for await (const rows of batches) yield csvLines(rows);
    },
  },
  jsonl: {
    mediaType: "application/x-ndjson; charset=utf-8",
    async *write({ headers, batches }) {
      const names = headers.map((header) => `${JSON.stringify(header)}:`);
      const line = (row: unknown[]) => `{${row.map((cell, at) => names[at] + stringifyJson(cell)).join()}}\n`;
      for await (const rows of batches) yield rows.map(line).join("");
    },
  },
  xlsx: { mediaType: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", write: writeXlsx },
} satisfies Record<string, Format>;
