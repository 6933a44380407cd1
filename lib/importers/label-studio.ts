import { cellOf, isBlank, looseName } from "./columns";
import { parseJsonText } from "./json-stream";
import { pseudonymOf } from "./person";
import { asRecord, asRecords, asText, FileFault, isRecord } from "./row";
import type { Answer, Cells, ReadOptions, Row, Source } from "./row";
import { tableRows } from "./table";

/** One row for each task. Its columns are the keys of `data`, and each question that people answered. */
export async function* labelStudioRows(source: Source, options: ReadOptions): AsyncGenerator<Row> {
  let [rows, tasks] = [0, 0];
  for await (const { row, cells: task, fault } of nested(source, options)) {
    const given = task.annotations ?? task.completions;
    const { answers, notes } = readAnnotations(asRecords(given));
    rows++;
    if (isRecord(task.data) || Array.isArray(given) || fault) tasks++;
    yield {
      row,
      fault,
      // Label Studio also takes a task that is nothing but its data.
      cells: isRecord(task.data) ? withData(task, task.data) : task,
      answers,
      note: notes.join(" ") || undefined,
    };
  }
  if (rows && !tasks) throw new FileFault("This is not a Label Studio export: no task has data or annotations.");
}

/**
 * The CSV and JSON-MIN exports have a row for each annotation, a task's rows together. They become tasks as the JSON
 * export has them. Nothing in them tells a question from the task's data, so the questions are the mapping's labels.
 */
async function* nested(source: Source, { encoding, sheet, labels = [] }: ReadOptions): AsyncGenerator<Row> {
  const questions = labels.flatMap(({ column, reason }) => (reason ? [column, reason] : [column]));
  let open: { row: number; cells: { id: unknown; data: Cells; annotations: Cells[] } } | undefined;
  for await (const line of tableRows(source, { encoding, sheet })) {
    const { row, cells, fault } = line;
    const isFlat = !fault && "annotation_id" in cells && "annotator" in cells;
    if (open && !(isFlat && cells.id === open.cells.id)) {
      yield open;
      open = undefined;
    }
    if (!isFlat) {
      yield line;
      continue;
    }
    const annotation = flatAnnotation(cells, questions);
    // An answer must not pass for the task's data too, or one that was left out would come back as its cell.
    const asked = new Set(questions.map(looseName));
    const data = Object.entries(cells).map(([name, value]) => [name, asked.has(looseName(name)) ? null : value]);
    open ??= { row, cells: { id: cells.id, data: Object.fromEntries(data), annotations: [] } };
    open.cells.annotations.push(annotation);
  }
  if (open) yield open;
}

function flatAnnotation(cells: Cells, questions: string[]): Cells {
  const result = questions.flatMap((from_name) => {
    const cell = cellOf(cells, from_name);
    if (isBlank(cell)) return [];
    // One choice is written as its text, and several choices or a rating as JSON.
    const given = [parseJsonText(cell)].flat();
    return { from_name, value: given.find(isRecord) ?? (given.length > 1 ? { choices: given } : { number: given[0] }) };
  });
  const flag = (name: string) => /^(true|1)$/i.test(String(cells[name]));
  const { annotator: completed_by, created_at, updated_at } = cells;
  // Of a review, these exports keep only the annotation's history.
  const last_action = cells.last_action ?? oldestFirst(asRecords(parseJsonText(cells.history))).at(-1)?.action;
  const flags = { ground_truth: flag("ground_truth"), was_cancelled: flag("was_cancelled") };
  return { completed_by, created_at, updated_at, last_action, result, ...flags };
}

/** `data.text` and `task.id` are reachable too, but are not listed as columns of their own. */
const withData = (task: Cells, data: Cells): Cells =>
  Object.defineProperties(
    { id: task.id, ...data },
    { ...(!("data" in data) && { data: { value: data } }), ...(!("task" in data) && { task: { value: task } }) },
  );

const timeOf = ({ updated_at, created_at }: Cells) => Date.parse(asText(updated_at) ?? asText(created_at) ?? "") || 0;
const oldestFirst = (list: Cells[]) => list.toSorted((a, b) => timeOf(a) - timeOf(b));

/** What may follow a rejection and lift it. */
const MENDED = ["updated", "accepted", "fixed_and_accepted", "deleted_review"];

const isRejected = ({ last_action: action, reviews }: Cells) =>
  action === "rejected" ||
  (!MENDED.includes(asText(action) ?? "") && oldestFirst(asRecords(reviews)).at(-1)?.accepted === false);

function readAnnotations(given: Cells[]) {
  const submitted = given.filter((it) => !it.was_cancelled && !it.skipped);
  const standing = submitted.filter((it) => !isRejected(it));
  // One that was made from a prediction, and that no one has submitted since, is the model's word.
  const own = standing.filter((it) => it.last_action !== "prediction");
  const named = own.map((it, at): Cells => ({ ...it, person: personOf(it) ?? `unnamed ${at + 1}` }));
  // The project has ruled on the questions that its ground truth answers.
  const truth = answersOf(named.filter((it) => it.ground_truth === true));
  const others = answersOf(named.filter((it) => it.ground_truth !== true));
  const open = others.filter(({ column }) => !truth.some((it) => it.column === column));
  const notes = [
    submitted.length < given.length && "Annotations that a person skipped were left out.",
    standing.length < submitted.length && "Annotations that were rejected in review were left out.",
    own.length < standing.length && "Annotations that are only a copy of a model's prediction were left out.",
    open.length < others.length && "Where an annotation is marked as ground truth, the others were left out.",
  ];
  return { answers: [...truth, ...open], notes: notes.filter(Boolean) };
}

function answersOf(annotations: Cells[]): Answer[] {
  // One person who annotated a task twice is still one voice, and their later word stands.
  const byPerson = new Map(annotations.map((it) => [String(it.person), [] as Cells[]]));
  for (const it of oldestFirst(annotations)) byPerson.set(String(it.person), asRecords(it.result));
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
function personOf({ completed_by: by }: Cells) {
  const name = asText(isRecord(by) ? (by.id ?? by.email) : by);
  return name && /^\d+$/.test(name) ? name : pseudonymOf(name);
}
