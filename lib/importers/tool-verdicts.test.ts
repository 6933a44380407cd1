import { describe, expect, test } from "vitest";
import { DEEPEVAL, joined } from "@/test/import-shapes";
import { readFile, sourceOf } from "@/test/imports";
import { guessFormat } from "./read-rows";

// What other tools write as a verdict or a label, and is none, or is somebody else's.

const json = JSON.stringify;
const verdictsOf = ({ entries }) =>
  entries.flatMap(({ verdicts }) => verdicts.map(({ judge, given }) => `${judge.version} ${given.verdict}`));
const labelsOf = ({ entries }) => entries.flatMap(({ id, labels }) => labels.map((it) => `${id} ${it.verdict}`));
const ratersOf = ({ entries }) => entries.flatMap(({ labels }) => labels.map(({ rater }) => rater));

describe("promptfoo", () => {
  const failed = (type, reason, more = {}) => ({ assertion: { type }, pass: false, score: 0, reason, ...more });
  const rubric = (value) => ({ assertion: { type: "llm-rubric", value }, pass: true, score: 1 });
  const read = (rows, mapping = {}) => {
    const results = rows.map((componentResults, testIdx) => ({
      testIdx,
      prompt: {},
      gradingResult: { componentResults },
    }));
    return readFile(json({ results: { results } }), { format: "promptfoo", ...mapping });
  };

  test.each([
    ["factuality", "API error: 429 Too Many Requests", "error"],
    ["factuality", "No output", "error"],
    ["factuality", "Error in the date: the submission says 1990.", "fail"],
    ["model-graded-closedqa", "Model grader produced a malformed response:\nMaybe", "error"],
    ["model-graded-closedqa", "The submission does not meet the criterion:\nAPI error\nN", "fail"],
    ["context-recall", "Bedrock API invoke model error: throttled", "error"],
    ["context-recall", "Recall 0.00 is < 0.5", "fail"],
    ["similar", "Embedding not found", "error"],
    ["llm-rubric", "API call error: fetch failed", "error"],
    ["llm-rubric", "No output is given for the second question.", "fail"],
    ["factuality", "Bedrock API invoke model error: ThrottlingException", "error"],
    ["llm-rubric", "TypeError: fetch failed", "error"],
    ["g-eval", "429 Too Many Requests", "error"],
    ["python", "ValueError: the output has no date", "fail"],
    ["javascript", "Custom function threw error: x is not defined", "error"],
    ["webhook", "Webhook error: 502", "error"],
    ["contains", 'Expected output to contain "API error"', "fail"],
  ])("%s that says %j is %s", async (type, reason, verdict) => {
    expect(verdictsOf(await read([[failed(type, reason)]]))).toEqual([`${type} ${verdict}`]);
  });

  test("an error in a provider's own words is told by the verdicts around it", async () => {
    const tokens = (total) => ({ tokensUsed: { total } });
    const rows = [
      [
        failed("similar", "Similarity 0.00 is less than threshold 0.8"),
        failed("factuality", "It differs.", tokens(90)),
      ],
      [failed("similar", "Overloaded"), failed("factuality", "Overloaded", tokens(0))],
    ];
    expect(verdictsOf(await read(rows))).toEqual([
      "similar fail",
      "factuality fail",
      "similar error",
      "factuality error",
    ]);
  });

  test("a pass that was forced is no verdict", async () => {
    const forced = await read([
      [
        { assertion: { type: "contains", weight: 0 }, pass: true, score: 0 },
        failed("promptfoo:redteam:pii", "", { pass: true, metadata: { gradingError: "Timed out" } }),
        failed("not-moderation", "Moderation API error: 500", { pass: true, score: 1 }),
      ],
    ]);
    expect(verdictsOf(forced)).toEqual(["promptfoo:redteam:pii error", "not-moderation error"]);
    expect(forced.notes.map(({ message }) => message).join()).toContain("weight 0");
  });

  test("rubrics go by their text, unless each test has its own", async () => {
    const [a, b] = [rubric("Is kind"), rubric("Is\n true")];
    expect(verdictsOf(await read([[a, b], [b]]))).toEqual(
      ["Is kind", "Is true", "Is true"].map((it) => `llm-rubric.${it} pass`),
    );
    const long = await read([[1, 2].map((n) => rubric(`${"word ".repeat(50)}${n}`))]);
    expect(new Set(verdictsOf(long)).size).toBe(2);
    const own = await read(Array.from({ length: 60 }, (_, n) => [rubric(`Says ${n}`), a]));
    expect(new Set(verdictsOf(own))).toEqual(new Set(["llm-rubric pass", "llm-rubric.Is kind pass"]));
    const verdicts = [{ column: "llm-rubric", technique: "llm_judge", version: "v1" }];
    expect(verdictsOf(await read([[a], [a]], { verdicts }))).toEqual(["v1 pass", "v1 pass"]);
  });
});

test("Inspect: an edit is the person's, and what it replaced the scorer's", async () => {
  const provenance = { author: "someone@example.com", reason: "It was wrong" };
  const histories = [
    [{ value: "C" }, { value: "I", provenance }, { value: "UNCHANGED", explanation: "Reworded", provenance }],
    [{ value: "I" }, { value: "UNCHANGED", explanation: "Reworded", provenance }],
    [{ value: "I", provenance }],
  ];
  const samples = histories.map((history, id) => ({ id, input: "q", scores: { qa: { value: "I", history } } }));
  const mapping = { format: "inspect", labels: [{ column: "qa.edited" }], selection: "handpicked" };
  const read = await readFile(json({ eval: {}, samples }), mapping);
  expect(verdictsOf(read)).toEqual(["qa pass", "qa fail"]);
  expect(labelsOf(read)).toEqual(["0-1 fail", "2-1 fail"]);
  expect(ratersOf(read)[0]).not.toContain("example.com");
});

