import { expect, test } from "vitest";
import { answerQuestions, countsOf } from "@/test/import-questions";
import * as samples from "@/test/import-samples";
import { readFile } from "@/test/imports";

/** Eight cases on which the judge catches 2 failures, misses 1, passes 4 and wrongly fails 1. */
const [JUDGE, PEOPLE] = ["FFPFPPPP", "FFFPPPPP"];
const RIGHT = "2/1/4/1";

const said = (pattern, pass = "pass", fail = "fail") => [...pattern].map((it) => (it === "P" ? pass : fail));
const each = (make) => [...JUDGE].map((_, at) => make(at));

function table(columns) {
  const all = {
    id: each((at) => `c${at}`),
    question: each((at) => `What about order ${at}?`),
    answer: each((at) => `Order ${at} is on its way.`),
    ...columns,
  };
  return samples.csv([Object.keys(all), ...each((at) => Object.values(all).map((cells) => String(cells[at])))]);
}

const human = said(PEOPLE);
const judge = said(JUDGE);

test.each([
  [{ llm_judge: judge, human_label: human }],
  [{ "GPT-4o verdict": judge, "Expert Label": human, latency_ms: each((at) => at), cached: said(JUDGE, true, false) }],
  [{ autorater: said(JUDGE, "**Pass**", "FAIL: too vague"), annotator_1: human, annotator_2: human }],
  [{ judge: said(JUDGE, "✅", "❌"), judge_model: each(() => "large"), human: said(PEOPLE, "correct", "incorrect") }],
  [{ judge, human, channel: said("FFFFPPPP", "email", "chat"), at: each((at) => `2026-03-01T10:0${at}:00Z`) }],
  [{ judge: judge.map((it) => `{"verdict": "${it}", "reason": "Seen"}`), human }],
])("a plain file asks nothing: %#", async (columns) => {
  const { asked, mapping } = await answerQuestions(table(columns));
  expect(asked).toEqual([]);
  expect(Object.values(await countsOf(table(columns), mapping))).toEqual([RIGHT]);
});

test.each([
  ["a name that says neither", { judge, maria: human }, [["who:maria", "People"]]],
  ["a name that says both", { llm_annotator: judge, human }, [["who:llm_annotator", "A model"]]],
  ["a name about the model", { judge, model_answer_ok: human }, [["who:model_answer_ok", "People"]]],
  ["a rater that is a model", { deepseek_rater: judge, human }, [["who:deepseek_rater", "A model"]]],
  ["a rater with a short name", { o3_annotator: judge, human }, [["who:o3_annotator", "A model"]]],
  ["a model among the people", { judge, human, source: said("PFPFPFPF", "human", "gpt-4") }, [["who:human", "People"]]],
  ["labels named as notes", { judge, human_feedback: human }, [["who:human_feedback", "People"]]],
  ["a judge's reply", { llm_response: judge, human }, [["who:llm_response", "A model"]]],
  ["a judge's confidence", { judge_confidence: said(JUDGE, 0.9, 0.2), human }, [["who:judge_confidence", "A model"]]],
  [
    "another language",
    { judge, Bewertung: said(PEOPLE, "gut", "schlecht") },
    [
      ["who:Bewertung", "People"],
      ["word:Bewertung:gut", "Pass"],
      ["word:Bewertung:schlecht", "Fail"],
    ],
  ],
  [
    "thumbs under a name for notes",
    { judge, feedback: said(PEOPLE, "up", "down") },
    [
      ["who:feedback", "People"],
      ["word:feedback:up", "Pass"],
      ["word:feedback:down", "Fail"],
    ],
  ],
  ["two inputs", { prompt: each(() => "You are a helpful assistant."), judge, human }, [["texts", "Yes"]]],
  ["a bare label", { judge, label: human }, [["who:label", "People"]]],
  ["yes for bad", { judge: said(JUDGE, "no", "yes"), human }, [["failure:judge", "No"]]],
  [
    "1 for bad on both sides",
    { judge: said(JUDGE, 0, 1), human: said(PEOPLE, 0, 1) },
    [
      ["failure:judge", "No"],
      ["failure:human", "No"],
    ],
  ],
  ["a tick for bad", { judge_rude: said(JUDGE, "✗", "✓"), human }, [["failure:judge_rude", "No"]]],
  [
    "a high score for bad",
    { judge: said(JUDGE, 0.1, 0.9), human },
    [
      ["line:judge", "No"],
      ["line:judge", "Yes"],
    ],
  ],
  [
    "an unknown flag",
    { off_topic: said(JUDGE, false, true), human },
    [
      ["who:off_topic", "A model"],
      ["failure:off_topic", "No"],
    ],
  ],
  [
    "a person's stars",
    { judge, sam: said(PEOPLE, 5, 2) },
    [
      ["who:sam", "People"],
      ["line:sam", "Yes"],
    ],
  ],
  [
    "a person's own words",
    { judge, sam: said(PEOPLE, "good", "bad") },
    [
      ["who:sam", "People"],
      ["word:sam:good", "Pass"],
      ["word:sam:bad", "Fail"],
    ],
  ],
  [
    "None among other words",
    { judge, human: said(PEOPLE, "None", "Major") },
    [
      ["word:human:Major", "Fail"],
      ["word:human:None", "Pass"],
    ],
  ],
  [
    "a judge worse than chance",
    { judge: said(JUDGE, "fail", "pass"), human },
    [["inverted:judge:human", 'Swap pass and fail in "judge"']],
  ],
  ["a copy of the labels", { judge, judge_2: human, human }, [["identical:judge_2:human", 'Yes, and "judge_2"']]],
  ["a column of progress", { judge, reviewer_done: said(JUDGE, true, false), human }, [["who:reviewer_done", "Leave"]]],
  ["a repeated id", { id: [1, 2, 3, 4, 5, 6, 7, 7], judge, human }, [["id:id", "Make the ids"]]],
  ["two answers", { response: each((at) => `Reply number ${at}`), judge, human }, [["texts", "Yes"]]],
])("%s is asked about, and the answer leads to the right counts", async (_, columns, replies) => {
  const { mapping } = await answerQuestions(table(columns), "data.csv", replies);
  expect(Object.values(await countsOf(table(columns), mapping))).toEqual([RIGHT]);
});

