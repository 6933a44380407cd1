import { createHash, randomUUID } from "node:crypto";
import { Readable } from "node:stream";
import { promisify } from "node:util";
import { deflateRaw, inflateRaw } from "node:zlib";
import { LRUCache } from "lru-cache";
import { nameOfFiles } from "@/lib/common/import-files";
import { LIMITS } from "@/lib/common/limits";
import { tooLarge } from "@/lib/common/problem";
import { isCompressed } from "@/lib/importers/each-file";
import { listOfFiles, type FileList } from "@/lib/importers/joined-files";
import type { Source } from "@/lib/importers/row";
import type { OpenContext } from "@/lib/server/core/access/operation";
import type { Tx } from "@/lib/server/platform/db";

const PART_BYTES = 1024 * 1024;
const [deflate, inflate] = [promisify(deflateRaw), promisify(inflateRaw)];

/** `others` are the files that follow it in the same import. */
export type IncomingFile = { name: string; bytes: AsyncIterable<Uint8Array>; others?: AsyncIterable<IncomingFile> };
export type Upload = { id: string; name: string; size: number };

export const fileTooLarge = () => tooLarge("A file may hold 2 GB. Split it, and import the parts one by one.");

/** The bytes of all the files, as `splitFiles` takes them apart again. Each file is added to `list`. */
async function* joinFiles(first: IncomingFile, list: FileList) {
  async function* add({ name, bytes }: IncomingFile) {
    const listed = { name, size: 0 };
    if (list.push(listed) > LIMITS.filesPerImport)
      throw tooLarge("An import may have 10,000 files. Send them in parts.");
    for await (const chunk of bytes) {
      listed.size += chunk.length;
      yield chunk;
    }
  }
  yield* add(first);
  for await (const other of first.others ?? []) yield* add(other);
  if (list.length > 1) yield listOfFiles(list);
}

/** Stores a file as it arrives, a part at a time. If it does not arrive whole, nothing of it is kept. */
export async function storeUpload(
  { db, now }: OpenContext,
  file: IncomingFile,
): Promise<Upload & { sha256: string; compressed: boolean }> {
  const list: FileList = [];
  const [id, digest, buffer] = [randomUUID(), createHash("sha256"), Buffer.allocUnsafe(PART_BYTES)];
  let [size, part, compressed] = [0, 0, false];
  async function store(length: number) {
    const bytes = buffer.subarray(0, length);
    if (!part)
      compressed = await isCompressed({
        name: file.name,
        size: length,
        read: (start, end) => Readable.from([bytes.subarray(start, end)]),
      });
    // A file that is compressed already would cost seconds to shrink by a little.
    const packed = await deflate(bytes, { level: compressed ? 0 : 1 });
    await db.execute`
      INSERT INTO upload_parts (upload_id, part, bytes, created_at) VALUES (${id}, ${part++}, ${packed}, ${now})`;
  }
  try {
    for await (const chunk of joinFiles(file, list)) {
      if (size + chunk.length > LIMITS.fileBytes) throw fileTooLarge();
      digest.update(chunk);
      for (let at = 0; at < chunk.length;) {
        const fitting = chunk.subarray(at, at + PART_BYTES - (size % PART_BYTES));
        buffer.set(fitting, size % PART_BYTES);
        at += fitting.length;
        size += fitting.length;
        if (size % PART_BYTES === 0) await store(PART_BYTES);
      }
    }
    if (size % PART_BYTES) await store(size % PART_BYTES);
  } catch (error) {
    await deleteUpload(db, id);
    throw error;
  }
  return { id, name: nameOfFiles(list.map(({ name }) => name)), size, sha256: digest.digest("hex"), compressed };
}

/** A stored file, for the importers. `position` is where it was last read. */
export function openUpload(db: Tx, { id, name, size }: Upload): Source & { position: number } {
  const parts = new LRUCache<number, Buffer>({ max: 3 });
  async function load(part: number) {
    const [row] = await db.query<{ packed: string }[]>`
      SELECT encode(bytes, 'base64') AS packed FROM upload_parts WHERE upload_id = ${id} AND part = ${part}`;
    if (!row) throw new Error(`Part ${part} of the upload ${id} is gone.`);
    const bytes = await inflate(Buffer.from(row.packed, "base64"), { chunkSize: PART_BYTES + 64 });
    parts.set(part, bytes);
    return bytes;
  }
  const source = {
    name,
    size,
    position: 0,
    async *read(start = 0, end = size) {
      for (let at = start; at < end;) {
        const part = Math.floor(at / PART_BYTES);
        const bytes = (parts.get(part) ?? (await load(part))).subarray(at % PART_BYTES, end - part * PART_BYTES);
        source.position = at;
        at += bytes.length;
        yield bytes;
      }
    },
  };
  return source;
}

/** A few parts a statement, since the embedded database does nothing else meanwhile. */
export async function deleteUpload(db: Tx, id: string) {
  while (
    await db.execute`DELETE FROM upload_parts WHERE upload_id = ${id}
      AND part IN (SELECT part FROM upload_parts WHERE upload_id = ${id} LIMIT 16)`
  );
}