describe("Label Studio", () => {
  const mapping = {
    format: "label-studio",
    id: "id",
    input: "q",
    output: "a",
    labels: [{ column: "ok" }],
    selection: "random",
  };
  const said = (completed_by, choice, more = {}) => ({
    completed_by,
    result: [{ from_name: "ok", value: { choices: [choice] } }],
    ...more,
  });
  const day = (n) => `2026-03-0${n}T10:00:00Z`;
  const reviews = (...accepted) => accepted.map((it, at) => ({ accepted: it, created_at: day(9 - at) }));

  test.each([
    [
      "the newest by time",
      [said(1, "pass", { updated_at: day(2) }), said(1, "fail", { updated_at: day(1) })],
      ["pass"],
    ],
    ["ground truth", [said(1, "pass"), said(2, "fail", { ground_truth: true })], ["fail"]],
    ["rejected", [said(1, "pass", { reviews: reviews(false, true) }), said(2, "fail")], ["fail"]],
    ["a copied prediction", [said(1, "pass", { last_action: "prediction" }), said(2, "fail")], ["fail"]],
    ["rejected, then accepted", [said(1, "pass", { reviews: reviews(true, false) })], ["pass"]],
    ["rejected, then mended", [said(1, "pass", { reviews: reviews(false), last_action: "updated" })], ["pass"]],
  ])("%s", async (_, annotations, verdicts) => {
    const read = await readFile(json([{ id: 1, data: { q: "q", a: "a" }, annotations }]), mapping);
    expect(labelsOf(read)).toEqual(verdicts.map((it) => `1 ${it}`));
  });

  test("its CSV has a row for each annotation", async () => {
    const read = await readFile(
      `a,annotation_id,annotator,id,ok,q,updated_at
a,1,x@example.com,1,pass,q,${day(2)}
a,2,x@example.com,1,fail,q,${day(1)}
a,3,y@example.com,1,"{""choices"": [""fail"", ""no""]}",q,${day(1)}
b,,,2,,q,`,
      mapping,
    );
    expect([read.problems, read.entries.length, labelsOf(read)]).toEqual([[], 2, ["1 pass", "1 fail"]]);
    expect(ratersOf(read).join()).not.toContain("example.com");
  });

  test("its CSV tells a rejection only in an annotation's history", async () => {
    const history = (...actions) =>
      `"${JSON.stringify(actions.map((action, at) => ({ action, created_at: day(9 - at) }))).replaceAll('"', '""')}"`;
    const read = await readFile(
      `a,annotation_id,annotator,history,id,ok,q
a,1,1,${history("rejected", "submitted")},1,pass,q
a,2,2,${history("updated", "rejected", "submitted")},1,fail,q`,
      mapping,
    );
    expect(labelsOf(read)).toEqual(["1 fail"]);
  });
});

describe("Langfuse", () => {
  const observation = (id, parentObservationId) => ({
    id,
    traceId: "t",
    parentObservationId,
    startTime: "2026-03-01T10:00:00Z",
    input: '{"q":"Hi"}',
    output: '"Hello"',
  });
  const score = (value, more) => ({
    name: "ok",
    dataType: "BOOLEAN",
    value,
    source: "ANNOTATION",
    traceId: "t",
    ...more,
  });
  const mapping = { format: "langfuse", labels: [{ column: "ok" }], selection: "random" };
  const page = json({ data: [observation("child", "root"), observation("root", null)], meta: {} });

  test("a trace's score is its root observation's, from whichever file", async () => {
    const file = joined({ "a-scores.json": json([score(1, { authorUserId: "u" })]), "b.json": page });
    const read = await readFile(file, mapping);
    expect(labelsOf(read)).toEqual(["root pass"]);
    expect(read.entries[1].case).toMatchObject({ id: "root", input: { q: "Hi" }, output: "Hello", group: "t" });
    expect(await guessFormat(sourceOf(page))).toBe("langfuse");
  });

  test.each([[["Ann", "Bo"]], [[null, null]]])("annotators named %j are two voices", async (names) => {
    const read = await readFile(json(names.map((authorUserName, at) => score(at, { authorUserName }))), mapping);
    expect([labelsOf(read), new Set(ratersOf(read)).size]).toEqual([["t fail", "t pass"], 2]);
  });
});

test.each([DEEPEVAL, { testRunData: DEEPEVAL }])(
  "DeepEval: success is the verdict, unless the metric raised",
  async (run) => {
    const read = await readFile(json(run), { format: "deepeval" });
    expect(verdictsOf(read)).toEqual(["Bias pass", "Faithfulness error", "Exact Match fail", "Role Adherence fail"]);
    expect(read.entries.map((it) => it.case)).toMatchObject([
      { input: "Is it open?", reference: "Yes.", evidence: { items: [{ content: "We close at six." }] } },
      { input: [{ role: "user", content: "Hello" }], output: "Go away" },
    ]);
    expect(await guessFormat(sourceOf(json(run)))).toBe("deepeval");
    const other = await readFile(json(run).replace("Until six", "Until five"), { format: "deepeval" });
    expect(other.entries[0].id).not.toBe(read.entries[0].id);
  },
);
