import fc from "fast-check";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { CaseValue } from "./case-value";
import { diffLines } from "./diff-lines";
import { MarkdownView } from "./markdown-view";

const ENTITIES = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'", "&amp;": "&" };
const textOf = (html) => html.replace(/<[^>]*>/g, "").replace(/&[^;]+;/g, (it) => ENTITIES[it]);
const drawn = (value) => renderToStaticMarkup(createElement(CaseValue, { value }));
const shown = (value) => textOf(drawn(value));

const SYNTAX = [
  ..."*_`~#>-+|\\[]()!<&:\t\r\0\uFEFF",
  ...[
    "\n",
    "\n",
    "\n\n",
    "\r\n",
    " ",
    "    ",
    "**",
    "__",
    "~~",
    "1. ",
    "5) ",
    "- ",
    "- [x] ",
    "## ",
    "---",
    "===",
    "a",
  ],
  ...[
    "```",
    "\n```diff\n",
    "\n```\n",
    "\n| a | b |\n|---|:-:|\n",
    "| 1 | 2 | 3 |\n",
    "&amp;",
    "&#35;",
    "<b>",
    "<!-- c -->",
  ],
  ...[
    '[a](http://b.test "c")',
    "![a](b)",
    "[^1]",
    "\n[^1]: note\n",
    "\n[a]: b\n",
    "www.a.test",
    "a@b.test",
    "שלום",
    "🙂",
  ],
  ...["\ndiff --git a/x b/x\n", "\n--- a/x\n+++ b/x\n", "\n@@ -1,2 +1,2 @@\n", "2*3*4", "__init__"],
];
const texts = fc
  .array(fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...SYNTAX) }, fc.string({ unit: "grapheme" })), {
    maxLength: 40,
    size: "max",
  })
  .map((parts) => parts.join(""));

test("any text is drawn with exactly its own characters, in order", () => {
  fc.assert(
    fc.property(texts, (text) => {
      expect(textOf(renderToStaticMarkup(createElement(MarkdownView, { text })))).toBe(text);
      expect(shown(`x${text}`)).toBe(`x${text}`);
    }),
    { seed: 14, numRuns: 400 },
  );
});

test("Markdown is styled around what it says, and each paragraph has its own direction", () => {
  const text =
    "## Sum\n\n**So** 2*3*4 = 24 in __init__\n\n1. a\n1. b\n5. c\n\nשלום.\n\n| a | b |\n|-|-|\n| 1 | 2 | 3 |\n";
  const html = drawn(text);
  expect(textOf(html)).toBe(text);
  expect(html).toContain('<span class="font-semibold">**So**</span> 2*3*4 = 24');
  expect(html).toMatch(/<div dir="auto"[^>]*>שלום.\n<\/div>/);
  expect(html.match(/<t[dh] dir/g)).toHaveLength(5);
  const long = `${text}\n`.repeat(200);
  expect(shown(long)).toBe(long);
});

test("only the lines of a hunk are changes", () => {
  const diff =
    "Changes:\n- one\n+ two\n\n--- a/x\n+++ b/x\n@@ -1,3 +1,2 @@\n\n-old\n--- rule\n+new\n+uncounted\n- three\n";
  expect(diffLines(diff).map(({ kind }) => kind)).toEqual(
    "prose prose prose prose file file hunk context removed removed added added prose".split(" "),
  );
  expect(diffLines("- a\n+ b\n").map(({ kind }) => kind)).toEqual(["removed", "added"]);
});

test("JSON in a text keeps its numbers, and stays text where reading would lose or move a key", () => {
  expect(shown('{"price": 1.50, "n": 1e3, "id": 12345678901234567890, "name": "\\u00e9"}')).toBe(
    "price1.50n1e3id12345678901234567890nameé",
  );
  for (const text of ['{"a": 1, "a": 2}', '{"a": 1, "a": 1}', '{"b": 1, "2": 2}', "[1,]"])
    expect(shown(text)).toBe(text);
});

test("an OpenAI custom tool call shows its name and its input", () => {
  const call = { id: "c1", type: "custom", custom: { name: "run_sql", input: "SELECT 2*3*4" } };
  expect(shown([{ role: "assistant", content: null, tool_calls: [call] }])).toBe(
    "assistantCalls run_sql · c1SELECT 2*3*4",
  );
  const items = [
    { type: "custom_tool_call", call_id: "c1", name: "run_sql", input: "SELECT 1" },
    { type: "custom_tool_call_output", call_id: "c1", output: "one row" },
  ];
  expect(shown(items)).toBe("assistantCalls run_sql · c1SELECT 1toolResult of run_sql · c1one row");
});

test("every value in a transcript is shown, whichever fields its messages and parts have", () => {
  const VALUE = "?";
  const some = (names, more = {}) =>
    fc.record(
      { ...Object.fromEntries(names.split(" ").map((it) => [it, fc.constant(VALUE)])), ...more },
      { requiredKeys: [] },
    );
  const inner = some("id name arguments input args response other");
  const types = "text output_text refusal thinking tool_use tool_result function custom function_call custom_tool_call";
  const part = fc
    .tuple(
      some("id call_id name text content thinking input output citations", {
        type: fc.constantFrom(...types.split(" ")),
      }),
      fc.dictionary(fc.constantFrom("function", "custom", "functionCall", "functionResponse"), inner, { maxKeys: 2 }),
    )
    .map(([own, nested]) => ({ ...own, ...nested }));
  const parts = fc.array(part, { maxLength: 2 });
  const message = fc
    .tuple(
      fc.constantFrom("user", "assistant", "tool"),
      fc.oneof(fc.constant(VALUE), parts),
      some("name tool_call_id refusal", { parts, tool_calls: parts, function_call: inner }),
    )
    .map(([role, content, others]) => ({ role, content, ...others }));
  fc.assert(
    fc.property(fc.array(message, { minLength: 1, maxLength: 3 }), (messages) => {
      const values = [];
      const json = JSON.stringify(messages).replaceAll(VALUE, () => `«${values.push(`«${values.length + 1}»`)}»`);
      const text = shown(JSON.parse(json));
      expect(values.filter((it) => !text.includes(it))).toEqual([]);
    }),
    { seed: 14, numRuns: 150 },
  );
});
