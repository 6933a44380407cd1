import { crc32, deflateRawSync } from "node:zlib";
import ExcelJS from "exceljs";

// Small simulated files in each format that can be imported.

export const HEADER = ["id", "question", "answer", "topic", "asked_on", "judge", "judge_reason", "score", "human"];
export const ROWS = [
  ["007", "What is 2+2?", "four", "maths", "2026-01-13", "pass", "Right, it is", "0.9", "yes"],
  ["008", "Où est le café ?", 'It is "here"; go on', "travel", "2026-02-03", "fail", "Too vague", "0", "no"],
  ["009", "Price of tea?", "3 € a cup", "travel", "2026-03-24", "", "No way to tell", "0.5", ""],
];

export const TABLE_MAPPING = {
  id: "id",
  input: "question",
  output: "answer",
  class: "topic",
  occurredAt: "asked_on",
  verdicts: [
    { column: "judge", reason: "judge_reason", technique: "llm_judge", version: "1" },
    { column: "score", passAt: 0.5, technique: "classifier", version: "1" },
  ],
  labels: [{ column: "human" }],
  selection: "random",
};

export function csv(lines = [HEADER, ...ROWS], { separator = ",", end = "\n" } = {}) {
  const quoted = (cell) =>
    /["\r\n]/.test(cell) || cell.includes(separator[0]) ? `"${cell.replaceAll('"', '""')}"` : cell;
  return lines.map((line) => line.map(quoted).join(separator) + end).join("");
}

export const records = (rows = ROWS) =>
  rows.map((row) => Object.fromEntries(HEADER.map((name, at) => [name, row[at]])));
export const jsonl = (items = records(), end = "\n") => items.map((item) => JSON.stringify(item) + end).join("");

export async function xlsx(lines = [HEADER, ...ROWS], change = () => {}) {
  const workbook = new ExcelJS.Workbook();
  const sheet = workbook.addWorksheet("Results");
  sheet.addRows(lines);
  change(sheet, workbook);
  return Buffer.from(await workbook.xlsx.writeBuffer());
}

/** Two zstd frames of one stored block each. */
function zstdFrames(bytes) {
  const frame = (part) => {
    const head = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x40, 0, 0, 0]);
    head.writeUIntLE((part.length << 3) | 1, 6, 3);
    return Buffer.concat([head, part]);
  };
  return Buffer.concat([frame(bytes.subarray(0, 10)), frame(bytes.subarray(10))]);
}

/** A zip of `[name, text]` members. `declared` misstates their unpacked size, and `packed` replaces their bytes. */
export function zip(members, { zstd = false, declared, packed } = {}) {
  const [files, directory] = [[], []];
  let offset = 0;
  for (const [name, text] of members) {
    const bytes = Buffer.from(text);
    const data = packed ?? (zstd ? zstdFrames(bytes) : deflateRawSync(bytes));
    const shared = Buffer.alloc(26);
    shared.writeUInt16LE(zstd ? 93 : 8, 4);
    [crc32(bytes), data.length, declared ?? bytes.length].forEach((value, at) =>
      shared.writeUInt32LE(value, 10 + 4 * at),
    );
    shared.writeUInt16LE(name.length, 22);
    const place = Buffer.alloc(14);
    place.writeUInt32LE(offset, 10);
    files.push(Buffer.concat([Buffer.from("PK\x03\x04"), shared, Buffer.from(name), data]));
    directory.push(Buffer.concat([Buffer.from("PK\x01\x02\0\0"), shared, place, Buffer.from(name)]));
    offset += files.at(-1).length;
  }
  const end = Buffer.concat([Buffer.from("PK\x05\x06"), Buffer.alloc(18)]);
  [8, 10].forEach((at) => end.writeUInt16LE(members.length, at));
  end.writeUInt32LE(Buffer.concat(directory).length, 12);
  end.writeUInt32LE(offset, 16);
  return Buffer.concat([...files, ...directory, end]);
}

const check = (type, pass, more = {}) => ({
  assertion: { type },
  pass,
  score: Number(pass),
  reason: `${type} says so`,
  ...more,
});
const result = (id, componentResults, more = {}) => ({
  id,
  testIdx: 0,
  promptIdx: 0,
  prompt: { raw: `Prompt ${id}` },
  vars: { topic: "tea" },
  response: { output: `Output ${id}` },
  failureReason: 0,
  gradingResult: { componentResults },
  ...more,
});
const inSet = [check("cost", true), check("latency", false)];

