const PREVIEW_BYTES = 8 * 1024 * 1024;

/** The start of a text file is enough to show its columns. An archive keeps its directory at the end, so it goes whole. */
export async function previewPart(file: Blob) {
  const partial = file.size > PREVIEW_BYTES && (await file.slice(0, 4).text()) !== "PK\x03\x04";
  return { partial, content: partial ? file.slice(0, PREVIEW_BYTES) : file };
}
