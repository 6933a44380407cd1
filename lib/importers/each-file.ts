import { isDataFile, sharedFolder } from "@/lib/common/import-files";
import { LIMITS } from "@/lib/common/limits";
import { cellOf, looseName } from "./columns";
import { isGzip, openGzip } from "./gzip";
import { splitFiles } from "./joined-files";
import { isParquet } from "./parquet";
import { FileFault, ROW_BYTES, type Reader, type Source } from "./row";
import { refuseWrongKind } from "./table";
import { readRange } from "./text";
import { isZip, openArchive } from "./zip";

/** Among several files, each row has its file's name in this column, unless it has such a column of its own. */
const FILE_COLUMN = "file";

/** `label` names a file among several. */
type File = { source: Source; label?: string };

/** A workbook and an Inspect log are zips. */
export const isCompressed = async (source: Source) =>
  (await isGzip(source)) || (await isZip(source)) || isParquet(source);

/** An upload is read several times, and finding its files may mean unpacking them all. */
const opened = new WeakMap<Source, Promise<File[]>>();

/** The files of an upload, unpacked: itself, the several that it joins, or those in a zip. */
export function filesOf(upload: Source): Promise<File[]> {
  if (!opened.has(upload)) opened.set(upload, openFiles(upload));
  return opened.get(upload)!;
}

async function openFiles(upload: Source) {
  const several = (await splitFiles(upload)) ?? (await zippedFiles(upload));
  const folder = sharedFolder(several?.map(({ name }) => name) ?? []);
  const files: File[] = [];
  let room = LIMITS.fileBytes;
  for (const file of several ?? [upload]) {
    const label = several ? file.name.slice(folder.length) || file.name : undefined;
    try {
      const source = (await isGzip(file)) ? seekable(await openGzip(file, room)) : file;
      await refuseWrongKind(source);
      room -= source.size;
      files.push({ source, label });
    } catch (error) {
      throw inFile(label, error);
    }
  }
  return files;
}

/** Null unless this is a zip of files. A workbook, a document and an Inspect log are zips too. */
async function zippedFiles(source: Source) {
  if (!(await isZip(source))) return null;
  const { names, open } = await openArchive(source);
  const own = /^(\[Content_Types\]\.xml|mimetype|header\.json)$|^(xl|_journal|_rels)\//;
  if (names.some((name) => own.test(name)) || /\.(xlsx|eval)$/i.test(source.name)) return null;
  const kept = names.filter(isDataFile).sort();
  if (!kept.length) throw new FileFault("The archive holds no table and no tool's results.");
  return kept.map((name) => seekable(open(name)));
}

/** What is packed can be read only from its start. Text needs no more, and a kind that does is held in memory. */
function seekable(packed: Source): Source {
  const forward: Source = {
    ...packed,
    async *read(start = 0, end = packed.size) {
      let at = 0;
      for await (const bytes of packed.read()) {
        if (at + bytes.length > start) yield bytes.subarray(Math.max(0, start - at), end - at);
        // A reading to the end goes on until the checksum has been compared.
        if ((at += bytes.length) >= end && end < packed.size) return;
      }
    },
  };
  let held: WeakRef<Buffer> | undefined;
  return {
    ...packed,
    async *read(start = 0, end = packed.size) {
      if (!start) return yield* forward.read(0, end);
      if (packed.size > ROW_BYTES && ((await isZip(forward)) || (await isParquet(forward)))) {
        throw new FileFault("This kind of file is compressed already. Unpack it, and import the file inside.");
      }
      const whole = held?.deref() ?? (await readRange(forward, 0, packed.size));
      held = new WeakRef(whole);
      yield whole.subarray(start, end);
    },
  };
}

/** A message about one of several files starts with that file's name. */
export const aboutFile = (file: string | undefined, message: string) => (file ? `${file}: ${message}` : message);

export const inFile = (file: string | undefined, error: unknown) =>
  file && error instanceof FileFault ? new FileFault(aboutFile(file, error.message), error.place) : error;

/** A reader of one plain file, as a reader of every file of an upload. Rows are numbered within their file. */
export const eachFile = (read: Reader): Reader =>
  async function* (upload, options) {
    const named = options.columns?.filter((column) => looseName(column) !== FILE_COLUMN);
    for (const { source, label } of await filesOf(upload)) {
      if (!label) return yield* read(source, options);
      try {
        for await (const row of read(source, { ...options, columns: named })) {
          if (cellOf(row.cells, FILE_COLUMN) === undefined) row.cells[FILE_COLUMN] = label;
          yield { ...row, file: label };
        }
      } catch (error) {
        throw inFile(label, error);
      }
    }
  };
