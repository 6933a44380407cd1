import { canonicalJson } from "@/lib/common/json";
import type { MachineTechnique } from "@/lib/schemas/import";
import { JsonStream } from "./json-stream";
import { readNumber } from "./numbers";
import { asNumber, asRecord, asRecords, asText, FileFault, isRecord } from "./row";
import type { Answer, Cells, ReadOptions, Row, Source } from "./row";
import { readHead, readText } from "./text";

const NOT_PROMPTFOO =
  "This is not a promptfoo result: it has no results.results. Write one with: promptfoo eval -o results.json";

const JUDGED =
  /rubric|^model-graded|^(factuality|g-eval|answer-relevance|conversation-relevance|select-best|pi)$|^context-|^promptfoo:redteam|goal-success/;
const CLASSIFIED = /^(classifier|similar|moderation|guardrails)/;

function techniqueOf(type: string): MachineTechnique {
  const plain = type.replace(/^not-/, "");
  return JUDGED.test(plain) ? "llm_judge" : CLASSIFIED.test(plain) ? "classifier" : "deterministic";
}

/** The members of `results`. */
async function* resultKeys(json: JsonStream) {
  for await (const key of json.keys()) {
    if (key === "results" && (await json.peek()) === "{") yield* json.keys();
    else await json.skip();
  }
}

/** What the rows refer to. It usually comes before them, and then this reads no further. */
async function readRun(json: JsonStream) {
  const run: Cells = {};
  for await (const key of resultKeys(json)) {
    if (key === "timestamp" || key === "prompts") run[key] = await json.value();
    else await json.skip();
    if (run.timestamp && run.prompts) break;
  }
  return { timestamp: asText(run.timestamp), prompts: asRecords(run.prompts) };
}

/** One case for each test, prompt and provider, and one answer for each of its assertions. */
export async function* promptfooRows(source: Source, { encoding }: ReadOptions): AsyncGenerator<Row> {
  if (!/^\s*\{/.test(await readHead(source, encoding))) throw new FileFault(NOT_PROMPTFOO);
  const run = await readRun(new JsonStream(readText(source, encoding)));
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

function toRow(row: number, result: Cells, { timestamp, prompts }: Awaited<ReturnType<typeof readRun>>): Row {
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
    answers: errored ? [] : answersOf(asRecord(result.gradingResult)),
    note: errored ? "Rows on which the provider failed were stored with the error and no verdicts." : undefined,
  };
}

/** An assert-set comes as a parent that holds its children, which then follow it again in the same list. */
function leaves(components: Cells[]): Cells[] {
  const found: Cells[] = [];
  for (let at = 0; at < components.length; at++) {
    const component = components[at]!;
    const children = asRecords(component.componentResults);
    const type = asRecord(component.assertion).type;
    if (type && type !== "assert-set") found.push(component);
    else found.push(...leaves(children));
    const next = components.slice(at + 1, at + 1 + children.length);
    const gist = (list: Cells[]) => canonicalJson(list.map((it) => [asRecord(it.assertion).type, it.pass]));
    if (gist(next) === gist(children)) at += children.length;
  }
  return found;
}

function answersOf(grading: Cells): Answer[] {
  const uses = new Map<string, number>();
  return leaves(asRecords(grading.componentResults)).map(({ assertion, pass, score, reason, metadata }) => {
    const type = asText(asRecord(assertion).type) ?? "assertion";
    const value = asRecord(metadata).graderError ? "error" : pass === true ? "pass" : pass === false ? "fail" : "error";
    if (type === "human") return { column: "human", value, reason: asText(asRecord(grading).comment), person: "" };
    const name = [asText(asRecord(assertion).metric), type].filter(Boolean).join(".").slice(0, 190);
    const use = (uses.get(name) ?? 0) + 1;
    uses.set(name, use);
    return {
      column: use > 1 ? `${name}.${use}` : name,
      value,
      reason: asText(reason),
      score: value === "error" ? undefined : asNumber(score),
      technique: techniqueOf(type),
    };
  });
}
