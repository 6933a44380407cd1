import type { ExportQuery } from "@/lib/schemas/case-list";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { mainProperty } from "@/lib/server/evidence/gold/label-sources";
import { selectCases } from "@/lib/server/features/cases/filter-cases";
import { readCases } from "@/lib/server/features/cases/read-cases";
import { scanCases } from "@/lib/server/features/cases/scan-cases";
import { FORMATS, type Download } from "@/lib/server/platform/downloads/formats";
import { caseColumns } from "./case-table";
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
          const cases = await readCases(db, ids, selection.visibility);
          yield cases.map((row) => columns.map(([, cell]) => cell(row) ?? null));
        }
      }
    }
    const { mediaType, write } = FORMATS[format];
    const table = { headers: columns.map(([header]) => header), batches: rows() };
    return { name: `${task.name}-cases.${format}`, mediaType, chunks: write(table, { bom }) };
  },
);