export const promptfoo = () =>
  JSON.stringify({
    evalId: "simulated",
    results: {
      version: 3,
      timestamp: "2026-01-05T10:00:00Z",
      prompts: [{ id: "p1", provider: "model-a" }],
      results: [
        result("a", [
          check("contains", true),
          check("contains", false),
          { pass: true, componentResults: inSet },
          ...inSet,
        ]),
        result("b", [check("llm-rubric", false, { metadata: { graderError: true } }), check("human", true)]),
        result("c", [], { failureReason: 2, gradingResult: null, response: { error: "Timed out" } }),
      ],
    },
  });

const SPEC = { eval_id: "run", task_id: "t", created: "2026-01-05T10:00:00-05:00", model: "model-a" };
const inspectSample = (id, value) => ({
  id,
  epoch: 1,
  input: `Is NaN a number? ${id}`,
  target: ["no"],
  output: { choices: [{ message: { content: [{ type: "reasoning" }, { type: "text", text: "attachment://k" }] } }] },
  attachments: { k: "It is not." },
  scores: { model_graded_qa: { value, explanation: "Graded" } },
});
const SAMPLES = ["C", "I", "P", "N", "not finite", 0, true, { a: 1, b: "I" }].map((value, at) =>
  inspectSample(at + 1, value),
);
const asPython = (value) => JSON.stringify(value, null, 1).replace('"not finite"', "NaN");

export const inspectJson = () => asPython({ status: "cancelled", eval: SPEC, samples: SAMPLES });

/** An unfinished log, whose first sample was written twice. */
export const inspectArchive = (options?) =>
  zip(
    [
      ["_journal/start.json", asPython({ eval: SPEC })],
      ...[inspectSample(1, "I"), ...SAMPLES].map((it) => [`samples/${it.id}_epoch_1.json`, asPython(it)]),
    ],
    options,
  );

const annotation = (person, choice, more = {}) => ({
  completed_by: { id: person, email: "reviewer@example.com" },
  result: [
    { from_name: "good", type: "choices", value: { choices: [choice] } },
    { from_name: "why", type: "textarea", value: { text: [`Because ${choice}`] } },
  ],
  ...more,
});

export const labelStudio = () =>
  JSON.stringify([
    {
      id: 1,
      data: { q: "One?", a: "1" },
      annotations: [annotation(1, "Good"), annotation(2, "Bad")],
      predictions: [4],
    },
    { id: 2, data: { q: "Two?", a: "2" }, annotations: [annotation(1, "Bad", { was_cancelled: true })] },
    {
      id: 3,
      data: { q: "Three?", a: "4" },
      completions: [annotation(2, "Bad"), annotation(1, "Good", { skipped: true })],
    },
  ]);

export const LABEL_STUDIO_MAPPING = {
  format: "label-studio",
  id: "id",
  input: "q",
  output: "a",
  labels: [{ column: "good", reason: "why", values: { Good: "pass", Bad: "fail" } }],
  selection: "random",
};

export const LANGFUSE_TRACES = ["t1", "t2"].map((id) => ({
  id,
  timestamp: "2026-01-05T10:00:00Z",
  input: { q: id },
  output: "A",
}));
const score = (name, dataType, value, more) => ({ name, dataType, value, source: "EVAL", ...more });
export const LANGFUSE_SCORES = [
  score("helpful", "NUMERIC", 0, { traceId: "t1", comment: "Not at all" }),
  score("helpful", "NUMERIC", 0.8, { subject: { kind: "trace", id: "t2" } }),
  score("helpful", "BOOLEAN", 1, { traceId: "t1", stringValue: "True", source: "ANNOTATION", authorUserId: "u1" }),
  { name: "tone", data_type: "CATEGORICAL", value: 0, string_value: "polite", trace_id: "t1", source: "API" },
  score("helpful", "NUMERIC", 1, { traceId: null, sessionId: "s1" }),
  score("helpful", "NUMERIC", 1, { traceId: "t1", observationId: "o1" }),
  score("note", "TEXT", 0, { traceId: "t1" }),
];

export const LANGFUSE_MAPPING = {
  format: "langfuse",
  verdicts: [
    { column: "helpful", passAt: 0.5, technique: "llm_judge", version: "helpful" },
    { column: "tone", values: { polite: "pass" }, technique: "classifier", version: "tone" },
  ],
  labels: [{ column: "helpful" }],
  selection: "handpicked",
};
