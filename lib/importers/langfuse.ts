import { cellOf, isBlank } from "./columns";
import { aboutFile, eachFile } from "./each-file";
import { parseJsonText } from "./json-stream";
import { pseudonymOf } from "./person";
import { asNumber, asRecord, asRecords, asText, FileFault, isRecord } from "./row";
import type { Answer, Cells, ReadOptions, Row, Source } from "./row";
import { tableRows } from "./table";

// `cellOf` ignores letter case and underscores, so the API's traceId and a blob export's trace_id read alike.

const isScore = (record: Cells) =>
  cellOf(record, "dataType") !== undefined || ("value" in record && "name" in record && !("output" in record));

const hasText = (record: Cells) => "input" in record || "output" in record;

/** The key in a case's metadata by which a later file's scores of a trace find its root observation. */
export const ROOT_OF_TRACE = "rootOfTrace";

const NEITHER =
  "This is neither a Langfuse score nor a trace with an id, input and output. For observations, ask the API for fields=core,basic,io.";

/** The trace that an observation is part of. A trace itself has none. */
const traceOf = (record: Cells) =>
  cellOf(record, "startTime") === undefined ? undefined : asText(cellOf(record, "traceId"));

const isMarkedRoot = (record: Cells) => /^true$/i.test(String(cellOf(record, "isRootObservation")));
const isRoot = (record: Cells) => isMarkedRoot(record) || isBlank(cellOf(record, "parentObservationId"));

/** What the scores of an import have in common. */
type Known = {
  /** The case that stands for a trace: the trace itself or, failing that, its root observation. */
  cases: Map<string, string>;
  /** How many people with no name have given each score to each case. */
  unnamed: Map<string, number>;
};

/**
 * A trace or an observation is a case, and a score is an answer about one. The files may hold either or both, in any
 * order, so they are read twice: scores follow all the cases.
 */
export async function* langfuseRows(source: Source, { encoding, sheet, rows }: ReadOptions): AsyncGenerator<Row> {
  const known: Known = { cases: new Map(), unnamed: new Map() };
  for await (const { row, file, cells, fault } of records(source, { encoding, sheet, rows })) {
    const [id, trace] = [asText(cells.id), traceOf(cells)];
    if (fault) yield { row, file, cells, fault };
    else if (isScore(cells)) {
      const inner = asRecord(cells.trace);
      if (hasText(inner)) yield { file, ...caseRow(row, { id: cellOf(cells, "traceId"), ...inner }, true) };
    } else if (hasText(cells) && id) {
      const held = known.cases.get(trace ?? id);
      if (!trace || (isRoot(cells) && (!held || (held !== trace && isMarkedRoot(cells)))))
        known.cases.set(trace ?? id, id);
      yield { file, ...caseRow(row, cells, "htmlPath" in cells) };
    } else throw new FileFault(aboutFile(file, NEITHER), { row });
  }
  for await (const { row, file, cells, fault } of records(source, { encoding, sheet, rows })) {
    if (fault) continue;
    const about = traceOf(cells) ? { observationId: cells.id } : { traceId: cells.id };
    const scores = isScore(cells) ? [cells] : asRecords(cells.scores).map((score) => ({ ...about, ...score }));
    for (const score of scores) yield { file, ...scoreRow(row, score, known) };
  }
}

/** A line of JSONL may be a whole page of the API's answer. */
const records = eachFile(async function* (source, options) {
  for await (const line of tableRows(source, options)) {
    if (!Array.isArray(line.cells.data) || !isRecord(line.cells.meta)) yield line;
    else for (const cells of asRecords(line.cells.data)) yield { row: line.row, cells };
  }
});

/** Only the API's traces come with their input and output `parsed`. Everything else has them as JSON text. */
function caseRow(row: number, record: Cells, parsed: boolean): Row {
  const { scores, observations, ...cells } = record;
  const [input, output] = [record.input, record.output].map((it) => (parsed ? it : parseJsonText(it)) ?? "");
  const occurredAt = parseJsonText(record.timestamp ?? cellOf(record, "startTime"));
  const group = traceOf(record)?.slice(0, 200);
  const metadata = group && isRoot(record) ? { [ROOT_OF_TRACE]: group } : undefined;
  const facts = { id: asText(record.id), input, output, occurredAt, group, metadata };
  return { row, cells: { ...cells, input, output }, facts, answers: [] };
}

/** The API names an annotator by id, and an export from the console by name alone. */
function annotatorOf(score: Cells, about: string, { unnamed }: Known) {
  const named = asText(cellOf(score, "authorUserId")) ?? pseudonymOf(asText(cellOf(score, "authorUserName")));
  if (named) return named;
  // With neither, each score is a voice, so that two who disagree make a dispute.
  const count = (unnamed.get(about) ?? 0) + 1;
  unnamed.set(about, count);
  return count > 1 ? `unnamed ${count}` : "";
}

function scoreRow(row: number, score: Cells, known: Known): Row {
  const text = (name: string) => asText(cellOf(score, name));
  const leftOut = (note: string): Row => ({ row, cells: {}, skipped: true, note });
  const [column, type, subject] = [text("name"), text("dataType")?.toUpperCase(), asRecord(score.subject)];
  const kind = asText(subject.kind)?.toLowerCase();
  const observation = kind === "observation" ? asText(subject.id) : text("observationId");
  const trace = kind === "trace" ? asText(subject.id) : text("traceId");
  const id = observation ?? (trace && (known.cases.get(trace) ?? trace));
  if (!column) return { row, cells: {}, fault: "This score has no name." };
  if (type === "TEXT" || type === "CORRECTION") return leftOut("Text scores and corrections were left out.");
  if (!id) {
    if (kind || cellOf(score, "traceId") !== undefined) return leftOut("Scores of sessions or runs were left out.");
    return { row, cells: {}, fault: "This score names no trace. Ask the API for fields=details,subject,annotation." };
  }
  // A category's `value` is 0 unless it has a score config.
  const value = type === "CATEGORICAL" ? (text("stringValue") ?? score.value) : (score.value ?? text("stringValue"));
  const answer: Answer = {
    column,
    value: type === "BOOLEAN" && asNumber(Number(value)) !== undefined && value !== "" ? Number(value) === 1 : value,
    reason: text("comment"),
    ...(text("source")?.toUpperCase() === "ANNOTATION" && { person: annotatorOf(score, `${id}\0${column}`, known) }),
  };
  return { row, cells: {}, joins: { id, optional: Boolean(observation) }, answers: [answer] };
}
