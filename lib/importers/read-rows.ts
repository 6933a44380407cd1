import type { ImportFormat } from "@/lib/schemas/import";
import { deepevalRows } from "./deepeval";
import { eachFile, filesOf } from "./each-file";
import { inspectRows } from "./inspect";
import { labelStudioRows } from "./label-studio";
import { langfuseRows } from "./langfuse";
import { isParquet } from "./parquet";
import { promptfooRows } from "./promptfoo";
import type { Reader, ReadOptions, Row, Source } from "./row";
import { tableRows } from "./table";
import { readHead } from "./text";
import { isZip, openArchive } from "./zip";

const READERS: Record<ImportFormat, Reader> = {
  table: eachFile(tableRows),
  promptfoo: eachFile(promptfooRows),
  inspect: eachFile(inspectRows),
  deepeval: eachFile(deepevalRows),
  "label-studio": eachFile(labelStudioRows),
  // Its scores refer to traces in other files, so it goes through the files itself.
  langfuse: langfuseRows,
};

export async function* readRows(source: Source, options: ReadOptions): AsyncGenerator<Row> {
  yield* READERS[options.format ?? "table"](source, options);
}

/** Which tool wrote a file, for the wizard to suggest. An import itself reads the format that its mapping names. */
export async function guessFormat(upload: Source, encoding?: string): Promise<ImportFormat> {
  const files = await filesOf(upload);
  // Langfuse's traces may pass for a table, and only the file of scores beside them tells.
  for (const { source } of new Set([files[0]!, files.at(-1)!])) {
    const format = await formatOf(source, encoding);
    if (format !== "table") return format;
  }
  return "table";
}

async function formatOf(source: Source, encoding?: string): Promise<ImportFormat> {
  if (await isParquet(source)) return "table";
  if (await isZip(source)) {
    const { sizeOf } = await openArchive(source);
    return (sizeOf("header.json") ?? sizeOf("_journal/start.json")) === undefined ? "table" : "inspect";
  }
  const head = await readHead(source, encoding);
  const has = (...keys: string[]) => keys.every((key) => new RegExp(`"(${key})"\\s*:`).test(head));
  if (/"results"\s*:\s*\{/.test(head) && has("evalId|promptIdx|prompts", "version")) return "promptfoo";
  if (has("eval", "run_id|task_id", "model")) return "inspect";
  if (has("testCases|conversationalTestCases|test_results", "metricsData|metricsMetadata|metrics_data|actualOutput")) {
    return "deepeval";
  }
  if (has("annotations|completions", "from_name|was_cancelled|total_annotations")) return "label-studio";
  const header = head.slice(0, 2_000).split("\n", 1)[0]!;
  const scores =
    has("dataType|data_type", "source") || (/\btrace_?id\b/i.test(header) && /\bdata_?type\b/i.test(header));
  // An export of the traces table has a column for each score, and does not say whose it is, so it is a table.
  const traces = has("htmlPath", "input") || has("bookmarked", "input", "scores");
  const observations =
    has("isRootObservation|parent_observation_id", "input") || has("data", "traceId", "parentObservationId");
  return scores || traces || observations ? "langfuse" : "table";
}
