import { expect, test } from "vitest";
import { z } from "zod";
import { openApiDocument } from "@/lib/http/openapi";
import { breakingChanges, unannounced } from "./breaking-changes";

const body = z.strictObject({ id: z.string().max(10), kind: z.enum(["a", "b"]), note: z.string().nullish() });
const query = z.object({ limit: z.int().min(1).optional() });
const item = z.object({ name: z.string(), status: z.enum(["open"]) });
const response = z.object({ items: z.array(item) });
const listing = (schema) => ({ response: z.object({ items: z.array(schema) }) });

const api = (change = {}) =>
  openApiDocument([
    {
      id: "addThing",
      tag: "Things",
      method: "POST",
      path: "/things",
      operation: { permission: "read" },
      body,
      query,
      response,
      ...change,
    },
  ]);

test.each([
  ["is gone", { path: "/objects" }],
  ["200 is gone", { status: 201 }],
  ["body.note is gone", { body: body.omit({ note: true }) }],
  ["body.owner is now required", { body: body.extend({ owner: z.string() }) }],
  ["body.note no longer takes null", { body: body.extend({ note: z.string().optional() }) }],
  ["body.kind no longer takes b", { body: body.extend({ kind: z.enum(["a"]) }) }],
  ["body.id has a tighter maxLength", { body: body.extend({ id: z.string().max(9) }) }],
  ["parameters.limit is now required", { query: query.required() }],
  ["parameters.limit has a tighter minimum", { query: z.object({ limit: z.int().min(2).optional() }) }],
  ["200.items[].name is gone", listing(item.omit({ name: true }))],
  ["200.items[].name may now be missing", listing(item.partial({ name: true }))],
  ["200.items[].name may now be null", listing(item.extend({ name: z.string().nullable() }))],
])("it is a breaking change that %s", (message, change) => {
  expect(breakingChanges(api(), api(change))).toEqual([`POST /api/v1/things: ${message}`]);
});

test("requests may take more, and answers may say more", () => {
  const wider = api({
    body: body.extend({ id: z.string().optional(), kind: z.enum(["a", "b", "c"]), extra: z.int().optional() }),
    ...listing(item.extend({ status: z.enum(["open", "closed"]), count: z.int() })),
  });
  expect(breakingChanges(api(), wider)).toEqual([]);
});

const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const answering = (schema, schemas = {}) => ({
  paths: { "/tree": { get: { responses: { 200: { content: { "application/json": { schema } } } } } } },
  components: { schemas },
});
const object = (properties) => ({ type: "object", properties });

test("a schema that gains a name is compared by what it holds", () => {
  const inline = answering(object({ name: { type: "string" } }));
  const named = (type) =>
    answering(ref("Alias"), { Alias: ref("Tree"), Tree: object({ name: ref("Name") }), Name: { type } });
  expect(breakingChanges(inline, named("string"))).toEqual([]);
  expect(breakingChanges(inline, named("number"))).toEqual(["GET /tree: 200.name may now be number"]);
  expect(() => breakingChanges(inline, answering(ref("Lost")))).toThrow("Lost names nothing");
});

test("a recursive schema is compared to an end", () => {
  const tree = (fields) => answering(ref("Tree"), { Tree: object({ ...fields, parent: ref("Tree") }) });
  const named = tree({ name: { type: "string" } });
  expect(breakingChanges(named, named)).toEqual([]);
  expect(breakingChanges(named, tree({}))).toContain("GET /tree: 200.name is gone");
});

test("only a break that a later section's upgrade steps quote and explain is let through", () => {
  const changelog = `# Changelog
## Unreleased
### API
- \`GET /topic: is gone\`, which is not an upgrade step.
### Upgrade steps
- Call /b instead (\`GET /a:
  is gone\`).
- \`GET /bare: is gone\`
## 0.2.0
### Upgrade steps
- Call /d instead (\`GET /c: is gone\`).
## 0.1.0
`;
  const gone = (...names) => names.map((name) => `GET /${name}: is gone`);
  const breaks = gone("a", "c", "topic", "bare", "other");
  expect(unannounced(breaks, changelog, "0.1.0")).toEqual(gone("topic", "bare", "other"));
  expect(unannounced(breaks, changelog, "0.2.0")).toEqual(gone("c", "topic", "bare", "other"));
  expect(() => unannounced(breaks, changelog, "0.3.0")).toThrow("no section for 0.3.0");
});
