import { expect, test } from "vitest";
import { csv, jsonl } from "@/test/import-samples";
import { readFile } from "@/test/imports";

const judged = (spec = {}) => ({
  id: "id",
  verdicts: [{ column: "v", technique: "llm_judge", version: "1", ...spec }],
});
const readCell = (v, spec) => readFile(jsonl([{ id: 1, v }]), judged(spec));

test.each([
  ["**FAIL**", {}, ["fail"]],
  ["[[Yes]]", {}, ["pass"]],
  ["`pass`.", {}, ["pass"]],
  ["N", {}, ["fail"]],
  ["✔️", {}, ["pass"]],
  ["❌ Fail", {}, ["fail"]],
  ["✅ cites the policy", {}, ["pass", "cites the policy"]],
  ["No, because it is rude.", {}, ["fail", "because it is rude."]],
  ["No, because it is polite.", { values: { no: "pass" } }, ["pass", "because it is polite."]],
  ["**Verdict:** PASS\nAll good", {}, ["pass", "All good"]],
  ["Fail - too long", {}, ["fail", "too long"]],
  [
    "Yes, it gives a date. But the date is wrong.\n\n**Final verdict: fail**",
    {},
    ["fail", "Yes, it gives a date. But the date is wrong."],
  ],
  ["PASSED ✅", {}, ["pass"]],
  ["Too vague. <verdict>fail</verdict>", {}, ["fail", "Too vague."]],
  ["It gives no date.\n\n**FAIL**", {}, ["fail", "It gives no date."]],
  ["FAIL: no date is given", {}, ["fail", "no date is given"]],
  ["Clear. [RESULT] 4", { passAt: 4 }, ["pass", "Clear.", 4]],
  ["4.500", { passAt: 4 }, ["pass", 4.5]],
  ["Error: timed out", {}, ["error", "timed out"]],
  ["GRADE: C", { values: { C: "pass" } }, ["pass"]],
  ["['fail']", {}, ["fail"]],
  ["[0.9]", { passAt: 0.5 }, ["pass", 0.9]],
  ["40 %", { passAt: 50 }, ["fail", 40]],
  ["40%", { passAt: 0.5 }, ["fail", 0.4]],
  ["3/5", { passAt: 0.7 }, ["fail", 0.6]],
  ["4 out of 5", { passAt: 4 }, ["pass", 4]],
  ["2/5 - misses the point", { passAt: 4 }, ["fail", "misses the point", 2]],
  ["Clear and kind. Rating: [[8]]", { passAt: 7 }, ["pass", "Clear and kind.", 8]],
  [-1, { passAt: 0.5, scale: [-1, 1] }, ["fail", -1]],
  [-1, { passAt: 7, scale: [1, 10], values: { "-1": "error" } }, ["error"]],
  ['```json\n{"ok": false}\n```', { column: "v.ok" }, ["fail"]],
  ["{'ok': True, 'why': \"It's\\nfine\"}", { column: "v.ok", reason: "v.why" }, ["pass", "It's\nfine"]],
])("the cell %j, under %j", async (cell, spec, right) => {
  const { entries, problems } = await readCell(cell, spec);
  expect(problems).toEqual([]);
  const { verdict, reason, score } = entries[0].verdicts[0].given;
  expect([verdict, reason, score].filter((it) => it !== undefined)).toEqual(right);
});

test.each([
  ["No errors found", {}, /not a verdict/],
  ["Yes and no", {}, /not a verdict/],
  ["Yes, but it is rude", {}, /not a verdict/],
  [["Yes, accurate and unhelpful"], {}, /not a verdict/],
  ["pass, fail", {}, /not a verdict/],
  ["pass/fail", {}, /not a verdict/],
  ["Fail ✅", {}, /not a verdict/],
  ["Correct: no, since the date that it gives is wrong", {}, /not a verdict/],
  ["Hallucination:\nNo", {}, /not a verdict/],
  ["1.350", { passAt: 1200 }, /may be 1350 or 1.35/],
  ["✅ Fail", {}, /not a verdict/],
  ["1. The answer is wrong", { passAt: 1 }, /neither a score/],
  ["None", { values: { Major: "fail" } }, /not a verdict/],
  ['{"verdict": "pass"}', {}, /holds JSON.*\.verdict/],
  [-1, { passAt: 7 }, /stands for an error/],
  [8.5, { passAt: 0.5, scale: [0, 1] }, /outside the scale of 0 to 1/],
  ["50%", { passAt: 1 }, /may be 50 or 0.5/],
])("the cell %j, under %j, stops the import", async (cell, spec, message) => {
  expect((await readCell(cell, spec)).problems).toMatchObject([
    { row: 1, column: "v", message: expect.stringMatching(message) },
  ]);
});

test.each(["NaN", "n/a", "#N/A", "NA", "<NA>", "null", "None", "-"])("%s is no score, with a note", async (word) => {
  const { entries, notes } = await readCell(word, { passAt: 0.5 });
  expect([entries[0].verdicts, notes]).toEqual([
    [],
    [{ count: 1, message: `"${word}" in the column v was read as an empty cell.` }],
  ]);
});

test("a bare NA is no class, but a quoted one is, and an output stays as it is", async () => {
  const { entries } = await readFile('q,a,region\n1,NA,NA\n2,NaN,"NA"\n3,x,None\n', {
    input: "q",
    output: "a",
    class: "region",
  });
  expect(entries.map(({ case: it }) => [it.output, it.class])).toEqual([
    ["NA", undefined],
    ["NaN", "NA"],
    ["x", "None"],
  ]);
  expect((await readFile('id,v\n1,"NA"\n', judged())).problems).toMatchObject([{ word: "NA" }]);
});

test.each([
  [
    ["One", "It's two"],
    ["One", "It's two"],
  ],
  [`['One', "It's two"]`, ["One", "It's two"]],
  ["['One'\n 'Two']", ["One", "Two"]],
  ["[1] A passage [cited]", ["[1] A passage [cited]"]],
  ["[]", undefined],
])("the evidence %j", async (context, right) => {
  const { entries } = await readFile(jsonl([{ q: 1, a: 2, context }]), {
    input: "q",
    output: "a",
    evidence: "context",
  });
  expect(entries[0].case.evidence?.items.map(({ content }) => content)).toEqual(right);
});

test("a row for each person makes one case, and a row that contradicts another is named", async () => {
  const mapping = {
    input: "q",
    output: "a",
    occurredAt: "at",
    labels: [{ column: "v", rater: "who", tags: "tags" }],
    selection: "random",
  };
  const lines = [
    ["q", "a", "at", "who", "v", "tags"],
    ["x", "y", "2026-01-01", "Ann", "fail", "Rude; too  long"],
    ["x", "y", "2026-01-02", "bo@example.org", "pass", ""],
  ];
  const { entries } = await readFile(csv(lines), mapping);
  expect(entries).toMatchObject([
    { case: { input: "x" }, labels: [{ rater: "column:v (Ann)", tags: ["rude", "too long"] }] },
    { id: entries[0].id, case: null, labels: [{ rater: expect.stringMatching(/^column:v \([\da-f]{8}\)$/) }] },
  ]);
  const { problems } = await readFile(csv([...lines, lines[1].with(4, "pass"), lines[1].with(3, "")]), mapping);
  expect(problems).toMatchObject([
    { row: 4, column: "v" },
    { row: 5, column: "who" },
  ]);
});
