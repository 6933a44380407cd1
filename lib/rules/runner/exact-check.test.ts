import { expect, test } from "vitest";
import { compileCheck } from "./exact-check";

const run = (check, output, rest = {}) =>
  compileCheck(check)({ input: "q", output, reference: null, intent: null, evidence: null, ...rest });
const schema = (schema) => ({ kind: "json-schema", schema });

test.each(
  [
    [{ kind: "equals", value: "Paris" }, " Paris\n", "pass"],
    [{ kind: "equals", value: "Paris" }, "paris", "fail"],
    [{ kind: "equals", value: "Café", ignoreCase: true }, "CAFE\u0301", "pass"],
    [{ kind: "equals", value: "0", field: "/a~1b/0" }, '{"a/b": [0]}', "pass"],
    [{ kind: "equals", value: "x", field: "/constructor" }, {}, "fail"],
    [{ kind: "equals" }, "anything", "insufficient-evidence"],
    [{ kind: "equals", value: "0", evidenceRef: "exit" }, "0", "insufficient-evidence"],
    [{ kind: "contains", value: 'say "hi"' }, { text: 'I say "hi"' }, "pass"],
    [{ kind: "regex", pattern: "^\\d{3}-\\u0041$" }, "123-A", "pass"],
    [{ kind: "regex", pattern: "secret", forbid: true, ignoreCase: true }, "a SECRET", "fail"],
    [{ kind: "regex", pattern: "^(a+)+$" }, `${"a".repeat(50_000)}!`, "fail"],
    [{ kind: "bounds", min: 0, max: 5 }, "0", "pass"],
    [{ kind: "bounds", min: 0 }, "", "fail"],
    [{ kind: "bounds", min: 0 }, null, "fail"],
    [{ kind: "bounds", max: 100, field: "/amount" }, { amount: 100.01 }, "fail"],
    [{ kind: "bounds", max: 100, field: "/amount" }, "not JSON", "fail"],
    [{ kind: "allow-list", values: ["refund", "reply"] }, ["reply", "refund"], "pass"],
    [{ kind: "allow-list", values: ["refund", "reply"] }, ["reply", null], "fail"],
    [{ kind: "deny-list", values: ["DROP TABLE"], ignoreCase: true }, { sql: ["drop table x"] }, "fail"],
    [{ kind: "deny-list", values: ["DROP TABLE"] }, "select 1", "pass"],
    [
      schema({ type: "object", required: ["id"], properties: { id: { type: "integer" } } }),
      '{"id": 9007199254740993}',
      "pass",
    ],
    [schema({ type: "object", required: ["toString"] }), {}, "fail"],
    [schema({ type: "object" }), "Sure! {}", "fail"],
    [schema({ items: { pattern: "^(a+)+$" } }), [`${"a".repeat(50_000)}!`], "fail"],
    [schema({ properties: { a: { pattern: "^a$" }, b: { pattern: "^b$" } } }), { a: "a", b: "b" }, "pass"],
    [schema({ items: { format: "email" } }), ["owner@example.com", "nope"], "fail"],
    [
      schema({ uniqueItems: true }),
      [
        { a: 1, b: 2 },
        { b: 2, a: 1 },
      ],
      "fail",
    ],
    [schema({ uniqueItems: true }), [1, "1"], "pass"],
    [schema({ $schema: "http://json-schema.org/draft-07/schema#", items: [{ type: "string" }] }), [1], "fail"],
  ].map(([check, output, verdict], at) => ({ at, kind: check.kind, check, output, verdict })),
)("$at: $kind gives $verdict", ({ check, output, verdict }) => {
  expect(run(check, output).verdict).toBe(verdict);
});

test("a check reads the reference, and the evidence in place of the worker's word", () => {
  expect(run({ kind: "equals" }, { b: 1, a: 0 }, { reference: { a: 0, b: 1 } }).verdict).toBe("pass");
  const evidence = { items: [{ ref: "exit", content: 1 }] };
  expect(run({ kind: "equals", value: "0", evidenceRef: "exit" }, "0", { evidence }).verdict).toBe("fail");
});

test("a score of 0 is a score", () => {
  expect(run({ kind: "bounds", min: 1 }, 0)).toEqual({ verdict: "fail", reason: "0 is under 1.", score: 0 });
});

test.each([
  { kind: "regex", pattern: "(a)\\1" },
  schema({ requried: ["id"] }),
  schema({ format: "phone", type: "string" }),
  schema({ $ref: "other.json" }),
  schema({ $async: true }),
])("%o is refused", (check) => expect(() => compileCheck(check)).toThrow());
