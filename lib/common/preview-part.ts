import { LIMITS } from "./limits";

const PREVIEW_BYTES = 8 * 1024 * 1024;

/** A file to send. Among several, its name is its path from the folder that was chosen. */
export type NamedFile = { name: string; content: Blob };

/** What to send for a preview: the first of the files, or the start of a large one. */
export async function previewPart(files: NamedFile[]): Promise<{ files: NamedFile[]; partial: boolean }> {
  const sent: NamedFile[] = [];
  let bytes = 0;
  for (const { name, content } of files) {
    // Two at least, so that the rows have the column that names their file.
    if (bytes > PREVIEW_BYTES && sent.length > 1) return { files: sent, partial: true };
    const cut = content.size > PREVIEW_BYTES && !(await isNeededWhole({ name, content }));
    sent.push({ name, content: cut ? content.slice(0, PREVIEW_BYTES) : content });
    bytes += content.size;
  }
  return { files: sent, partial: sent.some(({ content }, at) => content !== files[at]!.content) };
}

/** A zip, a gzip and Parquet are checked by their end, and a JSON object of columns has no row until its last column. */
async function isNeededWhole({ name, content }: NamedFile) {
  const start = await content.slice(0, 64).text();
  if (/^(PK\x03\x04|PAR1|\x1F)/.test(start)) return true;
  return /^\s*\{/.test(start) && !/\.(jsonl|ndjson)$/i.test(name) && content.size <= LIMITS.jsonColumnsBytes;
}
