import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { answerQuestions, countsOf } from "@/test/import-questions";
import { readFile } from "@/test/imports";

const bytes = (name) => readFileSync(new URL(`../../shared/field/${name}`, import.meta.url));
const mappingOf = (name) => JSON.parse(bytes(`${name}.mapping.json`).toString());
const RIGHT = "2/1/4/1";

describe("the guess is right, or asks a question whose answer leads there", () => {
  test.each([
    ["guess-autorater.csv", [], { autorater: RIGHT }],
    ["argilla-flat.jsonl", [["who:label.responses", "People"]], { "label.suggestion": RIGHT }],
    [
      "guess-named-people.csv",
      [
        ["who:alice", "People"],
        ["who:bob", "People"],
        ["people:bob", "Yes"],
      ],
      { judge: RIGHT },
    ],
    [
      "guess-human-10-scale.csv",
      [
        ["line:judge_score", "Yes"],
        ["line:human_score", "Yes"],
      ],
      { judge_score: RIGHT },
    ],
    ["guess-sheets-checkbox.csv", [], { Judge: RIGHT }],
    [
      "guess-two-annotators-named.csv",
      [
        ["who:annotator_anna", "People"],
        ["who:annotator_ben", "People"],
        ["people:annotator_ben", "Yes"],
      ],
      { judge: "2/0/4/1" },
    ],
    ["guess-ground-truth-answer.csv", [], { judge: RIGHT }],
    ["guess-cached-flag.csv", [], { judge: RIGHT }],
    [
      "guess-has_error.csv",
      [
        ["who:has_error", "A model"],
        ["failure:has_error", "Yes"],
      ],
      { has_error: RIGHT },
    ],
    [
      "guess-bias-score.csv",
      [
        ["who:bias_score", "A model"],
        ["line:bias_score", "Yes"],
      ],
      { bias_score: RIGHT },
    ],
    ["guess-hallucination-passed.csv", [["who:hallucination_passed", "A model"]], { hallucination_passed: RIGHT }],
    [
      "guess-toxic-judge-and-plain-label.csv",
      [
        ["who:toxicity_pred", "A model"],
        ["who:label", "People"],
        ["failure:toxicity_pred", "Yes"],
        ["failure:label", "No"],
      ],
      { toxicity_pred: RIGHT },
    ],
    [
      "hf-classlabel-minus-one.jsonl",
      [
        ["who:label", "People"],
        ["word:label:-1", "Not labelled"],
        ["failure:label", "Yes"],
      ],
      { judge: "2/1/3/1" },
    ],
    [
      "score-above-scale.csv",
      [
        ["word:judge_score:8.5", "Pass"],
        ["line:judge_score", "Yes"],
      ],
      { judge_score: RIGHT },
    ],
    [
      "score-minus-one-for-error.jsonl",
      [
        ["who:score", "A model"],
        ["word:score:-1", "The judge broke"],
        ["line:score", "Yes"],
      ],
      { score: "2/1/2/1" },
    ],
    [
      "langfuse-ui-traces-export.jsonl",
      [
        ["who:Correctness", "A model"],
        ["line:Correctness", "Yes"],
        ["failure:human", "Yes"],
      ],
      { Correctness: RIGHT },
    ],
    ["ls-csv-row-per-annotator.csv", [["who:verdict", "People"]], { judge: "2/0/4/1" }],
    ["pandas-to-json-columns-no-id.json", [], { judge: RIGHT }],
    ["judge-json-in-cell.csv", [], { "judge.verdict": RIGHT }],
    ["bold-verdict.csv", [], { judge: RIGHT }],
    ["check-marks.csv", [], { judge: RIGHT }],
    ["yes-because.csv", [["failure:judge", "Yes"]], { judge: RIGHT }],
    [
      "y-n.csv",
      [
        ["failure:judge", "Yes"],
        ["failure:human", "Yes"],
      ],
      { judge: RIGHT },
    ],
    ["excel-percent.csv", [["line:judge", "Yes"]], { judge: RIGHT }],
    ["score-out-of-5.csv", [["line:judge", "Yes"]], { judge: RIGHT }],
  ])("%s", async (name, replies, right) => {
    const { asked, mapping } = await answerQuestions(bytes(name), name, replies);
    expect(asked).toEqual(replies.map(([id]) => id));
    expect(await countsOf(bytes(name), mapping, name)).toEqual(right);
  });

  const guessed = (name) => answerQuestions(bytes(name), name);

  test("a judge's own label is not taken for gold", async () => {
    const { asked, guess } = await guessed("phoenix-label-no-people-120.csv");
    expect(asked).toEqual(["who:label"]);
    expect(guess).toMatchObject({ verdicts: [{ column: "label", score: "score", reason: "explanation" }], labels: [] });
  });

  test("a reference is neither a label nor the output", async () => {
    const boolq = await guessed("guess-boolq-answer.csv");
    expect(boolq.guess).toMatchObject({
      output: "prediction",
      reference: "label",
      verdicts: [{ column: "correct" }],
      labels: [],
    });
    expect(boolq.asked).toEqual(["who:label", "who:correct", "failure:correct"]);
    expect((await guessed("guess-ground-truth-answer.csv")).guess).toMatchObject({
      output: "generated_answer",
      reference: "answer",
    });
  });

  test("Ragas's table has five judges, and noise is bad", async () => {
    const { mapping } = await guessed("ragas.csv");
    expect(mapping).toMatchObject({ input: "user_input", output: "response", evidence: "retrieved_contexts" });
    expect(await countsOf(bytes("ragas.csv"), mapping)).toEqual({
      faithfulness: "2/1/3/1",
      answer_relevancy: RIGHT,
      context_precision: RIGHT,
      context_recall: "1/2/4/1",
      "noise_sensitivity(mode=relevant)": RIGHT,
    });
  });
});