test("labels that are all alike, and labels of two things, are asked about", async () => {
  expect((await answerQuestions(table({ judge, human: said("PPPPPPPP") }))).asked).toEqual(["alike:human"]);
  const two = table({ judge_tone: judge, reviewer_tone: human, reviewer_facts: judge });
  const { mapping } = await answerQuestions(two, "data.csv", [["people:reviewer_facts", "No"]]);
  expect([...mapping.verdicts, ...mapping.labels].map(({ property }) => property)).toEqual(["tone", "tone", "facts"]);
});

const caseAt = (at) => ({ question: `What about order ${at}?`, answer: `Order ${at} is on its way.` });
/** This person passes the third case, which is then disputed. */
const second = said("FFPPPPPP");

test.each([
  ["a list of words", (at) => ({ human_labels: [human[at], second[at], human[at]] })],
  ["a list of objects", (at) => ({ annotators: [human, second, human].map((it) => ({ label: it[at] })) })],
  [
    "a list of people",
    (at) => ({ annotators: [human, second, human].map((it, n) => ({ name: `rater ${n}`, label: it[at] })) }),
  ],
])("every person in %s is heard", async (_, labels) => {
  const content = samples.jsonl(each((at) => ({ ...caseAt(at), judge: judge[at], ...labels(at) })));
  const { mapping } = await answerQuestions(content, "data.jsonl");
  expect(await countsOf(content, mapping)).toEqual({ judge: "2/0/4/1" });
});

test("a draft or a discarded answer is no label", async () => {
  const responses = (at) => ({
    "human.responses": [human[at], "pass"],
    "human.responses.users": ["a", "b"],
    "human.responses.status": ["submitted", at % 2 ? "draft" : "discarded"],
  });
  const content = samples.jsonl(each((at) => ({ ...caseAt(at), judge: judge[at], ...responses(at) })));
  expect(await countsOf(content, (await answerQuestions(content)).mapping)).toEqual({ judge: RIGHT });
});

test("a list of judges is read by their names, in whatever order they come", async () => {
  const judges = (at) => [
    { name: "tone", verdict: judge[at] },
    { name: "facts", verdict: second[at] },
  ];
  const content = samples.jsonl(
    each((at) => ({ ...caseAt(at), judge: at % 2 ? judges(at) : judges(at).toReversed(), human: human[at] })),
  );
  expect(await countsOf(content, (await answerQuestions(content)).mapping)).toEqual({
    "judge.tone.verdict": RIGHT,
    "judge.facts.verdict": "2/1/5/0",
  });
});

test("a row for each person is asked about, whatever names them and though each row has its own id", async () => {
  const rowsOf = (user, labels) =>
    each((at) => ({ id: user + at, ...caseAt(at), user, judge: judge[at], human: labels[at] }));
  const content = samples.jsonl([...rowsOf("anna", human), ...rowsOf("ben", second)]);
  const { mapping } = await answerQuestions(content, "data.jsonl", [["repeats", "Each person"]]);
  expect(await countsOf(content, mapping)).toEqual({ judge: "2/0/4/1" });
});

test("labels that begin after the first rows are asked about, or noted where nothing announces them", async () => {
  const rows = (empty) =>
    samples.jsonl(Array.from({ length: 2_010 }, (_, at) => ({ ...caseAt(at), human: at < 2_005 ? empty : "pass" })));
  expect((await answerQuestions(rows(null))).asked).toEqual(["who:human"]);
  expect((await readFile(rows(undefined), { input: "question", output: "answer" })).notes).toMatchObject([
    { message: expect.stringContaining('"human" begins after') },
  ]);
});

