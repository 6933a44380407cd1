import { PassThrough } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { stringifyJson } from "@/lib/common/json";
import type { Table } from "./formats";

// Excel's own limits.
const MOST_ROWS = 1_048_576;
const MOST_CHARACTERS = 32_767;
const CUT = " … [cut at the limit of a cell: CSV and JSONL hold the whole text]";

/** What XML cannot hold or would alter, and text that would be mistaken for such a character's escape. */
const UNSAFE = /[\0-\x08\x0b-\x1f\x7f\ufffe\uffff\p{Surrogate}]|_(?=x[\dA-Fa-f]{4}_)/gu;
const escape = (char: string) => `_x${char.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`;

/** Text stays a text cell, which no spreadsheet runs as a formula or reads as a number. */
function xlsxCell(value: unknown) {
  if (value === null || typeof value === "number") return value;
  const whole = typeof value === "string" ? value : stringifyJson(value);
  const fitted = whole.length > MOST_CHARACTERS ? whole.slice(0, MOST_CHARACTERS - CUT.length) + CUT : whole;
  const text = fitted.replace(UNSAFE, escape);
  // Only as an inline string does the library mark spaces and line breaks to be kept.
  return text === fitted && !/^\s|\n|\s$/.test(text) ? text : { richText: [{ text }] };
}

export async function* writeXlsx({ headers, batches }: Table) {
  const { default: excel } = await import("exceljs");
  const zipped = new PassThrough({ highWaterMark: 2 ** 20 });
  const workbook = new excel.stream.xlsx.WorkbookWriter({ stream: zipped, zip: { zlib: { level: 1 } } });
  let sheets = 0;
  const newSheet = () => {
    const name = ++sheets === 1 ? "Cases" : `Cases ${sheets}`;
    const added = workbook.addWorksheet(name, { views: [{ state: "frozen", ySplit: 1 }] });
    added.addRow(headers.map(xlsxCell)).commit();
    return added;
  };

  let sheet = newSheet();
  let written = 1;
  for await (const rows of batches) {
    for (const row of rows) {
      if (written++ === MOST_ROWS) {
        sheet.commit();
        [sheet, written] = [newSheet(), 2];
      }
      sheet.addRow(row.map(xlsxCell)).commit();
    }
    // The library takes rows whether or not anyone reads, so the next batch waits until the receiver has had this one.
    await setImmediate();
    if (zipped.readableLength) yield zipped.read() as Buffer;
  }
  workbook.commit().catch((error: Error) => zipped.destroy(error));
  yield* zipped as AsyncIterable<Buffer>;
}
