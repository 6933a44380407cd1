import { JsonStream } from "./json-stream";
import { readNumber } from "./numbers";
import { Assertions } from "./promptfoo-assertions";
import { asNumber, asRecord, asRecords, asText, FileFault, isRecord } from "./row";
import type { Cells, ReadOptions, Row, Source } from "./row";
import { readHead, readText } from "./text";

const NOT_PROMPTFOO =
  "This is not a promptfoo result: it has no results.results. Write one with: promptfoo eval -o results.json";

/** The members of `results`. */
async function* resultKeys(json: JsonStream) {
  for await (const key of json.keys()) {
    if (key === "results" && (await json.peek()) === "{") yield* json.keys();
    else await json.skip();
  }
}

/** What the rows refer to, and what they have in common. */
async function readRun(json: JsonStream, mapped: string[]) {
  const run: Cells = {};
  const assertions = new Assertions(mapped);
  try {
    for await (const key of resultKeys(json)) {
      if (key === "timestamp" || key === "prompts") run[key] = await json.value();
      else if (key !== "results") await json.skip();
      else {
        for await (const { row, value } of json.items()) {
          assertions.learn(asRecord(asRecord(value).gradingResult), asText(asRecord(value).testIdx) ?? row);
        }
      }
    }
  } catch (error) {
    // The reading of the rows comes upon the same fault, after the rows that a preview shows.
    if (!(error instanceof FileFault)) throw error;
  }
  return { timestamp: asText(run.timestamp), prompts: asRecords(run.prompts), assertions };
}

/** One case for each test, prompt and provider, and one answer for each of its assertions. */
export async function* promptfooRows(source: Source, { encoding, columns = [] }: ReadOptions): AsyncGenerator<Row> {
  if (!/^\s*\{/.test(await readHead(source, encoding))) throw new FileFault(NOT_PROMPTFOO);
  const run = await readRun(new JsonStream(readText(source, encoding)), columns);
  const json = new JsonStream(readText(source, encoding));
  let found = false;
  for await (const key of resultKeys(json)) {
    if (key !== "results") await json.skip();
    else {
      found = true;
      for await (const { row, value } of json.items()) yield toRow(row, asRecord(value), run);
    }
  }
  if (!found) throw new FileFault(NOT_PROMPTFOO);
  await json.end();
}

function toRow(
  row: number,
  result: Cells,
  { timestamp, prompts, assertions }: Awaited<ReturnType<typeof readRun>>,
): Row {
  const [prompt, provider, response] = [asRecord(result.prompt), asRecord(result.provider), asRecord(result.response)];
  if (!isRecord(result.prompt)) return { row, cells: {}, fault: "This is not a promptfoo result: it has no prompt." };
  // `error` also holds the reason for an ordinary failed assertion.
  const errored =
    readNumber(result.failureReason, ".") === 2 ||
    (result.failureReason === undefined && !result.gradingResult && result.error);
  const error = errored ? (response.error ?? result.error ?? "Unknown error") : undefined;
  const column = prompts[readNumber(result.promptIdx, ".") ?? -1];
  const model = asText(column?.provider) ?? asText(provider.label) ?? asText(provider.id);
  const promptId = prompts.some(({ id }) => id !== prompts[0]!.id) && asText(result.promptId ?? column?.id);
  const test = readNumber(result.testIdx, ".");
  return {
    row,
    cells: { vars: result.vars, metadata: asRecord(result.testCase).metadata },
    facts: {
      id: asText(result.id) ?? `${timestamp ?? "run"}-${row}`,
      input: prompt.raw ?? result.vars ?? "",
      output: response.output ?? (error ? { error } : ""),
      worker: (promptId ? `${model ?? "prompt"} ${promptId.slice(0, 8)}` : model)?.slice(-200),
      scenario:
        asText(asRecord(result.testCase).description)?.slice(0, 200) ?? (test === undefined ? test : `test ${test}`),
      occurredAt: timestamp,
      // A cost of 0 can mean that promptfoo knew no price.
      metadata: { vars: result.vars, costUsd: asNumber(result.cost) || undefined, latencyMs: result.latencyMs, error },
    },
    ...(errored
      ? { answers: [], note: "Rows on which the provider failed were stored with the error and no verdicts." }
      : assertions.read(asRecord(result.gradingResult))),
  };
}
