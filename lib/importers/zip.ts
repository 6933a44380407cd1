import { Readable } from "node:stream";
import { crc32 } from "node:zlib";
import yauzl, { type Entry, type ZipFile } from "yauzl";
import { LIMITS } from "@/lib/common/limits";
import { quote } from "@/lib/common/problem";
import { FileFault, ROW_BYTES, type Source } from "./row";
import { readRange } from "./text";
import { unpackZstd } from "./zstd";

const MOST_MEMBERS = 500_000;
const ZSTD = 93;

export type Archive = {
  names: string[];
  /** A member's unpacked size, or undefined if there is no such member. */
  sizeOf(name: string): number | undefined;
  open(name: string): Source;
};

/** A failure to read the upload itself, which says nothing about the archive in it. */
class Unreadable extends Error {}

class SourceReader extends yauzl.RandomAccessReader {
  constructor(private readonly source: Source) {
    super();
  }

  override _readStreamForRange(start: number, end: number) {
    return Readable.from(this.range(start, end), { objectMode: false });
  }

  private async *range(start: number, end: number) {
    try {
      yield* this.source.read(start, Math.min(end, this.source.size));
    } catch (cause) {
      throw new Unreadable("The upload could not be read.", { cause });
    }
  }
}

function damaged(error: unknown) {
  if (error instanceof FileFault || error instanceof Unreadable) return error;
  const cause = (error as Error).message.slice(0, 120);
  return new FileFault(`The archive is damaged or was cut off (${cause}).`);
}

export const isZip = async (source: Source) => (await readRange(source, 0, 4)).toString("latin1") === "PK\x03\x04";

/** Reads a zip's directory, and refuses one that would unpack past the limit. Of members with one name, the last wins. */
export async function openArchive(source: Source): Promise<Archive> {
  const members = new Map<string, Entry>();
  let unpacked = 0;
  const zip = await new Promise<ZipFile>((resolve, reject) => {
    const options = { lazyEntries: true, autoClose: false };
    yauzl.fromRandomAccessReader(new SourceReader(source), source.size, options, (error, file) => {
      if (error) return reject(error);
      if (file.entryCount > MOST_MEMBERS) return reject(new FileFault("The archive holds more than 500,000 files."));
      file.on("error", reject).on("end", () => resolve(file));
      file.on("entry", (entry: Entry) => {
        members.set(entry.fileName, entry);
        if ((unpacked += entry.uncompressedSize) <= LIMITS.fileBytes) file.readEntry();
        else reject(new FileFault("The archive unpacks to more than 2 GB, which is the limit. Split it."));
      });
      file.readEntry();
    });
  }).catch((error: unknown) => Promise.reject(damaged(error)));
  const sizeOf = (name: string) => members.get(name)?.uncompressedSize;
  return {
    names: [...members.keys()],
    sizeOf,
    open(name) {
      const entry = members.get(name);
      if (!entry) throw new FileFault(`The archive is damaged: it lacks ${quote(name)}.`);
      return { name, size: entry.uncompressedSize, read: () => readMember(zip, entry) };
    },
  };
}

async function* readMember(zip: ZipFile, entry: Entry): AsyncGenerator<Uint8Array> {
  if (entry.isEncrypted()) throw new FileFault("The archive has a password. Save it without one.");
  try {
    let checksum = 0;
    for await (const bytes of entry.compressionMethod === ZSTD
      ? zstdMember(zip, entry)
      : await open(zip, entry, true)) {
      checksum = crc32(bytes, checksum);
      yield bytes;
    }
    if (checksum !== entry.crc32) throw new Error(`${entry.fileName} does not match its checksum`);
  } catch (error) {
    throw damaged(error);
  }
}

const open = (zip: ZipFile, entry: Entry, decodeFileData: boolean) =>
  new Promise<AsyncIterable<Uint8Array>>((resolve, reject) =>
    zip.openReadStream(entry, decodeFileData ? {} : { decodeFileData }, (error, stream) =>
      error ? reject(error) : resolve(stream),
    ),
  );

async function* zstdMember(zip: ZipFile, entry: Entry) {
  if (Math.max(entry.compressedSize, entry.uncompressedSize) > ROW_BYTES) {
    throw new FileFault(`${quote(entry.fileName)} holds more than 32 MB.`);
  }
  const packed = [];
  for await (const bytes of await open(zip, entry, false)) packed.push(bytes);
  yield* unpackZstd(Buffer.concat(packed), entry.uncompressedSize);
}
