/** The records in a file that holds one of them, a list of them, or one on each line. */
export async function readRecordFile(file: File): Promise<unknown[]> {
  const text = decode(await file.arrayBuffer(), file.name);
  const lines = text.split(/\r\n?|\n/);
  if (!text.trim()) throw new Error(`${file.name} is empty.`);
  if (!/^\s*\{[^\r\n]*\}\s*[\r\n]/.test(text)) return parse(text, file.name);
  return lines.flatMap((line, at) => (line.trim() ? parse(line, `Line ${at + 1} of ${file.name}`) : []));
}

function decode(bytes: ArrayBuffer, name: string) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${name} is not UTF-8. Save it as UTF-8.`);
  }
}

function parse(json: string, place: string): unknown[] {
  try {
    return [JSON.parse(json)].flat();
  } catch (error) {
    throw new Error(`${place} is not valid JSON: ${(error as Error).message}`);
  }
}
