import { expect, test } from "vitest";
import { chatSpan, evaluated, idOf, logs, result, said, span, traces } from "@/test/otlp";
import { readTelemetry } from "./read-telemetry";

const caseOf = (given) => readTelemetry("traces", traces([given])).cases[0].case;
function judge(evaluation, resource?) {
  const { evaluations, receipt } = readTelemetry("logs", logs([result(1, evaluation)], resource));
  return evaluations.length ? (evaluations[0].verdict ?? "undecided") : receipt.partialSuccess.errorMessage;
}

test.each([
  [{ label: " Correct " }, {}, "pass"],
  [{ label: "fail", score: 1 }, {}, "fail"],
  [{ score: 0 }, { "touchstone.pass_at": "0.5" }, "fail"],
  [{ score: 0 }, { "touchstone.pass_at": 0 }, "pass"],
  [{ score: 0.9 }, { "touchstone.fail_at": "0.8" }, "fail"],
  [{ score: 2 }, { "touchstone.pass_at": "0.5", "touchstone.pass_at.a": "3" }, "fail"],
  [{ label: "relevant" }, { "touchstone.pass_labels": "fine|Relevant" }, "pass"],
  [{ label: "yes" }, { "touchstone.fail_labels.a": "yes" }, "fail"],
  [{ label: "fail", score: 0, "error.type": "timeout" }, { "touchstone.pass_at": 1 }, "error"],
  // On a scale of 1 to 5 this is the worst score, so it must not read as "true".
  [{ score: 1 }, {}, "undecided"],
  [{ score: { doubleValue: "NaN" } }, { "touchstone.pass_at": 1 }, "no label, no score"],
  [{ label: "relevant" }, {}, 'The label "relevant" of "a" is not a verdict'],
  [{ score: 1 }, { "touchstone.pass_at": "high" }, "must be a number"],
  [{ score: 1 }, { "touchstone.pass_at": 1, "touchstone.fail_at": 1 }, "has both"],
  [{ name: "", label: "pass" }, {}, "no gen_ai.evaluation.name"],
])("%j with %j gives %s", (evaluation, resource, expected) => {
  expect(judge(evaluation, resource)).toEqual(expected.includes(" ") ? expect.stringContaining(expected) : expected);
});

test("a conversation keeps its shape, with the instructions first", () => {
  const output = [{ role: "assistant", parts: [{ type: "tool_call", name: "refund", arguments: { order: 7 } }] }];
  const found = caseOf(
    chatSpan(1, { "gen_ai.system_instructions": "Be brief.", "gen_ai.output.messages": JSON.stringify(output) }),
  );
  expect(found).toMatchObject({ input: [...said("system", "Be brief."), ...said("user", "question 1")], output });
});

test("older attributes, and messages that an SDK cut short, are read", () => {
  const older = {
    "gen_ai.prompt.10.role": "user",
    "gen_ai.prompt.10.content": "Hello",
    "gen_ai.prompt.2.role": "system",
    "gen_ai.prompt.2.content": "Be brief.",
    "gen_ai.completion.0.role": "assistant",
    "gen_ai.completion.0.content": "Hi",
  };
  expect(caseOf(span(1, older))).toMatchObject({ input: [{ role: "system" }, { content: "Hello" }], output: "Hi" });
  expect(caseOf(chatSpan(1, { "gen_ai.output.messages": '[{"role": "assi' })).output).toBe('[{"role": "assi');
});

test("ids may be upper case, and 64-bit integers stay exact as text or as numbers", () => {
  const given = chatSpan(0xab, {}, { endTimeUnixNano: 1780308000123456789n });
  expect(caseOf({ ...given, spanId: given.spanId.toUpperCase() })).toMatchObject({
    id: idOf(0xab),
    occurredAt: new Date("2026-06-01T10:00:00.123Z"),
  });
  for (const intValue of ["9007199254740993", 9007199254740993n]) {
    expect(caseOf(chatSpan(1, { "touchstone.case_id": { intValue } })).id).toBe("9007199254740993");
  }
});

test("an evaluation sent as a span judges its parent or its link, unless it holds the work itself", () => {
  const [parent, linked] = [span(1), span(2)];
  const evaluation = evaluated({ label: "pass" });
  const spans = [span(3, evaluation, { parentSpanId: parent.spanId, links: [linked] }), chatSpan(4, evaluation)];
  const { evaluations } = readTelemetry("traces", traces(spans));
  expect(evaluations.map(({ subjects }) => subjects)).toEqual([[idOf(1), idOf(2)], [idOf(4)]]);
});

test("other traffic is passed over in silence, and a call without its messages with a warning", () => {
  const told = (attributes) => readTelemetry("traces", traces([span(1, attributes)])).receipt.partialSuccess;
  expect(told({ "http.route": "/" })).toBeNull();
  expect(told({ "gen_ai.operation.name": "embeddings" })).toBeNull();
  expect(told({ "gen_ai.operation.name": "chat", "error.type": "timeout" })).toBeNull();
  expect(told({ "gen_ai.operation.name": "chat" })).toEqual({
    rejected: 0,
    errorMessage: expect.stringContaining("content capture"),
  });
});
