import { expect, test } from "vitest";
import * as samples from "@/test/import-samples";
import { readFile } from "@/test/imports";

const verdictsOf = ({ entries }) =>
  entries.map(({ verdicts }) => verdicts.map(({ judge, given }) => `${judge.version} ${given.verdict}`));
const labelsOf = ({ entries }) =>
  entries.flatMap(({ id, labels }) => labels.map((it) => [id, it.rater, it.verdict, it.reason]));

test("promptfoo: repeats are told apart, a broken judge is an error, and a person is no judge", async () => {
  const read = await readFile(samples.promptfoo(), { format: "promptfoo", class: "vars.topic" });
  expect(verdictsOf(read)).toEqual([
    ["contains pass", "contains.2 fail", "cost pass", "latency fail"],
    ["llm-rubric error"],
    [],
  ]);
  expect(read.entries[2].case).toMatchObject({ output: { error: "Timed out" }, worker: "model-a", class: "tea" });
  expect(labelsOf(read)).toEqual([]);
  expect(read.notes.map(({ message }) => message)).toContainEqual(expect.stringContaining('"human" were left out'));

  const labels = [{ column: "human" }];
  const labelled = await readFile(samples.promptfoo(), { format: "promptfoo", labels, selection: "handpicked" });
  expect(labelsOf(labelled)).toEqual([["b", "column:human", "pass", undefined]]);
});

test.each([
  ["JSON", samples.inspectJson()],
  ["deflate", samples.inspectArchive()],
  ["zstd", samples.inspectArchive({ zstd: true })],
])("Inspect, as %s: every kind of score", async (_, content) => {
  const read = await readFile(content, { format: "inspect" });
  const words = ["pass", "fail", "fail", "fail", "error", "fail", "pass"].map((it) => [`model_graded_qa ${it}`]);
  expect(verdictsOf(read)).toEqual([...words, ["model_graded_qa.a pass", "model_graded_qa.b fail"]]);
  expect(read.entries[4].case).toMatchObject({
    id: "run-5-1",
    input: "Is NaN a number? 5",
    output: "It is not.",
    reference: ["no"],
  });
  expect(read.notes).toEqual([{ message: expect.stringContaining("Partial"), count: 1 }]);
});

test("Inspect: a mapping draws the line for partial scores", async () => {
  const verdicts = [{ column: "model_graded_qa", technique: "llm_judge", version: "v2", passAt: 0.5 }];
  const read = await readFile(samples.inspectJson(), { format: "inspect", verdicts });
  expect(verdictsOf(read).slice(0, 5).flat()).toEqual(["v2 pass", "v2 fail", "v2 pass", "v2 fail", "v2 error"]);
});

test("Inspect: a zstd member may neither ask for a huge window nor outgrow its size", async () => {
  const frame = (window) => Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, window, 0x03, 0x00, 0x10, 0x20]);
  const fault = async (packed) =>
    (await readFile(samples.inspectArchive({ zstd: true, packed }), { format: "inspect" })).problems[0];
  expect((await fault(frame(0xa0))).message).toContain("more than 32 MB");
  expect((await fault(frame(0x40))).message).toContain("more than it declares");
});

test("Label Studio: each annotator is a voice, and a skipped task has no label", async () => {
  expect(labelsOf(await readFile(samples.labelStudio(), samples.LABEL_STUDIO_MAPPING))).toEqual([
    ["1", "column:good (1)", "pass", "Because Good"],
    ["1", "column:good (2)", "fail", "Because Bad"],
    ["3", "column:good (2)", "fail", "Because Bad"],
  ]);
});

test.each(["promptfoo", "inspect", "deepeval", "label-studio", "langfuse"])(
  "%s says so when a file is not its own",
  async (format) => {
    for (const content of [samples.csv(), samples.jsonl(), JSON.stringify(samples.records())]) {
      const { problems } = await readFile(content, { format, ...(format === "label-studio" && { input: "question" }) });
      expect(problems[0].message).toMatch(/^This is (not|neither)/);
    }
  },
);

test("promptfoo: codes and indexes that were saved as text read the same", async () => {
  const asText = samples.promptfoo().replace(/(Idx|Reason)":(\d)/g, '$1":"$2"');
  const read = (content) => readFile(content, { format: "promptfoo" });
  expect(await read(asText)).toEqual(await read(samples.promptfoo()));
});

test("Label Studio: an answer to no named question is noted", async () => {
  const { notes } = await readFile(
    samples.labelStudio().replace('"from_name":"good",', ""),
    samples.LABEL_STUDIO_MAPPING,
  );
  expect(notes).toContainEqual({ count: 1, message: expect.stringContaining('"unnamed" were left out') });
});

test("Label Studio: one annotator's spelling of a question does not hide another's", async () => {
  const { entries } = await readFile(samples.labelStudio().replace('"good"', '" GOOD "'), samples.LABEL_STUDIO_MAPPING);
  expect(entries[0].labels.map(({ verdict }) => verdict)).toEqual(["pass", "fail"]);
});
