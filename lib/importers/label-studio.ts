import { asRecord, asRecords, asText, FileFault, isRecord } from "./row";
import type { Answer, Cells, ReadOptions, Row, Source } from "./row";
import { tableRows } from "./table";

/** One row for each task. Its columns are the keys of `data`, and each question that people answered. */
export async function* labelStudioRows(source: Source, { encoding }: ReadOptions): AsyncGenerator<Row> {
  let [rows, tasks] = [0, 0];
  for await (const { row, cells: task, fault } of tableRows(source, { encoding })) {
    const given = task.annotations ?? task.completions;
    const submitted = asRecords(given).filter((it) => !it.was_cancelled && !it.skipped);
    rows++;
    if (isRecord(task.data) || Array.isArray(given) || fault) tasks++;
    yield {
      row,
      fault,
      // Label Studio also takes a task that is nothing but its data.
      cells: isRecord(task.data) ? withData(task, task.data) : task,
      answers: answersOf(submitted),
      note: submitted.length < asRecords(given).length ? "Annotations that a person skipped were left out." : undefined,
    };
  }
  if (rows && !tasks) {
    throw new FileFault(
      "This is not Label Studio's JSON export: no task has data or annotations. Import JSON-MIN or CSV as a table.",
    );
  }
}

/** `data.text` and `task.id` are reachable too, but are not listed as columns of their own. */
const withData = (task: Cells, data: Cells): Cells =>
  Object.defineProperties(
    { id: task.id, ...data },
    { ...(!("data" in data) && { data: { value: data } }), ...(!("task" in data) && { task: { value: task } }) },
  );

function answersOf(annotations: Cells[]): Answer[] {
  // One person who annotated a task twice is still one voice, and their later word stands.
  const byPerson = new Map(annotations.map((it, at) => [personOf(it) ?? `unnamed ${at + 1}`, asRecords(it.result)]));
  return [...byPerson].flatMap(([person, results]) => {
    const answers = results.flatMap(({ from_name, value }) => {
      const { choices, rating, number, text } = asRecord(value);
      const column = asText(from_name) ?? "unnamed";
      const given = Array.isArray(choices)
        ? choices
        : (rating ?? number ?? (Array.isArray(text) ? text.join("\n") : text));
      return given != null ? { column, value: given, person, isText: text != null && !choices } : [];
    });
    const texts = answers.filter(({ isText }) => isText);
    // With one text box on the form, it is the reason for every choice. With several, the mapping names one.
    const reason = texts.length === 1 ? asText(texts[0]!.value) : undefined;
    return answers.map(({ isText, ...answer }) => ({ ...answer, reason: isText ? undefined : reason }));
  });
}

/** Their number, never their address: a label's voice cannot be erased. */
const personOf = ({ completed_by: by }: Cells) => asText(isRecord(by) ? by.id : by);
