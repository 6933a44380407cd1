/** The records in a file that holds one of them, a list of them, or one on each line. */
export async function readRecordFile(file: File): Promise<unknown[]> {
  const text = await file.text();
  const parse = (json: string, place: string) => {
    try {
      return [JSON.parse(json)].flat();
    } catch (error) {
      throw new Error(`${place} is not valid JSON: ${(error as Error).message}`);
    }
  };
  if (!/\.(jsonl|ndjson)$/i.test(file.name)) return parse(text, file.name);
  return text.split("\n").flatMap((line, at) => (line.trim() ? parse(line, `Line ${at + 1} of ${file.name}`) : []));
}