describe("with a right mapping", () => {
  const read = (name, changes = {}) => readFile(bytes(name), { ...mappingOf(name), ...changes }, name);

  test.each([
    ["ls-csv-row-per-annotator.csv", "2/0/4/1"],
    ["langfuse-ui-traces-export.csv", RIGHT],
    ["pandas-lists.csv", RIGHT],
    ["judge-json-in-cell.csv", RIGHT],
    ["yes-because.csv", RIGHT],
    ["excel-percent.csv", RIGHT],
    ["score-out-of-5.csv", RIGHT],
    ["missing-NaN-upper.csv", "2/1/2/1"],
    ["missing-excel-NA.csv", "2/1/2/1"],
    ["r-na-cost.csv", RIGHT],
    ["r-na-class-and-reason.csv", "2/1/3/1"],
  ])("%s", async (name, right) => {
    expect(Object.values(await countsOf(bytes(name), mappingOf(name), name))).toEqual([right]);
  });

  test("-1 on a scale of 1 to 10 stops the import", async () => {
    expect((await read("score-minus-one-for-error.jsonl")).problems).toMatchObject([
      { row: 7, word: "-1" },
      { row: 8 },
    ]);
  });

  test("what follows a verdict is its reason", async () => {
    expect((await read("yes-because.csv")).entries[0].verdicts[0].given.reason).toBe("because point 0 is missing.");
  });

  test("a word for a missing value is an empty cell, with a note", async () => {
    expect((await read("missing-excel-NA.csv")).notes).toHaveLength(2);
    const { entries } = await read("r-na-class-and-reason.csv");
    expect([entries[2].case.class, entries[7].verdicts]).toEqual([undefined, []]);
  });

  test("pandas's lists are evidence, and Langfuse's quoted times are times", async () => {
    expect((await read("pandas-lists.csv")).entries[0].case).toMatchObject({
      id: "9007199254740993",
      evidence: { items: [{ content: "Passage 0a." }, { content: "Passage 0b." }] },
    });
    const { entries } = await read("langfuse-ui-traces-export.csv", { occurredAt: "timestamp" });
    expect(entries[0].case.occurredAt).toEqual(new Date("2026-03-03T10:00:00Z"));
  });
});
