import { digestOf } from "@/lib/common/digest";
import { cellOf, looseName } from "./columns";
import { JsonStream } from "./json-stream";
import { readNumber } from "./numbers";
import { asNumber, asRecord, asRecords, asText, FileFault } from "./row";
import type { Answer, Cells, ReadOptions, Row, Source } from "./row";
import { readHead, readText } from "./text";

// `cellOf` ignores letter case and underscores, so a saved run's actualOutput and a result's actual_output read alike.

const NOT_DEEPEVAL =
  "This is not a DeepEval test run: it has no testCases. Set DEEPEVAL_RESULTS_FOLDER, and import the file written there.";

const LISTS = new Set(["testcases", "conversationaltestcases", "testresults"]);
const COMPUTED = /^(exact match|pattern match|json correctness|tool correctness)$/i;

/** One case for each test case or conversation, and one answer for each of its metrics. */
export async function* deepevalRows(source: Source, { encoding }: ReadOptions): AsyncGenerator<Row> {
  if (!/^\s*\{/.test(await readHead(source, encoding))) throw new FileFault(NOT_DEEPEVAL);
  const json = new JsonStream(readText(source, encoding));
  let [rows, found] = [0, false];
  async function* run(wrapped: boolean): AsyncGenerator<Row> {
    for await (const key of json.keys()) {
      const next = await json.peek();
      if (key === "testRunData" && next === "{" && !wrapped) yield* run(true);
      else if (LISTS.has(looseName(key)) && next === "[") {
        found = true;
        for await (const { row, value } of json.items(rows)) yield toRow((rows = row), asRecord(value));
      } else await json.skip();
    }
  }
  yield* run(false);
  if (!found) throw new FileFault(NOT_DEEPEVAL);
  await json.end();
}

function toRow(row: number, test: Cells): Row {
  const field = (name: string) => cellOf(test, name) ?? undefined;
  const turns = asRecords(test.turns ?? field("testCases")).flatMap(messagesOf);
  const [input, output] = turns.length ? splitConversation(turns) : [test.input, field("actualOutput")];
  if (input == null) return { row, cells: {}, fault: "This is not a DeepEval test case: it has no input or turns." };
  const metrics = asRecords(field("metricsData") ?? field("metricsMetadata"));
  const [name, metadata] = [asText(test.name), field("additionalMetadata") ?? field("metadata")];
  const seconds = asNumber(field("completionTime"));
  const texts = (list: unknown) => (Array.isArray(list) && list.length ? list : undefined);
  const uses = new Map<string, number>();
  return {
    row,
    cells: { name, metadata, tags: test.tags, comments: test.comments },
    facts: {
      // A run has no id, and every run has a test_case_0, so the content tells one run's case from another's.
      id: `${name?.slice(0, 200) ?? "test"}-${digestOf([input, output ?? null, metrics, test.order ?? row]).slice(0, 12)}`,
      input,
      output: output ?? "",
      reference: field("expectedOutput") ?? field("expectedOutcome"),
      evidence: texts(field("retrievalContext")) ?? texts(test.context),
      metadata: {
        ...asRecord(metadata),
        name,
        latencyMs: seconds === undefined ? undefined : Math.round(seconds * 1000),
        costUsd: asNumber(field("tokenCost")),
      },
    },
    answers: metrics.map((metric) => {
      const answer = toAnswer(metric);
      const use = (uses.get(answer.column) ?? 0) + 1;
      uses.set(answer.column, use);
      return use > 1 ? { ...answer, column: `${answer.column}.${use}` } : answer;
    }),
  };
}

/** A turn is a message or, in older runs, a whole exchange. */
const messagesOf = (turn: Cells) =>
  turn.role
    ? [{ role: turn.role, content: turn.content }]
    : [
        { role: "user", content: turn.input },
        { role: "assistant", content: cellOf(turn, "actualOutput") },
      ];

/** The last reply is the output, and all that led to it the input. */
const splitConversation = (turns: ReturnType<typeof messagesOf>) =>
  turns.at(-1)!.role === "assistant" ? [turns.slice(0, -1), turns.at(-1)!.content] : [turns, ""];

/** `success` already allows for the threshold, and for the metrics on which a low score is good. */
function toAnswer({ name, metric, success, score, reason, error }: Cells): Answer {
  const column = (asText(name ?? metric) ?? "metric").slice(0, 190);
  const technique = COMPUTED.test(column) ? "deterministic" : "llm_judge";
  // A metric that raised is written as unsuccessful.
  if (error || (success !== true && score == null)) {
    return { column, technique, value: "error", reason: asText(error) ?? asText(reason) };
  }
  const value = typeof success === "boolean" ? (success ? "pass" : "fail") : (success ?? score);
  return { column, technique, value, reason: asText(reason), score: readNumber(score, ".") };
}
