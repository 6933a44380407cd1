import { asNumber, asRecord, asRecords, asText, FileFault, isRecord } from "./row";
import type { Answer, Cells, ReadOptions, Row, Source } from "./row";
import { cellOf } from "./columns";
import { tableRows } from "./table";

// `cellOf` ignores letter case and underscores, so the API's traceId and a blob export's trace_id read alike.

const isScore = (record: Cells) =>
  cellOf(record, "dataType") !== undefined || ("value" in record && "name" in record && !("output" in record));

const hasText = (record: Cells) => "input" in record || "output" in record;

/**
 * A trace or an observation is a case, and a score is an answer about one. A file may hold either or both, in any
 * order, so it is read twice: scores follow all the cases.
 */
export async function* langfuseRows(source: Source, { encoding, sheet }: ReadOptions): AsyncGenerator<Row> {
  for await (const { row, cells, fault } of records(source, { encoding, sheet })) {
    if (fault) yield { row, cells, fault };
    else if (isScore(cells)) {
      const trace = asRecord(cells.trace);
      if (hasText(trace)) yield caseRow(row, { id: cellOf(cells, "traceId"), ...trace });
    } else if (hasText(cells) && asText(cells.id)) yield caseRow(row, cells);
    else throw new FileFault("This is neither a Langfuse score nor a trace with an id, input and output.", { row });
  }
  for await (const { row, cells, fault } of records(source, { encoding, sheet })) {
    if (fault) continue;
    if (isScore(cells)) yield scoreRow(row, cells);
    else for (const score of asRecords(cells.scores)) yield scoreRow(row, { traceId: cells.id, ...score });
  }
}

/** A line of JSONL may be a whole page of the API's answer. */
async function* records(source: Source, options: ReadOptions): AsyncGenerator<Row> {
  for await (const line of tableRows(source, options)) {
    if (!Array.isArray(line.cells.data) || !isRecord(line.cells.meta)) yield line;
    else for (const cells of asRecords(line.cells.data)) yield { row: line.row, cells };
  }
}

function caseRow(row: number, trace: Cells): Row {
  const { scores, observations, ...cells } = trace;
  const facts = { id: asText(trace.id), input: trace.input ?? "", output: trace.output ?? "" };
  return { row, cells, facts: { ...facts, occurredAt: trace.timestamp ?? cellOf(trace, "startTime") }, answers: [] };
}

function scoreRow(row: number, score: Cells): Row {
  const text = (name: string) => asText(cellOf(score, name));
  const leftOut = (note: string): Row => ({ row, cells: {}, skipped: true, note });
  const [column, type, subject] = [text("name"), text("dataType")?.toUpperCase(), asRecord(score.subject)];
  const kind = asText(subject.kind)?.toLowerCase();
  const observation = kind === "observation" ? asText(subject.id) : text("observationId");
  const id = observation ?? (kind === "trace" ? asText(subject.id) : text("traceId"));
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
    ...(text("source")?.toUpperCase() === "ANNOTATION" && { person: text("authorUserId") ?? "" }),
  };
  return { row, cells: {}, joins: { id, optional: Boolean(observation) }, answers: [answer] };
}
