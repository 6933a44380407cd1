import { stringifyJson } from "@/lib/common/json";
import { LIMITS } from "@/lib/common/limits";
import { JsonStream } from "./json-stream";
import { pseudonymOf } from "./person";
import { asNumber, asRecord, asRecords, asText, FileFault, isRecord } from "./row";
import type { Answer, Cells, ReadOptions, Row, Source } from "./row";
import { readHead, readText } from "./text";
import { isZip, openArchive } from "./zip";

const NOT_INSPECT = "This is not an Inspect log. Import a .eval or .json file from Inspect's log folder.";

/** One case for each sample and epoch, and one answer for each of its scores. */
export async function* inspectRows(source: Source, options: ReadOptions): AsyncGenerator<Row> {
  yield* (await isZip(source)) ? archivedRows(source) : jsonRows(source, options);
}

async function readSpec(json: JsonStream) {
  for await (const key of json.keys()) {
    if (key === "eval") return asRecord(await json.value());
    await json.skip();
  }
  throw new FileFault(NOT_INSPECT);
}

async function* jsonRows(source: Source, { encoding }: ReadOptions) {
  if (!/^\s*\{/.test(await readHead(source, encoding))) throw new FileFault(NOT_INSPECT);
  const spec = await readSpec(new JsonStream(readText(source, encoding)));
  const json = new JsonStream(readText(source, encoding));
  for await (const key of json.keys()) {
    if (key !== "samples" || (await json.peek()) !== "[") await json.skip();
    else for await (const { row, value } of json.items()) yield toRow(row, asRecord(value), spec);
  }
  await json.end();
}

async function* archivedRows(source: Source) {
  const archive = await openArchive(source);
  // A run that never finished has no header.
  const header = ["header.json", "_journal/start.json"].find((name) => archive.sizeOf(name) !== undefined);
  if (!header) throw new FileFault(NOT_INSPECT);
  const spec = await readSpec(new JsonStream(readText(archive.open(header))));
  let row = 0;
  for (const name of archive.names.filter((it) => /^samples\/.*\.json$/.test(it))) {
    const json = new JsonStream(readText(archive.open(name)));
    json.row = ++row;
    const sample = asRecord(await json.value());
    await json.end();
    yield toRow(row, sample, spec);
  }
}

function toRow(row: number, sample: Cells, spec: Cells): Row {
  const [id, epoch] = [asText(sample.id), asNumber(sample.epoch) ?? 1];
  if (id === undefined) return { row, cells: {}, fault: "This is not an Inspect sample: it has no id." };
  if (sample.invalidation) {
    return { row, cells: {}, skipped: true, note: "Samples that a person invalidated were left out." };
  }
  const resolve = resolver(asRecord(sample.attachments));
  const output = asRecord(sample.output);
  const completion = output.completion || contentOf(asRecord(asRecords(output.choices)[0]?.message).content, resolve);
  const error = sample.error ? (asRecord(sample.error).message ?? sample.error) : undefined;
  const costs = Object.values(asRecord(sample.model_usage)).flatMap((it) => asNumber(asRecord(it).total_cost) ?? []);
  const seconds = asNumber(sample.total_time);
  const target = resolve(sample.target);
  return {
    row,
    cells: { metadata: sample.metadata },
    facts: {
      // The run is part of the id, so that one task can hold several runs of a data set.
      id: [asText(spec.eval_id ?? spec.task_id ?? spec.run_id), id, epoch].filter((it) => it !== undefined).join("-"),
      input: inputOf(sample, resolve),
      output: resolve(completion) || (error ? { error } : ""),
      reference: Array.isArray(target) && !target.length ? undefined : target || undefined,
      worker: asText(spec.model)?.slice(-200),
      scenario: id.slice(0, 200),
      trial: epoch,
      occurredAt: sample.started_at ?? spec.created,
      metadata: {
        ...asRecord(sample.metadata),
        latencyMs: seconds === undefined ? undefined : Math.round(seconds * 1000),
        costUsd: costs.length ? costs.reduce((sum, cost) => sum + cost) : undefined,
        error,
      },
    },
    answers: Object.entries(asRecord(sample.scores)).flatMap(([scorer, score]) =>
      answersOf(scorer, asRecord(score), resolve),
    ),
    note: error ? "Samples that failed to run were stored with their error." : undefined,
  };
}

type Resolve = (value: unknown) => unknown;

/** Long texts are stored once, and named as attachment://<key>. */
const resolver = (attachments: Cells): Resolve => {
  const resolve: Resolve = (value) => {
    if (Array.isArray(value)) return value.map(resolve);
    const key = typeof value === "string" && value.startsWith("attachment://") && value.slice("attachment://".length);
    return key && Object.hasOwn(attachments, key) ? attachments[key] : value;
  };
  return resolve;
};

/** A message's text. A model's reasoning is no part of its answer, and a picture or a sound is only named. */
function contentOf(content: unknown, resolve: Resolve): unknown {
  if (!Array.isArray(content)) return resolve(content);
  return asRecords(content)
    .filter(({ type }) => type !== "reasoning")
    .map(({ type, text }) => asText(resolve(text)) ?? `[${asText(type) ?? "content"}]`)
    .join("\n");
}

/** The conversation up to the answer, since the real question may be only there; or else the sample's own input. */
function inputOf(sample: Cells, resolve: Resolve) {
  const plain = (messages: Cells[]) =>
    messages.map(({ role, content, tool_calls }) => ({ role, content: contentOf(content, resolve), tool_calls }));
  const messages = asRecords(sample.messages);
  const before = plain(messages.at(-1)?.role === "assistant" ? messages.slice(0, -1) : messages);
  if (before.length > 1 && Buffer.byteLength(stringifyJson(before)) < LIMITS.caseBytes / 2) return before;
  if (before.length === 1 && before[0]!.content) return before[0]!.content;
  return Array.isArray(sample.input) && sample.input.every(isRecord)
    ? plain(sample.input)
    : (resolve(sample.input) ?? "");
}

/** What an edit holds for a field that it leaves alone. */
const UNCHANGED = "UNCHANGED";

/** An edited score shows its last edit. The scorer's own is the first of its history, unless an edit added the score. */
function answersOf(scorer: string, score: Cells, resolve: Resolve): Answer[] {
  const history = asRecords(score.history);
  const [first = score] = history;
  const added = history.length > 0 && Boolean(first.provenance || first.metadata === UNCHANGED);
  const edit = history.slice(added ? 0 : 1).findLast(({ value }) => value !== undefined && value !== UNCHANGED);
  const textOf = (text: unknown) => (text === UNCHANGED ? undefined : asText(resolve(text)));
  const parts = (value: unknown, reason: string | undefined) =>
    typeof value === "object" && value !== null
      ? Object.entries(value).map(([key, part]) => toAnswer(scorer, `${scorer}.${key}`, part, reason))
      : [toAnswer(scorer, scorer, value, reason)];

  const reason = textOf(first.explanation);
  // Older versions score a judge's reply that holds no grade as incorrect.
  const own = added ? [] : parts(reason?.startsWith("Grade not found in model output") ? null : first.value, reason);
  if (!edit) return own;
  const { author, reason: why } = asRecord(edit.provenance);
  const edited = parts(edit.value, asText(why) ?? textOf(edit.explanation))
    // An edit of one key repeats the others, which are still the scorer's word.
    .filter(
      (it) => !isRecord(edit.value) || !own.some(({ column, value }) => column === it.column && value === it.value),
    )
    .map(({ technique, column, ...answer }) => ({
      ...answer,
      column: `${column.slice(0, 190)}.edited`,
      person: pseudonymOf(asText(author)) ?? "",
    }));
  return [...own, ...edited];
}

const LETTERS = new Map(Object.entries({ C: 1, P: 0.5, I: 0, N: 0 }));
const EXACT_SCORERS = /^(match|includes|exact|pattern|answer|choice|f1|math)\d*$/;

function toAnswer(scorer: string, name: string, value: unknown, reason: string | undefined): Answer {
  // A scorer of the team's own may well ask a model, so it is taken for a judge, which must earn its trust.
  const technique = EXACT_SCORERS.test(scorer.split("/").at(-1)!) ? "deterministic" : "llm_judge";
  const answer = { column: name.slice(0, 200), value, reason, technique } as const;
  // NaN: the scorer could not score, as when a judge's grade did not parse.
  if (value == null) return { ...answer, value: "error" };
  const score =
    typeof value === "string" ? (LETTERS.get(value) ?? asNumber(parseFloat(value) && Number(value))) : asNumber(value);
  if (score === undefined || score < 0 || score > 1) return { ...answer, score };
  const caveat = score % 1 ? "Partial scores were read as fails. Set passAt to draw the line elsewhere." : undefined;
  return { ...answer, score, meaning: score === 1 ? "pass" : "fail", caveat };
}
