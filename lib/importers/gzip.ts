import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { FileFault, UNPACKS_TOO_LARGE, type Source } from "./row";
import { readRange } from "./text";

export const isGzip = async (source: Source) => (await readRange(source, 0, 2)).toString("latin1") === "\x1F\x8B";

/**
 * The file inside a gzip, to be read from its start. It is first unpacked once without being kept, which is far quicker
 * than reading its rows, so that one that is cut off or comes to more than `most` bytes is refused early.
 */
export async function openGzip(source: Source, most: number): Promise<Source> {
  let size = 0;
  for await (const bytes of unpack(source)) {
    if ((size += bytes.length) > most) throw new FileFault(UNPACKS_TOO_LARGE);
  }
  return { name: source.name.replace(/\.(gz|gzip)$/i, ""), size, read: () => unpack(source) };
}

async function* unpack(source: Source): AsyncGenerator<Uint8Array> {
  try {
    yield* pipeline(Readable.from(source.read(), { highWaterMark: 1 }), createGunzip({ chunkSize: 2 ** 18 }), () => {});
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "Z_BUF_ERROR") throw new FileFault("The gzip file ends too soon. It may have been cut off.");
    throw code?.startsWith("Z_") ? new FileFault(`The gzip file is damaged (${message}).`) : error;
  }
}
