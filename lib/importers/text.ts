import { FileFault, type Source } from "./row";

const PIECE_BYTES = 64 * 1024;

/** The file's text, a small piece at a time. */
export async function* readText(source: Source, encoding = "utf-8"): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  let line = 1;
  const decode = (bytes?: Uint8Array) => {
    try {
      const text = decoder.decode(bytes, { stream: Boolean(bytes) });
      line += countLines(text);
      return text;
    } catch {
      if (!bytes) throw new FileFault("The file ends in the middle of a character. It may have been cut off.");
      const readable = new TextDecoder(encoding).decode(bytes).replace(/^\uFFFD{1,3}/, line > 1 ? "" : "$&");
      line += countLines(readable.split("\uFFFD", 1)[0]!);
      throw new FileFault(
        `Line ${line} is not ${decoder.encoding} text. Set the encoding: spreadsheets on Windows often write windows-1252, or utf-16le for "Unicode text".`,
        { row: line },
      );
    }
  };
  for await (const bytes of source.read()) {
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) yield decode(bytes.subarray(at, at + PIECE_BYTES));
  }
  yield decode();
}

function countLines(text: string) {
  let count = 0;
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** The file's first piece of text. */
export async function readHead(source: Source, encoding?: string): Promise<string> {
  for await (const text of readText(source, encoding)) return text;
  return "";
}

export async function readRange(source: Source, start: number, end: number): Promise<Buffer> {
  const parts = [];
  for await (const bytes of source.read(start, Math.min(end, source.size))) parts.push(bytes);
  return Buffer.concat(parts);
}
