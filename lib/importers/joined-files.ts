import { z } from "zod";
import { FileFault, ROW_BYTES, type Source } from "./row";
import { readRange } from "./text";

// Several files are kept as one upload: their bytes, end to end, then a JSON list of their names and sizes, its length,
// and a mark. The list comes last since a sender never says how many files will follow, and one file is kept as it is.

const MARK = Buffer.from("\0touchstone files\0");
const listSchema = z.array(z.object({ name: z.string(), size: z.int().min(0) }));
export type FileList = z.infer<typeof listSchema>;

/** What follows the bytes of these files. */
export function listOfFiles(files: FileList): Buffer {
  const [list, length] = [Buffer.from(JSON.stringify(files)), Buffer.alloc(4)];
  length.writeUInt32LE(list.length);
  return Buffer.concat([list, length, MARK]);
}

/** The files that an upload joins, or null if it is one file. */
export async function splitFiles(source: Source): Promise<Source[] | null> {
  const end = source.size - MARK.length - 4;
  const tail = end > 0 ? await readRange(source, end, source.size) : null;
  if (!tail?.subarray(4).equals(MARK)) return null;
  const start = end - tail.readUInt32LE(0);
  const files = start >= 0 && end - start <= ROW_BYTES ? parseList(await readRange(source, start, end)) : undefined;
  if (files?.reduce((sum, { size }) => sum + size, 0) !== start) throw new FileFault("The list of files is damaged.");
  let next = 0;
  return files.map(({ name, size }) => {
    const offset = next;
    next += size;
    return { name, size, read: (from = 0, to = size) => source.read(offset + from, offset + Math.min(to, size)) };
  });
}

function parseList(bytes: Buffer) {
  try {
    return listSchema.parse(JSON.parse(bytes.toString()));
  } catch {
    return undefined;
  }
}
