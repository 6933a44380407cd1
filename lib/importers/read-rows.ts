import type { ImportFormat } from "@/lib/schemas/import";
import { inspectRows } from "./inspect";
import { labelStudioRows } from "./label-studio";
import { langfuseRows } from "./langfuse";
import { promptfooRows } from "./promptfoo";
import type { Reader, ReadOptions, Row, Source } from "./row";
import { refuseWrongKind, tableRows } from "./table";
import { readHead } from "./text";
import { isZip, openArchive } from "./zip";

const READERS: Record<ImportFormat, Reader> = {
  table: tableRows,
  promptfoo: promptfooRows,
  inspect: inspectRows,
  deepeval: tableRows,
  "label-studio": labelStudioRows,
  langfuse: langfuseRows,
};

export async function* readRows(source: Source, options: ReadOptions): AsyncGenerator<Row> {
  await refuseWrongKind(source);
  yield* READERS[options.format ?? "table"](source, options);
}

/** Which tool wrote a file, for the wizard to suggest. An import itself reads the format that its mapping names. */
export async function guessFormat(source: Source, encoding?: string): Promise<ImportFormat> {
  await refuseWrongKind(source);
  if (await isZip(source)) {
    const { sizeOf } = await openArchive(source);
    return (sizeOf("header.json") ?? sizeOf("_journal/start.json")) === undefined ? "table" : "inspect";
  }
  const head = await readHead(source, encoding);
  const has = (...keys: string[]) => keys.every((key) => new RegExp(`"(${key})"\\s*:`).test(head));
  if (/"results"\s*:\s*\{/.test(head) && has("evalId|promptIdx|prompts", "version")) return "promptfoo";
  if (has("eval", "run_id|task_id", "model")) return "inspect";
  if (has("annotations|completions", "from_name|was_cancelled|total_annotations")) return "label-studio";
  const header = head.slice(0, 2_000).split("\n", 1)[0]!;
  const scores =
    has("dataType|data_type", "source") || (/\btrace_?id\b/i.test(header) && /\bdata_?type\b/i.test(header));
  return scores || has("htmlPath|bookmarked", "input") ? "langfuse" : "table";
}
