import { looseName, mappedColumns } from "@/lib/importers/columns";
import { guessMapping } from "@/lib/importers/guess-mapping";
import { guessFormat } from "@/lib/importers/read-rows";
import { FileFault, type Source } from "@/lib/importers/row";
import { surveyFile } from "@/lib/importers/survey";
import { sheetNames } from "@/lib/importers/xlsx";
import { isZip } from "@/lib/importers/zip";
import type { ColumnProfile, ImportFormat, ImportPreview, PreviewRequest } from "@/lib/schemas/import";
import { operation, type Context } from "@/lib/server/core/access/operation";
import { mappingOf, withinReach } from "./find-imports";
import { deleteUpload, openUpload, storeUpload, type IncomingFile } from "./upload";

export const previewImport = operation(
  "imports.run",
  async (context, { mapping: request, file }: { mapping: PreviewRequest; file: IncomingFile }) => {
    const upload = await storeUpload(context, file);
    try {
      return await preview(context, openUpload(context.db, upload), request);
    } finally {
      await deleteUpload(context.db, upload.id);
    }
  },
);

/** Falls back on a fault in the file, which `surveyFile` finds again and reports. */
const unlessFaulty = <T>(work: Promise<T>, otherwise: T) =>
  work.catch((error: unknown) => (error instanceof FileFault ? otherwise : Promise.reject(error)));

async function preview(
  context: Context,
  source: Source,
  { partial, ...fileOptions }: PreviewRequest,
): Promise<ImportPreview> {
  const format = fileOptions.format ?? (await unlessFaulty(guessFormat(source, fileOptions.encoding), "table"));
  const { rows, complete, columns, problems } = await surveyFile(source, { ...fileOptions, format });
  return {
    format,
    rows,
    complete: complete && !partial,
    sheets: format === "table" && (await isZip(source)) ? await unlessFaulty(sheetNames(source), []) : [],
    columns,
    mapping: { ...guessMapping(format, source.name, rows, columns), ...fileOptions, format },
    saved: await savedMapping(context, format, columns),
    // The start of a file ends in the middle of a row, which is no fault of the file.
    problems: partial && rows ? problems.slice(0, -1) : problems,
  };
}

/** Every import keeps its mapping, and offers it to the next file that has the same columns. */
async function savedMapping({ db, actor }: Context, format: ImportFormat, columns: ColumnProfile[]) {
  const present = new Set(columns.map(({ name }) => looseName(name)));
  const recent = await db.orm.import.findMany({
    where: { ...withinReach(actor), status: "done" },
    orderBy: { seq: "desc" },
    take: 100,
    select: { mapping: true, fileName: true, createdAt: true },
  });
  for (const row of recent) {
    const mapping = mappingOf(row);
    const named = mappedColumns(mapping);
    if (mapping.format !== format || !named.length || !named.every((name) => present.has(looseName(name)))) continue;
    return { mapping, fileName: row.fileName, createdAt: row.createdAt.toISOString() };
  }
  return null;
}
