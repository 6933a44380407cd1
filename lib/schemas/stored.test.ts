import { expect, test } from "vitest";
import { toStoredText } from "@/lib/common/json";
import { evidencePacketSchema } from "./ingest";
import { criterionResultsSchema, parseStoredText, storedString } from "./stored";

test("stored text reads back exactly, and erased text as null", () => {
  for (const text of ["", " a\0b ", "half \ud800"]) expect(storedString(toStoredText(text))).toBe(text);
  expect(storedString(null)).toBeNull();
  const packet = { items: [{ ref: "order", content: { id: 12345678901234567890n } }] };
  expect(parseStoredText(evidencePacketSchema, toStoredText(packet))).toEqual(packet);
});

test("a stored value of another shape is refused", () => {
  expect(() => storedString("1")).toThrow("expected string");
  expect(() => parseStoredText(evidencePacketSchema, "{}")).toThrow("items");
});

test("a criterion keeps its result whatever its id", () => {
  const results = criterionResultsSchema.parse(JSON.parse('{"__proto__":"fail","tone":"pass"}'));
  expect([results?.get("__proto__"), results?.get("tone")]).toEqual(["fail", "pass"]);
  expect(criterionResultsSchema.parse(null)).toBeNull();
});