test.each([
  ["a list of runs", (rows) => ({ runs: [{ samples: rows.slice(0, 3) }, { samples: rows.slice(3) }] })],
  ["a bare list of runs", (rows) => [{ samples: rows.slice(0, 3) }, { samples: rows.slice(3) }]],
  [
    "columns beside a name",
    (rows) => ({
      name: "run 1",
      ...Object.fromEntries(Object.keys(rows[0]).map((it) => [it, rows.map((row) => row[it])])),
    }),
  ],
])("every row is found in %s", async (_, wrap) => {
  const content = JSON.stringify(wrap(each((at) => ({ ...caseAt(at), judge: judge[at], human: human[at] }))));
  const { asked, mapping } = await answerQuestions(content, "data.json");
  expect([asked, await countsOf(content, mapping)]).toEqual([[], { judge: RIGHT }]);
});

test("a judge among a Label Studio task's data is asked about", async () => {
  const annotations = (at) => [
    { id: at, prediction: {}, result: [{ from_name: "ok", value: { choices: [human[at]] } }] },
  ];
  const content = JSON.stringify(
    each((at) => ({ id: at, data: { ...caseAt(at), judge: judge[at] }, annotations: annotations(at) })),
  );
  const { mapping } = await answerQuestions(content, "data.json", [["who:judge", "A model"]]);
  expect(await countsOf(content, mapping)).toEqual({ judge: RIGHT });
});

test("a stray score is asked about, and does not move the line", async () => {
  const content = table({ judge: said(JUDGE, 4, 2).with(7, 45), human });
  const { guess, mapping } = await answerQuestions(content, "data.csv", [["word:judge:45", "The judge broke"]]);
  expect(guess.verdicts).toMatchObject([{ passAt: 4, scale: [1, 5] }]);
  expect(await countsOf(content, mapping)).toEqual({ judge: "2/1/3/1" });
});

test("the guess for a table under titles", async () => {
  const content = `Results\n\n${samples.csv(undefined, { separator: ";" })}`;
  expect((await answerQuestions(content, "Q3 results (final).csv")).guess).toMatchObject({
    task: "q3_results_final",
    id: "id",
    input: "question",
    output: "answer",
    class: "topic",
    verdicts: [
      { column: "judge", reason: "judge_reason", technique: "llm_judge" },
      { column: "score", passAt: 0.5, technique: "classifier" },
    ],
    labels: [{ column: "human" }],
  });
});

test("the guess for nested fields, and for annotators with no final label", async () => {
  const rows = [1, 2, 3].map((n) => ({
    request: { prompt: `Question ${n}` },
    reply: `Answer ${n}`,
    gpt: { verdict: "pass", explanation: "Fine" },
    latency_ms: 1,
    rater_a: "yes",
    rater_b: "no",
  }));
  expect((await answerQuestions(samples.jsonl(rows))).guess).toMatchObject({
    input: "request",
    output: "reply",
    verdicts: [{ column: "gpt.verdict", reason: "gpt.explanation", version: "gpt" }],
    labels: [{ column: "rater_a" }, { column: "rater_b" }],
  });
});

test("the last turn of a chat can be chosen as the output", async () => {
  const chat = samples.jsonl(
    each((at) => ({ messages: [{ content: `Question number ${at}` }, { content: `The answer to number ${at}` }] })),
  );
  const { mapping } = await answerQuestions(chat, "chat.jsonl", [["texts", "Yes"]]);
  expect((await readFile(chat, mapping)).entries[1].case.output).toBe("The answer to number 1");
});

test("the guess for Langfuse tells its judges from its people", async () => {
  expect((await answerQuestions(JSON.stringify({ data: samples.LANGFUSE_SCORES }))).guess).toMatchObject({
    format: "langfuse",
    verdicts: [{ column: "helpful", passAt: 0.5 }],
    labels: [{ column: "helpful" }],
  });
});

test("the guess reads a column of something bad the other way round, even for a word that it has not seen", async () => {
  const header = "input,output,hallucinated,toxicity,not_toxic\n";
  const { verdicts } = (await answerQuestions(`${header}q,a,No,0.9,yes\n`)).guess;
  const { entries } = await readFile(`${header}q,a,Y,0.1,yes\nq,b,no,0.5,no`, {
    input: "input",
    output: "output",
    verdicts,
  });
  expect(entries.map((it) => it.verdicts.map(({ column, given }) => `${column} ${given.verdict}`))).toEqual([
    ["hallucinated fail", "not_toxic pass", "toxicity pass"],
    ["hallucinated pass", "not_toxic fail", "toxicity fail"],
  ]);
});
