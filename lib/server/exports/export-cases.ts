import type { ExportQuery } from "@/lib/schemas/case-list";
import { selectCases } from "../cases/filter-cases";
import { readCases } from "../cases/read-cases";
import { scanCases } from "../cases/scan-cases";
import { mainProperty } from "../gold/label-sources";
import { taskOperation } from "../operation";
import { caseColumns } from "./case-table";
import { FORMATS, type Download } from "./formats";
import { inBatches } from "./in-batches";

/** Streams the cases that pass a filter. They are read as the receiver takes them, in short statements. */
export const exportCases = taskOperation(
  "cases.read",
  async (context, { format, bom, ...filter }: ExportQuery): Promise<Download> => {
    const { db, task } = context;
    const selection = await selectCases(context, filter);
    const columns = caseColumns(task, selection, selection.property ?? (await mainProperty(db, task)));
    async function* rows() {
      for await (const step of scanCases(db, selection)) {
        for await (const ids of inBatches(db, step.ids)) {
          const cases = await readCases(db, ids, selection.sight);
          yield cases.map((row) => columns.map(([, cell]) => cell(row) ?? null));
        }
      }
    }
    const { mediaType, write } = FORMATS[format];
    const table = { headers: columns.map(([header]) => header), batches: rows() };
    return { name: `${task.name}-cases.${format}`, mediaType, chunks: write(table, { bom }) };
  },
);
